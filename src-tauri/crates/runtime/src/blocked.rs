//! A refused host, file or port becomes a decision: at once if the window is open, else whenever the user looks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugyard_api::{BlockedKind, BlockedRequest, Event, Result};
use plugyard_manifest::Permission;
use plugyard_sandbox::Policy;
use plugyard_state::State;
use plugyard_state::desktop::{Notice, Notifier};
use plugyard_state::events::Events;
use plugyard_state::paths::Paths;
use plugyard_state::store::{Installed, Store};
use plugyard_state::sync::lock;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::confinement::Confinement;
use crate::pinning;

/// Less than most programs' own patience with a connection, and than a call's time limit.
const HOLD_LIMIT: Duration = Duration::from_secs(20);

/// What plugins were refused, and who waits for the answer.
#[derive(Clone)]
pub struct Blocked {
    pub(crate) paths: Arc<Paths>,
    pub(crate) store: Arc<Store>,
    pub(crate) events: Events,
    pub(crate) notifier: Notifier,
    pub(crate) confinement: Confinement,
    /// Has one receiver for each open window.
    windows: watch::Sender<()>,
    decisions: watch::Sender<()>,
    revocations: watch::Sender<()>,
    /// Plugin and host of each connection that is being held.
    waiting: Arc<Mutex<Vec<(String, String)>>>,
}

impl Blocked {
    pub fn new(state: &State, confinement: Confinement) -> Self {
        let State { paths, store, events, notifier, .. } = state.clone();
        Self {
            paths,
            store,
            events,
            notifier,
            confinement,
            windows: Default::default(),
            decisions: Default::default(),
            revocations: Default::default(),
            waiting: Arc::default(),
        }
    }

    /// Connections are held for a decision for as long as the result is kept.
    pub fn window_opened(&self) -> impl Sized + use<> {
        self.windows.subscribe()
    }

    /// Has held connections look at their plugin's permissions again.
    pub fn decided(&self) {
        self.decisions.send_replace(());
    }

    /// Has open connections look again, and ends what the plugin was allowed once.
    pub fn revoked(&self, plugin: &str) {
        self.confinement.temporary.forget(plugin);
        self.revocations.send_replace(());
    }

    pub fn revocations(&self) -> watch::Receiver<()> {
        self.revocations.subscribe()
    }

    pub fn list(&self, plugin: Option<&str>) -> Result<Vec<BlockedRequest>> {
        let (declined_tools, mut requests): (Vec<_>, _) =
            self.store.blocked(plugin)?.into_iter().partition(|request| request.kind == BlockedKind::Tool);
        // A tool waits for as long as its plugin lists it, so only a "never" is stored.
        for installed in
            self.store.plugins().iter().filter(|installed| plugin.is_none_or(|name| name == installed.name()))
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
        let stores = self.confinement.real_credential_stores();
        let waiting = lock(&self.waiting);
        for request in &mut requests {
            request.waiting =
                waiting.iter().any(|(plugin, host)| *plugin == request.plugin && *host == request.target);
            let path = request.permission().and_then(|wanted| wanted.path(&self.paths.user_home));
            request.credentials =
                path.as_ref().is_some_and(|path| stores.iter().any(|store| path.starts_with(store)));
            let plugin = self.store.find_plugin(&request.plugin);
            request.gone = plugin.is_some_and(|plugin| self.is_for_gone(&plugin, request))
                && path.is_some_and(|path| !path.exists());
        }
        Ok(requests)
    }

    /// Keeps the request for the user to see. Returns whether it waits for a decision.
    pub fn record(&self, request: &BlockedRequest) -> bool {
        if self.store.record_blocked(request).unwrap_or(false) {
            self.events.announce(Event::BlockedChanged);
            self.events.announce(Event::PluginsChanged);
            // Only the first of its kind, or a plugin could fill the screen by trying names.
            let known = self.store.blocked(Some(&request.plugin)).unwrap_or_default();
            let open = known.iter().filter(|other| !other.never && other.kind == request.kind);
            if open.map(|other| &other.target).eq([&request.target]) {
                self.notifier.notify(&request.plugin, Notice::Blocked(request));
            }
        }
        self.is_open(request)
    }

    /// Records the request. Returns whether someone is there to ask about it now.
    pub fn can_ask(&self, request: &BlockedRequest) -> bool {
        self.record(request) && !self.windows.is_closed()
    }

    /// Records the request and, if someone is there to ask, waits. Returns whether it was `granted`.
    pub async fn ask(&self, request: &BlockedRequest, granted: impl Fn() -> bool) -> bool {
        let mut decisions = self.decisions.subscribe();
        if !self.can_ask(request) {
            return false;
        }
        let _held = Held::begin(self, request);
        let answered =
            async { while !granted() && self.is_open(request) && decisions.changed().await.is_ok() {} };
        tokio::select! {
            _ = timeout(HOLD_LIMIT, answered) => {}
            () = self.windows.closed() => {}
        }
        granted()
    }

    fn stored(&self, request: &BlockedRequest) -> Option<BlockedRequest> {
        let known = self.store.blocked(Some(&request.plugin)).unwrap_or_default();
        known.into_iter().find(|other| other.kind == request.kind && other.target == request.target)
    }

    fn is_open(&self, request: &BlockedRequest) -> bool {
        self.stored(request).is_some_and(|stored| !stored.never)
    }

    /// Whether the user has answered it with "never".
    pub fn is_declined(&self, request: &BlockedRequest) -> bool {
        self.stored(request).is_some_and(|stored| stored.never)
    }

    /// Whether it asks for a path that the plugin may change already, which only happens when that is gone.
    fn is_for_gone(&self, plugin: &Installed, request: &BlockedRequest) -> bool {
        let names_it = |held: &Permission| {
            let real = held.path(&self.paths.user_home).and_then(|path| plugin.grants.real_paths.get(&path));
            matches!(held, Permission::Write(_))
                && real.is_some_and(|real| real == Path::new(&request.target))
        };
        request.kind == BlockedKind::Write && plugin.granted().iter().any(names_it)
    }

    /// At a start: asks about each granted path that is gone, and no longer about one that is back. Returns the former.
    pub fn ask_about_gone(&self, plugin: &Installed, policy: &Policy) -> Vec<PathBuf> {
        let (gone, requests): (Vec<_>, Vec<_>) =
            self.confinement.gone_grants(plugin, policy).into_iter().unzip();
        for request in self.store.blocked(Some(plugin.name())).unwrap_or_default() {
            let is_back = self.is_for_gone(plugin, &request) && Path::new(&request.target).exists();
            if is_back && self.store.forget_blocked(&request).is_ok() {
                self.events.announce(Event::BlockedChanged);
                self.events.announce(Event::PluginsChanged);
            }
        }
        for request in requests.iter().flatten() {
            self.record(request);
        }
        gone
    }

    /// The attention entry's kind and sentence for a request that waits.
    pub fn attention(&self, plugin: &Installed, request: &BlockedRequest) -> (&'static str, String) {
        let place = plugyard_manifest::describe_path(&request.target);
        match request.kind {
            BlockedKind::Host => ("blocked-host", format!("It wants to reach {}.", request.target)),
            BlockedKind::Read => ("blocked-file", format!("It wants to read {place}.")),
            BlockedKind::Write if self.is_for_gone(plugin, request) => {
                ("blocked-file", format!("It was allowed to change {place}, which is gone."))
            }
            BlockedKind::Write => ("blocked-file", format!("It wants to change {place}.")),
            BlockedKind::Port => {
                ("blocked-port", format!("It wants to accept connections on port {}.", request.target))
            }
            BlockedKind::Tool => ("blocked-tool", format!("It wants to offer the tool {}.", request.target)),
        }
    }
}

struct Held<'a> {
    blocked: &'a Blocked,
    entry: (String, String),
}

impl<'a> Held<'a> {
    fn begin(blocked: &'a Blocked, request: &BlockedRequest) -> Self {
        let entry = (request.plugin.clone(), request.target.clone());
        lock(&blocked.waiting).push(entry.clone());
        blocked.events.announce(Event::BlockedChanged);
        Self { blocked, entry }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let mut waiting = lock(&self.blocked.waiting);
        if let Some(index) = waiting.iter().position(|entry| *entry == self.entry) {
            waiting.swap_remove(index);
        }
        self.blocked.events.announce(Event::BlockedChanged);
    }
}
