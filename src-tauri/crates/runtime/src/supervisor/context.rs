//! The parts that running a plugin takes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_oauth::accounts::Accounts;
use plugyard_oauth::http::Http;
use plugyard_sandbox::Spawner;
use plugyard_state::State;
use plugyard_state::activity::ActivityLog;
use plugyard_state::desktop::Notifier;
use plugyard_state::environment::Environment;
use plugyard_state::events::Events;
use plugyard_state::logs::Logs;
use plugyard_state::missing_settings::check_set_up;
use plugyard_state::paths::Paths;
use plugyard_state::policy::Policies;
use plugyard_state::secrets::Secrets;
use plugyard_state::store::{Installed, Store};
use plugyard_state::sync::lock;
use tokio::sync::{Notify, RwLock};

use crate::blocked::Blocked;
use crate::confinement::Confinement;
use crate::egress::EgressPolicy;
use crate::pinning::Pinning;

/// What every process shares.
#[derive(Clone)]
pub struct Context {
    pub(crate) paths: Arc<Paths>,
    pub(crate) store: Arc<Store>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) environment: Arc<Environment>,
    pub(crate) spawner: Spawner,
    pub(crate) logs: Logs,
    pub(crate) policies: Arc<Policies>,
    pub(crate) events: Events,
    pub(crate) activity: ActivityLog,
    pub(crate) notifier: Notifier,
    pub(crate) http: Http,
    pub(crate) accounts: Accounts,
    pub(crate) pinning: Pinning,
    pub(crate) egress: EgressPolicy,
    pub(crate) confinement: Confinement,
    pub(crate) blocked: Blocked,
    /// A process starts only while nobody holds its plugin's lock for writing.
    pub(super) start_locks: Arc<Locks>,
    /// Says that an `auto_start` plugin has failed for want of the keychain.
    pub(super) keychain_missed: Arc<Notify>,
}

impl Context {
    pub fn new(
        state: &State,
        http: Http,
        accounts: Accounts,
        pinning: Pinning,
        egress: EgressPolicy,
    ) -> Self {
        let State {
            paths,
            store,
            secrets,
            environment,
            spawner,
            logs,
            policies,
            events,
            activity,
            notifier,
            ..
        } = state.clone();
        Self {
            paths,
            store,
            secrets,
            environment,
            spawner,
            logs,
            policies,
            events,
            activity,
            notifier,
            http,
            accounts,
            pinning,
            confinement: egress.blocked.confinement.clone(),
            blocked: egress.blocked.clone(),
            egress,
            start_locks: Arc::default(),
            keychain_missed: Arc::default(),
        }
    }
}

/// One for each plugin.
#[derive(Default)]
pub struct Locks(Mutex<HashMap<String, Arc<RwLock<()>>>>);

impl Locks {
    pub fn of(&self, name: &str) -> Arc<RwLock<()>> {
        let mut locks = lock(&self.0);
        locks.get(name).cloned().unwrap_or_else(|| locks.entry(name.to_owned()).or_default().clone())
    }
}

impl Context {
    /// The reasons not to start that are known without trying.
    pub fn check_startable(&self, plugin: &Installed) -> Result<()> {
        let name = plugin.name();
        if !plugin.enabled {
            let hint = format!("Switch it on in Plugyard, or with `plugyard enable {name}`.");
            return Err(Error::new(ErrorCode::Disabled, format!("`{name}` is switched off."), hint));
        }
        self.policies.check_plan(&plugin.plan)?;
        check_set_up(plugin)?;
        self.secrets.check_readable(plugin.secrets.values())?;
        self.accounts.check(plugin)
    }
}
