//! Keeps the plugins' processes: started at first use, stopped when idle or unused.
//!
//! A process is shared or belongs to one client. One that works in a project serves no other project.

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
use std::sync::{Arc, Mutex, Weak};

use futures_util::future::join_all;
pub use keychain_wait::start_when_keychain_opens;
pub use launcher::{check_startable, launch};
use plugyard_api::wire::Caller;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::Sharing;
use serde_json::Value;
pub use status::{Status, status};
use tokio::sync::{Notify, OwnedRwLockWriteGuard, RwLock};
pub use trial::trial;
pub use watch::Watch;

use self::keeper::{Keeper, Phase};
use self::machine::State;
use self::origin::{Key, Origin};
use self::running::{Lease, Purpose};
use crate::confinement::depends_on_project;
use crate::engine::Engine;
use crate::mask::Mask;
use crate::mcp::Kind;
use crate::pinning;
use crate::session::{Call, CallError, User};
use crate::store::Installed;
use crate::sync::lock;

type Keepers = BTreeMap<Key, Keeper>;

pub struct Supervisor {
    engine: Weak<Engine>,
    keepers: Mutex<HashMap<String, Keepers>>,
    /// By plugin. Each call holds its plugin's lock for reading, for as long as it is in flight.
    call_locks: Locks,
    /// By plugin. A process starts only while nobody holds its plugin's lock for writing.
    start_locks: Locks,
    /// Says that an `auto_start` plugin has failed for want of the keychain.
    keychain_missed: Notify,
}

/// Has a plugin's calls, or its starts, wait until it is dropped.
pub type Barrier = OwnedRwLockWriteGuard<()>;

#[derive(Default)]
struct Locks(Mutex<HashMap<String, Arc<RwLock<()>>>>);

impl Locks {
    fn of(&self, name: &str) -> Arc<RwLock<()>> {
        let mut locks = lock(&self.0);
        locks.get(name).cloned().unwrap_or_else(|| locks.entry(name.to_owned()).or_default().clone())
    }
}

impl Supervisor {
    pub fn new(engine: Weak<Engine>) -> Self {
        let (keepers, call_locks, start_locks, keychain_missed) = Default::default();
        Self { engine, keepers, call_locks, start_locks, keychain_missed }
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
        let barrier = self.start_locks.of(name).write_owned().await;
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
                    self.engine(),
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
        let spawn = || Keeper::spawn(self.engine(), name.to_owned(), origin);
        lock(&self.keepers).entry(name.to_owned()).or_default().entry(key).or_insert_with(spawn).clone()
    }

    fn engine(&self) -> Arc<Engine> {
        self.engine.upgrade().expect("a supervisor that is borrowed has an engine")
    }
}

/// When `user` goes, it no longer counts, and its own process is stopped.
async fn see_off(engine: Arc<Engine>, name: String, key: Key, keeper: Keeper, user: Arc<User>) {
    user.gone.cancelled().await;
    keeper.leave(&user);
    if key.0.is_some() {
        keeper.stop().await;
        lock(&engine.supervisor.keepers).get_mut(&name).map(|keepers| keepers.remove(&key));
    }
}

/// Starts the `auto_start` plugins without waiting for them, and clears failures that were only a lock.
pub async fn resume(engine: &Engine) {
    for plugin in engine.store.plugins() {
        let was_locked = |phase: &Phase| matches!(&phase.state, State::Failed(error) if error.is_lock());
        if engine.supervisor.phases(plugin.name()).iter().any(was_locked) {
            engine.supervisor.stop(plugin.name()).await;
        }
        if plugin.stays_up() {
            drop(engine.supervisor.keeper(plugin.name(), Origin::default()).start());
        }
    }
}

/// Starts afresh, between calls, each process whose files or ports are no longer what it may have.
pub async fn apply_permissions(engine: &Engine, name: &str) {
    let Some(plugin) = engine.store.find_plugin(name) else { return };
    for keeper in engine.supervisor.keepers_of(name) {
        match keeper.phase() {
            Phase { running: Some(running), .. } if running.is_outdated(engine, &plugin) => running.renew(),
            Phase { state: State::Failed(_), .. } => keeper.stop().await,
            _ => {}
        }
    }
    if plugin.stays_up() {
        drop(engine.supervisor.keeper(name, Origin::default()).start());
    }
}

/// Starts the process that the window's or the command line's own calls go to, and keeps it until it is idle.
pub async fn start_for_caller(engine: &Engine, name: &str, caller: &Arc<Caller>) -> Result<()> {
    let plugin = engine.store.plugin(name)?;
    let origin = Origin::of(engine, &plugin, None, Some(caller)).await;
    engine.supervisor.keeper_for(&plugin, origin, None).start().await.map(drop)
}

/// Has it start for `user`, and does not wait.
pub fn start_for(engine: &Engine, name: &str, user: &Arc<User>) {
    let Some(plugin) =
        engine.store.find_plugin(name).filter(|plugin| check_startable(engine, plugin).is_ok())
    else {
        return;
    };
    let (engine, user) = (engine.handle(), user.clone());
    tokio::spawn(async move {
        let is_for_all = plugin.limits().sharing == Sharing::Shared && !depends_on_project(&engine, &plugin);
        if is_for_all || user.has_introduced_itself().await {
            let origin = Origin::of(&engine, &plugin, Some(&user), None).await;
            drop(engine.supervisor.keeper_for(&plugin, origin, Some(&user)).start());
        }
    });
}

/// Starts all of `names` for `user`. If one fails, those that were started for this alone are stopped again.
pub async fn start_together(engine: &Engine, names: &[String], user: &Arc<User>) -> Result<()> {
    let plugins = names.iter().map(|name| engine.store.plugin(name)).collect::<Result<Vec<_>>>()?;
    plugins.iter().try_for_each(|plugin| check_startable(engine, plugin))?;
    let mut keepers = Vec::new();
    for plugin in &plugins {
        let origin = Origin::of(engine, plugin, Some(user), None).await;
        keepers.push(engine.supervisor.keeper_for(plugin, origin, Some(user)));
    }
    let started = futures_util::future::try_join_all(keepers.iter().map(Keeper::running)).await;
    if started.is_err() {
        let is_ours_alone = |(keeper, plugin): &(&Keeper, &Arc<Installed>)| {
            !keeper.leave(user) && !plugin.stays_up() && !matches!(keeper.phase().state, State::Failed(_))
        };
        join_all(keepers.iter().zip(&plugins).filter(is_ours_alone).map(|(keeper, _)| keeper.stop())).await;
    }
    started.map(drop)
}

async fn lease(
    engine: &Engine,
    plugin: &Installed,
    user: Option<&Arc<User>>,
    caller: Option<&Arc<Caller>>,
    purpose: Purpose,
) -> Result<Lease> {
    check_startable(engine, plugin)?;
    let keeper = engine.supervisor.keeper_for(plugin, Origin::of(engine, plugin, user, caller).await, user);
    if let Some(running) = keeper.phase().running.filter(|running| running.token.is_some())
        && let Some(bearer) = engine.accounts.bearer(plugin, None, running.session.mask().clone())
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
    engine: &Engine,
    name: &str,
    method: &str,
    params: Value,
    call: &Call,
) -> Result<Value, CallError> {
    let _in_flight = engine.supervisor.call_locks.of(name).read_owned().await;
    let plugin = engine.store.plugin(name)?;
    let first = lease(engine, &plugin, call.user.as_ref(), call.caller.as_ref(), Purpose::Call).await?;
    // As it is now: starting it may just have shown a change.
    let kind = if method == crate::mcp::method::GET_PROMPT { Kind::Prompt } else { Kind::Tool };
    pinning::check_callable(&*engine.store.plugin(name)?, kind, params["name"].as_str().unwrap_or_default())?;
    let spare = first.running.pid.is_none().then(|| params.clone());
    let announced = first.running.session.tool_announcements();
    let mut outcome = first.running.request(engine, &plugin, method, params, call).await;
    if let (Ok(result), crate::mcp::method::CALL_TOOL) = (&mut outcome, method) {
        pinning::note_new_tools(engine, &plugin, &first.running.session, announced, result).await;
    }
    if outcome.is_ok() && spare.is_some() {
        engine.accounts.note_answered_call(name);
    }
    match (outcome, spare) {
        (Err(CallError::Unavailable(Error { code: ErrorCode::SessionLost, .. })), Some(params)) => {
            first.running.renew();
            drop(first);
            let second =
                lease(engine, &plugin, call.user.as_ref(), call.caller.as_ref(), Purpose::Call).await?;
            second.running.request(engine, &plugin, method, params, call).await
        }
        (outcome, _) => outcome,
    }
}
