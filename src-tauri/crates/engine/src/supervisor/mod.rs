//! Keeps one process per plugin: started at first use, shared by all clients, stopped when idle.

mod keeper;
mod launcher;
mod process;
mod session;
mod status;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use futures_util::future::join_all;
use plugyard_api::{Error, ErrorCode, Result};
use serde_json::Value;
pub use session::CallError;
pub use status::{detail, summary};

use self::keeper::{Keeper, Phase};
use self::process::{Process, Purpose};
use self::session::Session;
use crate::engine::Engine;
use crate::store::Installed;
use crate::sync::lock;

pub struct Supervisor {
    engine: Weak<Engine>,
    keepers: Mutex<HashMap<String, Keeper>>,
}

impl Supervisor {
    pub fn new(engine: Weak<Engine>) -> Self {
        Self { engine, keepers: Mutex::default() }
    }

    /// The running session, starting the plugin if need be.
    pub async fn start(&self, name: &str) -> Result<Arc<Session>> {
        self.keeper(name).session().await
    }

    /// Returns once its processes are gone. It also clears a failure.
    pub async fn stop(&self, name: &str) {
        self.keeper(name).stop().await;
    }

    pub async fn stop_all(&self) {
        let keepers: Vec<_> = lock(&self.keepers).values().cloned().collect();
        join_all(keepers.iter().map(Keeper::stop)).await;
    }

    pub fn is_running(&self, name: &str) -> bool {
        matches!(self.phase(name), Phase::Running(_))
    }

    fn phase(&self, name: &str) -> Phase {
        lock(&self.keepers).get(name).map_or(Phase::Stopped, Keeper::phase)
    }

    fn keeper(&self, name: &str) -> Keeper {
        let mut keepers = lock(&self.keepers);
        keepers
            .entry(name.to_owned())
            .or_insert_with(|| Keeper::spawn(self.engine.clone(), name.to_owned()))
            .clone()
    }
}

/// Starts the `auto_start` plugins without waiting for them, and clears failures that were only a lock.
pub async fn resume(engine: &Engine) {
    for plugin in engine.store.plugins() {
        if matches!(engine.supervisor.phase(plugin.name()), Phase::Failed(error) if status::is_lock(&error)) {
            engine.supervisor.stop(plugin.name()).await;
        }
        if plugin.stays_up() {
            engine.supervisor.keeper(plugin.name()).wake();
        }
    }
}

/// Starts a plugin that is not installed yet, lists its tools and stops it.
pub async fn trial(engine: &Engine, plugin: &Installed) -> Result<Vec<Value>> {
    let (process, tools) = Process::start(engine, plugin, Purpose::Trial).await?;
    process.stop().await;
    Ok(tools.unwrap_or_default())
}

/// `params` are those of `tools/call`, with the plugin's own name for the tool.
pub async fn call(engine: &Engine, name: &str, params: Value) -> Result<Value, CallError> {
    let plugin = engine.store.plugin(name)?;
    launcher::check_startable(engine, &plugin)?;
    let tool = params["name"].as_str().unwrap_or_default();
    let is_known = |plugin: &Installed| plugin.tool_names().any(|known| known == tool);
    // A linked project may have gained the tool since it last ran.
    let session = if is_known(&plugin) || !keeper::follows_tools(&plugin) {
        None
    } else {
        Some(engine.supervisor.start(name).await?)
    };
    let plugin = engine.store.plugin(name)?;
    if !is_known(&plugin) {
        let hint = match plugyard_manifest::nearest(tool, plugin.tool_names()) {
            Some(similar) => format!("Did you mean `{similar}`?"),
            None => format!("See its tools with `plugyard tools {name}`."),
        };
        return Err(
            Error::new(ErrorCode::ToolNotFound, format!("`{name}` has no tool `{tool}`."), hint).into()
        );
    }
    match session {
        Some(session) => session.call(params).await,
        None => engine.supervisor.start(name).await?.call(params).await,
    }
}
