//! Keeps the plugins' processes: started at first use, stopped when idle or unused.
//!
//! A process is shared or belongs to one client. One that works in a project serves no other project.

mod context;
mod failure;
mod keeper;
mod keychain_wait;
mod launcher;
mod machine;
mod opening;
mod origin;
mod process;
mod run;
mod running;
mod status;
mod temp_folder;
mod trial;
mod variables;
mod watch;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use plugyard_api::wire::Caller;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::Sharing;
use plugyard_state::mask::Mask;
use plugyard_state::mcp::Kind;
use plugyard_state::store::Installed;
use plugyard_state::sync::lock;
use serde_json::Value;
use tokio::sync::OwnedRwLockWriteGuard;

use self::context::Locks;
use self::keeper::{Keeper, Phase};
use self::machine::State;
use self::origin::{Key, Origin};
use self::running::{Lease, Purpose};
use crate::pinning;
use crate::session::{Call, CallError, User};
pub use context::Context;
pub use status::Status;
pub use watch::Watch;

type Keepers = BTreeMap<Key, Keeper>;

#[derive(Clone)]
pub struct Supervisor {
    context: Arc<Context>,
    keepers: Arc<Mutex<HashMap<String, Keepers>>>,
    /// Each call holds its plugin's lock for reading, for as long as it is in flight.
    call_locks: Arc<Locks>,
}

/// Has a plugin's calls, or its starts, wait until it is dropped.
pub type Barrier = OwnedRwLockWriteGuard<()>;

impl Supervisor {
    pub fn new(context: Context) -> Self {
        Self { context: Arc::new(context), keepers: Arc::default(), call_locks: Arc::default() }
    }

    /// The reasons not to start that are known without trying.
    pub fn check_startable(&self, plugin: &Installed) -> Result<()> {
        self.context.check_startable(plugin)
    }

    /// Starts its shared process, for as long as anyone uses it.
    pub async fn start(&self, name: &str) -> Result<()> {
        self.keeper(name, Origin::default()).start().await.map(drop)
    }

    /// The user no longer counts among those who use it.
    pub fn release(&self, name: &str) {
        self.keepers_of(name).iter().for_each(|keeper| keeper.hold(false));
    }

    /// Returns once its processes are gone. It also clears a failure.
    pub async fn stop(&self, name: &str) {
        join_all(self.keepers_of(name).iter().map(Keeper::stop)).await;
    }

    /// Returns once its calls in flight have ended. New ones wait until the barrier is dropped.
    pub async fn pause(&self, name: &str) -> Barrier {
        self.call_locks.of(name).write_owned().await
    }

    /// Returns once all its processes are gone. None starts, for whatever reason, until the barrier is dropped.
    pub async fn keep_stopped(&self, name: &str) -> Barrier {
        let barrier = self.context.start_locks.of(name).write_owned().await;
        self.stop(name).await;
        barrier
    }

    pub async fn stop_all(&self) {
        let keepers: Vec<_> = lock(&self.keepers).values().flat_map(Keepers::values).cloned().collect();
        join_all(keepers.iter().map(Keeper::stop)).await;
    }

    /// Whether its shared process runs.
    pub fn is_running(&self, name: &str) -> bool {
        let keepers = lock(&self.keepers);
        keepers
            .get(name)
            .and_then(|keepers| keepers.get(&Key::default()))
            .is_some_and(|keeper| keeper.phase().running.is_some())
    }

    /// Starts its processes afresh between calls, and clears their failures.
    pub async fn renew(&self, name: &str) {
        for keeper in self.keepers_of(name) {
            match keeper.phase().running {
                Some(running) => running.renew(),
                None => keeper.stop().await,
            }
        }
    }

    /// Call when its limits or `auto_start` have changed.
    pub fn reconsider(&self, name: &str) {
        self.keepers_of(name).iter().for_each(Keeper::reconsider);
    }

    /// What hides its secrets, while it runs.
    pub fn mask(&self, name: &str) -> Option<Mask> {
        self.phases(name).into_iter().find_map(|phase| Some(phase.running?.session.mask().clone()))
    }

    pub async fn announce_new_roots(&self, user: &User) {
        let own = |((owner, _), keeper): (&Key, &Keeper)| {
            keeper.phase().running.filter(|_| *owner == Some(user.id))
        };
        let running: Vec<_> = lock(&self.keepers).values().flatten().filter_map(own).collect();
        join_all(running.iter().map(|running| running.session.announce_new_roots())).await;
    }

    fn phases(&self, name: &str) -> Vec<Phase> {
        self.keepers_of(name).iter().map(Keeper::phase).collect()
    }

    fn keepers_of(&self, name: &str) -> Vec<Keeper> {
        lock(&self.keepers).get(name).into_iter().flat_map(Keepers::values).cloned().collect()
    }

    /// The keeper of the process that serves `user`, who now counts among its users.
    fn keeper_for(&self, plugin: &Installed, origin: Origin, user: Option<&Arc<User>>) -> Keeper {
        let key = origin.key();
        let keeper = self.keeper(plugin.name(), origin);
        match user {
            None => keeper.hold(true),
            Some(user) if keeper.enter(user) => {
                user.note_in_use(plugin.name());
                tokio::spawn(see_off(
                    self.clone(),
                    plugin.name().to_owned(),
                    key,
                    keeper.clone(),
                    user.clone(),
                ));
            }
            Some(_) => {}
        }
        keeper
    }

    fn keeper(&self, name: &str, origin: Origin) -> Keeper {
        let key = origin.key();
        let spawn = || Keeper::spawn(self.context.clone(), name.to_owned(), origin);
        lock(&self.keepers).entry(name.to_owned()).or_default().entry(key).or_insert_with(spawn).clone()
    }
}

/// When `user` goes, it no longer counts, and its own process is stopped.
async fn see_off(supervisor: Supervisor, name: String, key: Key, keeper: Keeper, user: Arc<User>) {
    user.gone.cancelled().await;
    keeper.leave(&user);
    if key.0.is_some() {
        keeper.stop().await;
        lock(&supervisor.keepers).get_mut(&name).map(|keepers| keepers.remove(&key));
    }
}

impl Supervisor {
    /// Starts the `auto_start` plugins without waiting for them, and clears failures that were only a lock.
    pub async fn resume(&self) {
        for plugin in self.context.store.plugins() {
            let was_locked = |phase: &Phase| matches!(&phase.state, State::Failed(error) if error.is_lock());
            if self.phases(plugin.name()).iter().any(was_locked) {
                self.stop(plugin.name()).await;
            }
            if plugin.stays_up() {
                drop(self.keeper(plugin.name(), Origin::default()).start());
            }
        }
    }

    /// Starts afresh, between calls, each process whose files or ports are no longer what it may have.
    pub async fn apply_permissions(&self, name: &str) {
        let Some(plugin) = self.context.store.find_plugin(name) else { return };
        for keeper in self.keepers_of(name) {
            match keeper.phase() {
                Phase { running: Some(running), .. }
                    if running.is_outdated(&self.context.confinement, &plugin) =>
                {
                    running.renew()
                }
                Phase { state: State::Failed(_), .. } => keeper.stop().await,
                _ => {}
            }
        }
        if plugin.stays_up() {
            drop(self.keeper(name, Origin::default()).start());
        }
    }

    /// Starts the process that the window's or the command line's own calls go to, and keeps it until it is idle.
    pub async fn start_for_caller(&self, name: &str, caller: &Arc<Caller>) -> Result<()> {
        let plugin = self.context.store.plugin(name)?;
        let origin = Origin::of(&self.context.confinement, &plugin, None, Some(caller)).await;
        self.keeper_for(&plugin, origin, None).start().await.map(drop)
    }

    /// Has it start for `user`, and does not wait.
    pub fn start_for(&self, name: &str, user: &Arc<User>) {
        let Some(plugin) =
            self.context.store.find_plugin(name).filter(|plugin| self.check_startable(plugin).is_ok())
        else {
            return;
        };
        let (supervisor, user) = (self.clone(), user.clone());
        tokio::spawn(async move {
            let confinement = &supervisor.context.confinement;
            let is_for_all =
                plugin.limits().sharing == Sharing::Shared && !confinement.depends_on_project(&plugin);
            if is_for_all || user.has_introduced_itself().await {
                let origin = Origin::of(confinement, &plugin, Some(&user), None).await;
                drop(supervisor.keeper_for(&plugin, origin, Some(&user)).start());
            }
        });
    }

    /// Starts all of `names` for `user`. If one fails, those that were started for this alone are stopped again.
    pub async fn start_together(self: &Supervisor, names: &[String], user: &Arc<User>) -> Result<()> {
        let plugins = names.iter().map(|name| self.context.store.plugin(name)).collect::<Result<Vec<_>>>()?;
        plugins.iter().try_for_each(|plugin| self.check_startable(plugin))?;
        let mut keepers = Vec::new();
        for plugin in &plugins {
            let origin = Origin::of(&self.context.confinement, plugin, Some(user), None).await;
            keepers.push(self.keeper_for(plugin, origin, Some(user)));
        }
        let started = futures_util::future::try_join_all(keepers.iter().map(Keeper::running)).await;
        if started.is_err() {
            let is_ours_alone = |(keeper, plugin): &(&Keeper, &Arc<Installed>)| {
                !keeper.leave(user) && !plugin.stays_up() && !matches!(keeper.phase().state, State::Failed(_))
            };
            join_all(keepers.iter().zip(&plugins).filter(is_ours_alone).map(|(keeper, _)| keeper.stop()))
                .await;
        }
        started.map(drop)
    }

    async fn lease(
        &self,
        plugin: &Installed,
        user: Option<&Arc<User>>,
        caller: Option<&Arc<Caller>>,
        purpose: Purpose,
    ) -> Result<Lease> {
        self.check_startable(plugin)?;
        let keeper =
            self.keeper_for(plugin, Origin::of(&self.context.confinement, plugin, user, caller).await, user);
        if let Some(running) = keeper.phase().running.filter(|running| running.token.is_some())
            && let Some(bearer) = self.context.accounts.bearer(plugin, None, running.session.mask().clone())
            && running.token != Some(Box::pin(bearer.required_token()).await?)
        {
            running.renew();
        }
        loop {
            if let Some(lease) = keeper.running().await?.lease(purpose) {
                return Ok(lease);
            }
        }
    }

    /// A request that may have arrived is never sent again.
    pub async fn request(
        &self,
        name: &str,
        method: &str,
        params: Value,
        call: &Call,
    ) -> Result<Value, CallError> {
        let _in_flight = self.call_locks.of(name).read_owned().await;
        let plugin = self.context.store.plugin(name)?;
        let first = self.lease(&plugin, call.user.as_ref(), call.caller.as_ref(), Purpose::Call).await?;
        // As it is now: starting it may just have shown a change.
        let kind = if method == plugyard_state::mcp::method::GET_PROMPT { Kind::Prompt } else { Kind::Tool };
        pinning::check_callable(
            &*self.context.store.plugin(name)?,
            kind,
            params["name"].as_str().unwrap_or_default(),
        )?;
        let spare = first.running.pid.is_none().then(|| params.clone());
        let announced = first.running.session.tool_announcements();
        let mut outcome =
            first.running.request(&self.context.confinement, &plugin, method, params, call).await;
        if let (Ok(result), plugyard_state::mcp::method::CALL_TOOL) = (&mut outcome, method) {
            self.context.pinning.note_new_tools(&plugin, &first.running.session, announced, result).await;
        }
        if outcome.is_ok() && spare.is_some() {
            self.context.accounts.note_answered_call(name);
        }
        match (outcome, spare) {
            (Err(CallError::Unavailable(Error { code: ErrorCode::SessionLost, .. })), Some(params)) => {
                first.running.renew();
                drop(first);
                let second =
                    self.lease(&plugin, call.user.as_ref(), call.caller.as_ref(), Purpose::Call).await?;
                second.running.request(&self.context.confinement, &plugin, method, params, call).await
            }
            (outcome, _) => outcome,
        }
    }
}
