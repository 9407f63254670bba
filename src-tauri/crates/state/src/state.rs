//! Opens a state folder.

use std::sync::Arc;

use plugyard_api::{Home, Result};
use plugyard_sandbox::Spawner;

use crate::activity::ActivityLog;
use crate::audit::Audit;
use crate::desktop::Notifier;
use crate::environment::Environment;
use crate::events::Events;
use crate::helpers;
use crate::logs::Logs;
use crate::paths::Paths;
use crate::policy::Policies;
use crate::secrets::Secrets;
use crate::store::Store;
use crate::sync::PluginLocks;

/// The handles to one state folder. A part is built from this, and keeps only those that it uses.
#[derive(Clone)]
pub struct State {
    pub paths: Arc<Paths>,
    pub store: Arc<Store>,
    pub secrets: Arc<Secrets>,
    pub environment: Arc<Environment>,
    pub spawner: Spawner,
    pub logs: Logs,
    pub activity: ActivityLog,
    pub events: Events,
    pub notifier: Notifier,
    pub audit: Audit,
    pub policies: Arc<Policies>,
    pub locks: PluginLocks,
}

impl State {
    /// Opens `home` for the service, which starts its helpers from the running program.
    pub fn open(home: Home) -> Result<Self> {
        let user_home = std::env::home_dir().unwrap_or_else(|| home.root().to_owned());
        Self::at(Paths { home, user_home, program: std::env::current_exe()? })
    }

    pub fn at(paths: Paths) -> Result<Self> {
        let (paths, events) = (Arc::new(paths), Events::default());
        let store = Arc::new(Store::of(&paths.home)?);
        let spawner = Spawner::start(helpers::command(&paths.program, helpers::WATCHDOG))?;
        let secrets =
            Arc::new(Secrets::new(&paths.home, store.clone(), spawner.clone(), paths.program.clone()));
        let logs = Logs::start(paths.home.logs_folder(), events.clone())?;
        let activity =
            ActivityLog::start(paths.home.activity_database(), store.preference()?, events.clone())?;
        let notifier = Notifier {
            paths: paths.clone(),
            store: store.clone(),
            secrets: secrets.clone(),
            spawner: spawner.clone(),
            session: Arc::default(),
        };
        Ok(Self {
            audit: Audit { logs: logs.clone(), activity: activity.clone(), notifier: notifier.clone() },
            environment: Arc::new(Environment::new(spawner.clone())),
            policies: Arc::new(Policies::load()),
            locks: PluginLocks::default(),
            paths,
            store,
            secrets,
            spawner,
            logs,
            activity,
            events,
            notifier,
        })
    }
}
