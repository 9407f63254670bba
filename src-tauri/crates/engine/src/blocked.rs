//! A refused host, file or port becomes a decision: at once if the window is open, else whenever the user looks.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::{BlockedKind, BlockedRequest, Event, Result};
use plugyard_manifest::Permission;
use plugyard_sandbox::Policy;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use crate::desktop::{Notice, notify};
use crate::engine::Engine;
use crate::store::Installed;
use crate::sync::lock;
use crate::{confinement, pinning};

/// Less than most programs' own patience with a connection, and than a call's time limit.
const HOLD_LIMIT: Duration = Duration::from_secs(20);
/// One request is often several connections, and the model may try again.
pub const ONCE_LASTS: Duration = Duration::from_secs(2 * 60);

#[derive(Default)]
pub struct Blocked {
    /// Has one receiver for each open window.
    windows: watch::Sender<()>,
    decisions: watch::Sender<()>,
    revocations: watch::Sender<()>,
    once: Mutex<Vec<AllowedOnce>>,
    /// Plugin and host of each connection that is being held.
    waiting: Mutex<Vec<(String, String)>>,
}

struct AllowedOnce {
    plugin: String,
    permission: Permission,
    /// The only project in which it holds, for a permission that rests on the project.
    project: Option<PathBuf>,
    until: Instant,
}

impl Blocked {
    /// Connections are held for a decision for as long as the result is kept.
    pub fn window_opened(&self) -> impl Sized + use<> {
        self.windows.subscribe()
    }

    pub fn allow_once(&self, request: &BlockedRequest, permission: Permission) {
        let project = request.project.as_ref().filter(|_| permission.is_in_project()).map(PathBuf::from);
        let (plugin, until) = (request.plugin.clone(), Instant::now() + ONCE_LASTS);
        lock(&self.once).push(AllowedOnce { plugin, permission, project, until });
    }

    /// With a `project`, only those that hold there.
    pub fn allowed_once(&self, plugin: &str, project: Option<&Path>) -> Vec<Permission> {
        let mut once = lock(&self.once);
        once.retain(|allowed| allowed.until > Instant::now());
        let holds_here = |allowed: &&AllowedOnce| {
            allowed.plugin == plugin && allowed.project.as_deref().zip(project).is_none_or(|(a, b)| a == b)
        };
        once.iter().filter(holds_here).map(|allowed| allowed.permission.clone()).collect()
    }

    /// Has held connections look at their plugin's permissions again.
    pub fn decided(&self) {
        self.decisions.send_replace(());
    }

    /// Has open connections look again, and ends what the plugin was allowed once.
    pub fn revoked(&self, plugin: &str) {
        lock(&self.once).retain(|allowed| allowed.plugin != plugin);
        self.revocations.send_replace(());
    }

    pub fn revocations(&self) -> watch::Receiver<()> {
        self.revocations.subscribe()
    }

    pub fn list(&self, engine: &Engine, plugin: Option<&str>) -> Result<Vec<BlockedRequest>> {
        let (declined_tools, mut requests): (Vec<_>, _) =
            engine.store.blocked(plugin)?.into_iter().partition(|request| request.kind == BlockedKind::Tool);
        // A tool waits for as long as its plugin lists it, so only a "never" is stored.
        for installed in engine
            .store
            .plugins()
            .iter()
            .filter(|installed| plugin.is_none_or(|name| name == installed.name()))
        {
            requests.extend(pinning::waiting_tools(installed).into_iter().map(|tool| {
                let declined = declined_tools
                    .iter()
                    .find(|other| other.plugin == installed.name() && other.target == tool);
                declined
                    .cloned()
                    .unwrap_or_else(|| BlockedRequest::new(installed.name(), BlockedKind::Tool, tool))
            }));
        }
        let stores = confinement::real_credential_stores(engine);
        let waiting = lock(&self.waiting);
        for request in &mut requests {
            request.waiting =
                waiting.iter().any(|(plugin, host)| *plugin == request.plugin && *host == request.target);
            let path = request.permission().and_then(|wanted| wanted.path(&engine.user_home));
            request.credentials =
                path.as_ref().is_some_and(|path| stores.iter().any(|store| path.starts_with(store)));
            let plugin = engine.store.find_plugin(&request.plugin);
            request.gone = plugin.is_some_and(|plugin| is_for_gone(engine, &plugin, request))
                && path.is_some_and(|path| !path.exists());
        }
        Ok(requests)
    }

    /// Keeps the request for the user to see. Returns whether it waits for a decision.
    pub fn record(&self, engine: &Engine, request: &BlockedRequest) -> bool {
        if engine.store.record_blocked(request).unwrap_or(false) {
            engine.announce(Event::BlockedChanged);
            engine.announce(Event::PluginsChanged);
            // Only the first of its kind, or a plugin could fill the screen by trying names.
            let known = engine.store.blocked(Some(&request.plugin)).unwrap_or_default();
            let open = known.iter().filter(|other| !other.never && other.kind == request.kind);
            if open.map(|other| &other.target).eq([&request.target]) {
                notify(engine, &request.plugin, Notice::Blocked(request));
            }
        }
        is_open(engine, request)
    }

    /// Records the request. Returns whether someone is there to ask about it now.
    pub fn can_ask(&self, engine: &Engine, request: &BlockedRequest) -> bool {
        self.record(engine, request) && !self.windows.is_closed()
    }

    /// Records the request and, if someone is there to ask, waits. Returns whether it was `granted`.
    pub async fn ask(&self, engine: &Engine, request: &BlockedRequest, granted: impl Fn() -> bool) -> bool {
        let mut decisions = self.decisions.subscribe();
        if !self.can_ask(engine, request) {
            return false;
        }
        let _held = Held::begin(engine, request);
        let answered =
            async { while !granted() && is_open(engine, request) && decisions.changed().await.is_ok() {} };
        tokio::select! {
            _ = timeout(HOLD_LIMIT, answered) => {}
            () = self.windows.closed() => {}
        }
        granted()
    }
}

fn stored(engine: &Engine, request: &BlockedRequest) -> Option<BlockedRequest> {
    let known = engine.store.blocked(Some(&request.plugin)).unwrap_or_default();
    known.into_iter().find(|other| other.kind == request.kind && other.target == request.target)
}

fn is_open(engine: &Engine, request: &BlockedRequest) -> bool {
    stored(engine, request).is_some_and(|stored| !stored.never)
}

/// Whether the user has answered it with "never".
pub fn is_declined(engine: &Engine, request: &BlockedRequest) -> bool {
    stored(engine, request).is_some_and(|stored| stored.never)
}

/// Whether it asks for a path that the plugin may change already, which only happens when that is gone.
fn is_for_gone(engine: &Engine, plugin: &Installed, request: &BlockedRequest) -> bool {
    let names_it = |held: &Permission| {
        let real = held.path(&engine.user_home).and_then(|path| plugin.grants.real_paths.get(&path));
        matches!(held, Permission::Write(_)) && real.is_some_and(|real| real == Path::new(&request.target))
    };
    request.kind == BlockedKind::Write && plugin.granted().iter().any(names_it)
}

/// At a start: asks about each granted path that is gone, and no longer about one that is back. Returns the former.
pub fn ask_about_gone(engine: &Engine, plugin: &Installed, policy: &Policy) -> Vec<PathBuf> {
    let (gone, requests): (Vec<_>, Vec<_>) =
        confinement::gone_grants(engine, plugin, policy).into_iter().unzip();
    for request in engine.store.blocked(Some(plugin.name())).unwrap_or_default() {
        let is_back = is_for_gone(engine, plugin, &request) && Path::new(&request.target).exists();
        if is_back && engine.store.forget_blocked(&request).is_ok() {
            engine.announce(Event::BlockedChanged);
            engine.announce(Event::PluginsChanged);
        }
    }
    for request in requests.iter().flatten() {
        engine.blocked.record(engine, request);
    }
    gone
}

/// The attention entry's kind and sentence for a request that waits.
pub fn attention(engine: &Engine, plugin: &Installed, request: &BlockedRequest) -> (&'static str, String) {
    let place = plugyard_manifest::describe_path(&request.target);
    match request.kind {
        BlockedKind::Host => ("blocked-host", format!("It wants to reach {}.", request.target)),
        BlockedKind::Read => ("blocked-file", format!("It wants to read {place}.")),
        BlockedKind::Write if is_for_gone(engine, plugin, request) => {
            ("blocked-file", format!("It was allowed to change {place}, which is gone."))
        }
        BlockedKind::Write => ("blocked-file", format!("It wants to change {place}.")),
        BlockedKind::Port => {
            ("blocked-port", format!("It wants to accept connections on port {}.", request.target))
        }
        BlockedKind::Tool => ("blocked-tool", format!("It wants to offer the tool {}.", request.target)),
    }
}

struct Held<'a> {
    engine: &'a Engine,
    entry: (String, String),
}

impl<'a> Held<'a> {
    fn begin(engine: &'a Engine, request: &BlockedRequest) -> Self {
        let entry = (request.plugin.clone(), request.target.clone());
        lock(&engine.blocked.waiting).push(entry.clone());
        engine.announce(Event::BlockedChanged);
        Self { engine, entry }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let mut waiting = lock(&self.engine.blocked.waiting);
        if let Some(index) = waiting.iter().position(|entry| *entry == self.entry) {
            waiting.swap_remove(index);
        }
        self.engine.announce(Event::BlockedChanged);
    }
}
