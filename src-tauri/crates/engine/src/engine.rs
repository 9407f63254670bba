//! The parts that every request shares.

use std::collections::HashMap;
use std::future::Future;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use plugyard_api::wire::Caller;
use plugyard_api::{Error, ErrorCode, Event, Home, Result, Step};
use plugyard_sandbox::Spawner;
use tokio::process::Command;
use tokio::sync::{OwnedMutexGuard, broadcast, mpsc};
use tokio_util::sync::CancellationToken;

use crate::activity::ActivityLog;
use crate::blocked::Blocked;
use crate::catalog::Registry;
use crate::clients::LastListed;
use crate::confinement::SelfCheck;
use crate::desktop::Session;
use crate::environment::Environment;
use crate::gateway::{HttpEndpoint, Offers};
use crate::helper_commands;
use crate::logs::Logs;
use crate::oauth::{Accounts, SignIns};
use crate::policy::Policies;
use crate::secrets::Secrets;
use crate::source::PastedTexts;
use crate::store::Store;
use crate::supervisor::Supervisor;
use crate::sync::lock;

pub struct Engine {
    pub home: Home,
    pub user_home: PathBuf,
    /// The `plugyard` binary.
    pub program: PathBuf,
    pub store: Arc<Store>,
    pub secrets: Secrets,
    pub environment: Environment,
    pub session: Session,
    pub spawner: Spawner,
    pub logs: Logs,
    pub supervisor: Supervisor,
    pub accounts: Accounts,
    pub sign_ins: SignIns,
    pub offers: Offers,
    pub endpoint: HttpEndpoint,
    pub activity: ActivityLog,
    pub blocked: Blocked,
    pub self_check: SelfCheck,
    pub pasted: PastedTexts,
    pub policies: Policies,
    pub registry: Registry,
    pub last_listed: LastListed,
    own_handle: Weak<Self>,
    events: broadcast::Sender<Event>,
    plugin_locks: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

impl Engine {
    pub fn open(home: Home) -> Result<Arc<Self>> {
        let program = std::env::current_exe()?;
        let store = Arc::new(Store::of(&home)?);
        let spawner = Spawner::start(helper(&program, helper_commands::WATCHDOG))?;
        let events = broadcast::Sender::new(256);
        let accounts = store.accounts()?;
        let activity = ActivityLog::start(home.activity_database(), store.preference()?, events.clone())?;
        let logs = Logs::start(home.logs_folder(), events.clone())?;
        Ok(Arc::new_cyclic(|engine| Self {
            user_home: std::env::home_dir().unwrap_or_else(|| home.root().to_owned()),
            secrets: Secrets::new(&home, store.clone(), spawner.clone(), program.clone()),
            environment: Environment::new(spawner.clone()),
            session: Session::default(),
            logs,
            supervisor: Supervisor::new(engine.clone()),
            accounts: Accounts::new(engine.clone(), accounts),
            sign_ins: SignIns::default(),
            offers: Offers::default(),
            endpoint: HttpEndpoint::default(),
            activity,
            blocked: Blocked::default(),
            self_check: SelfCheck::default(),
            pasted: PastedTexts::default(),
            policies: Policies::load(),
            registry: Registry::new(home.registry_database()),
            last_listed: LastListed::default(),
            own_handle: engine.clone(),
            plugin_locks: Mutex::default(),
            home,
            program,
            store,
            spawner,
            events,
        }))
    }

    /// For a task that outlives the request which started it.
    pub fn handle(&self) -> Arc<Self> {
        self.own_handle.upgrade().expect("an engine that is borrowed has an owner")
    }

    pub fn announce(&self, event: Event) {
        // Having no listener is fine.
        let _ = self.events.send(event);
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// Changes to one plugin take turns; other plugins are not held up.
    pub async fn lock_plugin(&self, name: &str) -> OwnedMutexGuard<()> {
        let turn = lock(&self.plugin_locks).entry(name.to_owned()).or_default().clone();
        turn.lock_owned().await
    }
}

/// A command that runs this same binary in one of its helper roles.
pub fn helper(program: &Path, role: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(role).env_remove("PLUGYARD_HOME");
    command
}

/// Who is asking, and the way back to them.
pub struct Request {
    pub caller: Arc<Caller>,
    pub steps: mpsc::UnboundedSender<Step>,
    /// Set when the caller goes away or the service stops.
    pub cancel: CancellationToken,
}

impl Request {
    pub fn step(&self, step: Step) {
        let _ = self.steps.send(step);
    }

    /// Drops `work` on cancellation, so it must leave nothing that its caller does not clean up.
    pub async fn cancellable<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.cancel.run_until_cancelled(work).await.unwrap_or_else(|| {
            Err(Error::new(ErrorCode::Cancelled, "It was cancelled, and nothing was changed.", "Try again."))
        })
    }

    /// Makes a path that the user typed absolute, as their shell would have.
    pub fn absolute_path(&self, typed: &str, user_home: &Path) -> PathBuf {
        match Path::new(typed).strip_prefix("~") {
            Ok(rest) => user_home.join(rest),
            Err(_) => self.caller.cwd.as_deref().unwrap_or(user_home).join(typed),
        }
    }
}
