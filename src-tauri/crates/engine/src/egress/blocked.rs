//! A blocked host becomes a decision: at once if the window is open, else whenever the user looks.

use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::{BlockedHost, Event, Result};
use plugyard_manifest::Permission;
use plugyard_sandbox::Destination;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use crate::desktop::{Notice, notify};
use crate::engine::Engine;
use crate::sync::lock;

/// Less than most programs' own patience with a connection, and than a call's time limit.
const HOLD_LIMIT: Duration = Duration::from_secs(20);
/// One request is often several connections, and the model may try again.
const ONCE_LASTS: Duration = Duration::from_secs(2 * 60);

#[derive(Default)]
pub struct Blocked {
    /// Has one receiver for each open window.
    windows: watch::Sender<()>,
    decisions: watch::Sender<()>,
    revocations: watch::Sender<()>,
    once: Mutex<Vec<(String, Permission, Instant)>>,
    /// Plugin and host of each connection that is being held.
    waiting: Mutex<Vec<(String, String)>>,
}

impl Blocked {
    /// Connections are held for a decision for as long as the result is kept.
    pub fn window_opened(&self) -> impl Sized + use<> {
        self.windows.subscribe()
    }

    pub fn allow_once(&self, plugin: &str, permission: Permission) {
        lock(&self.once).push((plugin.to_owned(), permission, Instant::now() + ONCE_LASTS));
    }

    pub fn allowed_once(&self, plugin: &str) -> Vec<Permission> {
        let mut once = lock(&self.once);
        once.retain(|(_, _, expiry)| *expiry > Instant::now());
        once.iter().filter(|(name, ..)| name == plugin).map(|(_, permission, _)| permission.clone()).collect()
    }

    /// Has held connections look at their plugin's rights again.
    pub fn decided(&self) {
        self.decisions.send_replace(());
    }

    /// Has open connections look again, and ends the plugin's passing allowances.
    pub fn revoked(&self, plugin: &str) {
        lock(&self.once).retain(|(name, ..)| name != plugin);
        self.revocations.send_replace(());
    }

    pub(super) fn revocations(&self) -> watch::Receiver<()> {
        self.revocations.subscribe()
    }

    pub fn list(&self, engine: &Engine, plugin: Option<&str>) -> Result<Vec<BlockedHost>> {
        let mut hosts = engine.store.blocked_hosts(plugin)?;
        let waiting = lock(&self.waiting);
        for host in &mut hosts {
            host.waiting = waiting.iter().any(|(plugin, held)| *plugin == host.plugin && *held == host.host);
        }
        Ok(hosts)
    }

    /// Keeps the attempt for the user to see. Returns whether someone is there to ask about it now.
    pub(super) fn record(
        &self,
        engine: &Engine,
        plugin: &str,
        destination: &Destination,
        private: bool,
    ) -> bool {
        let host = as_permission(destination);
        if engine.store.record_blocked(plugin, &host, private).unwrap_or(false) {
            engine.announce(Event::BlockedChanged);
            engine.announce(Event::PluginsChanged);
            // Only the first, or a plugin could fill the screen by trying names.
            let known = engine.store.blocked_hosts(Some(plugin)).unwrap_or_default();
            if known.iter().filter(|blocked| !blocked.never).map(|blocked| &blocked.host).eq([&host]) {
                notify(engine, plugin, Notice::Blocked { host: &host });
            }
        }
        !self.windows.is_closed() && is_open_question(engine, plugin, &host)
    }

    /// Records the attempt and, if someone is there to ask, waits. Returns whether it was `granted`.
    pub(super) async fn ask(
        &self,
        engine: &Engine,
        plugin: &str,
        destination: &Destination,
        private: bool,
        granted: impl Fn() -> bool,
    ) -> bool {
        let (host, mut decisions) = (as_permission(destination), self.decisions.subscribe());
        if !self.record(engine, plugin, destination, private) {
            return false;
        }
        let _held = Held::begin(engine, plugin, &host);
        let answered = async {
            while !granted() && is_open_question(engine, plugin, &host) && decisions.changed().await.is_ok() {
            }
        };
        tokio::select! {
            _ = timeout(HOLD_LIMIT, answered) => {}
            () = self.windows.closed() => {}
        }
        granted()
    }
}

fn as_permission(destination: &Destination) -> String {
    match destination.port {
        443 | 80 => destination.host.to_string(),
        _ => destination.to_string(),
    }
}

fn is_open_question(engine: &Engine, plugin: &str, host: &str) -> bool {
    let hosts = engine.store.blocked_hosts(Some(plugin)).unwrap_or_default();
    hosts.iter().any(|blocked| blocked.host == host && !blocked.never)
}

struct Held<'a> {
    engine: &'a Engine,
    entry: (String, String),
}

impl<'a> Held<'a> {
    fn begin(engine: &'a Engine, plugin: &str, host: &str) -> Self {
        let entry = (plugin.to_owned(), host.to_owned());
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
