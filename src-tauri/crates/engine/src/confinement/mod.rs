//! Decides what a plugin's sandbox holds, and says truthfully what this computer enforces.

mod client_files;
mod git;
mod missing;
mod paths;
mod process_policy;
mod protection;

use std::path::PathBuf;

pub use missing::{create, create_in_project, gone_grants};
pub use paths::{
    NEVER_GRANTED, can_grant, credential_store_around, grant_warnings, pin_real_paths,
    real_credential_stores, resolve, widenings,
};
use plugyard_api::{Error, ErrorCode, Home, ProjectPermission, Result, SandboxView};
use plugyard_manifest::{Grants, Mode, Plan, Values, credential_stores};
use plugyard_sandbox::{Policy, Protected, Sandbox, SandboxCapabilities};
pub use process_policy::{depends_on_project, permissions_in, process_policy};
pub use protection::{enforced, protection};
use tokio::sync::Mutex;

use crate::engine::Engine;
use crate::environment::{CERTIFICATE_VARIABLES, Variables};

/// Keychains and the sockets of sessions and container engines, below the home folder.
const HIDDEN_IN_HOME: [&str; 6] = [
    ".local/share/keyrings",
    ".local/share/kwalletd",
    ".dbus",
    ".docker/run",
    ".docker/desktop",
    "Library/Keychains",
];

/// The self-check's result, kept until someone asks for a new one.
#[derive(Default)]
pub struct SelfCheck(Mutex<Option<SandboxCapabilities>>);

impl Engine {
    pub async fn measured(&self) -> SandboxCapabilities {
        let mut known = self.self_check.0.lock().await;
        if let Some(measured) = &*known {
            return measured.clone();
        }
        let scratch = self.home.scratch_folder();
        let measured = SandboxCapabilities::measure(&self.spawner, &self.program, &scratch).await;
        // Kept, a failure for want of room would have every later review ask for full access.
        if measured.shortfall.is_none() || tempfile::tempdir_in(&scratch).is_ok() {
            *known = Some(measured.clone());
        }
        measured
    }

    pub async fn measure_again(&self) -> SandboxCapabilities {
        self.self_check.0.lock().await.take();
        self.measured().await
    }
}

/// The sandbox for `plan`, if it runs in one. Less protection than was approved is an error, never a fallback.
pub async fn check_protection(engine: &Engine, plan: &Plan) -> Result<Option<Sandbox>> {
    if plan.mode != Mode::Confined {
        return Ok(None);
    }
    let mut measured = engine.measured().await;
    if !enforced(&measured).includes(plan.enforced) {
        measured = engine.measure_again().await;
    }
    if enforced(&measured).includes(plan.enforced) {
        return Ok(measured.sandbox);
    }
    let error = Error::new(
        ErrorCode::SandboxUnavailable,
        format!(
            "`{}` was approved to run confined, and this computer no longer enforces all of that.",
            plan.name
        ),
        "Run `plugyard doctor` to repair the sandbox, or install the plugin again to approve less protection.",
    );
    Err(error.with_output(measured.shortfall.as_deref().unwrap_or_default()))
}

/// What every sandbox has: certificates in view, and Plugyard's own state and the user's keys out of it.
pub fn base_policy(engine: &Engine, environment: &Variables) -> Policy {
    let certificates =
        CERTIFICATE_VARIABLES.iter().filter_map(|name| environment.get(*name)).map(PathBuf::from);
    Policy {
        user_home: engine.user_home.clone(),
        runtime: certificates.filter(|path| path.is_absolute()).collect(),
        hidden: never_granted(engine),
        credential_stores: all_credential_stores(engine),
        protected: client_files::of_known_environment(engine),
        ..Policy::default()
    }
}

fn all_credential_stores(engine: &Engine) -> Vec<PathBuf> {
    credential_stores(&engine.user_home).chain(client_files::with_secrets(engine)).collect()
}

fn never_granted(engine: &Engine) -> Vec<PathBuf> {
    let session_folder = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let state =
        [Some(engine.home.root().to_owned()), Home::default_root(), session_folder].into_iter().flatten();
    state.chain(HIDDEN_IN_HOME.map(|path| engine.user_home.join(path))).collect()
}

/// What stays read-only inside a write grant.
pub fn protected_files(engine: &Engine) -> Protected {
    base_policy(engine, &Variables::new()).protection()
}

/// `None` for a plugin that runs in no sandbox.
pub async fn view(engine: &Engine, plan: &Plan, values: &Values, grants: &Grants) -> Option<SandboxView> {
    if plan.mode != Mode::Confined {
        return None;
    }
    let measured = engine.measured().await;
    let installed = engine.store.find_plugin(&plan.name);
    let environment = installed.map(|plugin| plugin.environment.clone()).unwrap_or_default();
    let policy = process_policy::planned_policy(engine, plan, values, grants, &environment);
    let command = measured.sandbox.as_ref().map(|sandbox| sandbox.describe(&policy)).unwrap_or_default();
    let project_permissions = grants.in_projects.iter().flat_map(|(project, permissions)| {
        let project = project.display().to_string();
        permissions
            .iter()
            .cloned()
            .map(move |permission| ProjectPermission { project: project.clone(), permission })
    });
    Some(SandboxView {
        protection: protection(&measured),
        command,
        project_permissions: project_permissions.collect(),
    })
}
