//! A plugin's state in words, with the reason and the next step.

use plugyard_api::{Error, ErrorCode, PluginDetail, PluginState, PluginSummary};
use plugyard_manifest::ViewContext;

use super::keeper::Phase;
use super::launcher::check_startable;
use crate::engine::Engine;
use crate::store::Installed;

pub fn is_lock(error: &Error) -> bool {
    matches!(error.code, ErrorCode::VaultLocked | ErrorCode::KeychainLocked | ErrorCode::NoKeychain)
}

pub fn summary(engine: &Engine, plugin: &Installed) -> PluginSummary {
    let phase = engine.supervisor.phase(plugin.name());
    let pid = if let Phase::Running(session) = &phase { Some(session.pid) } else { None };
    let fine = |state, reason: &str, next_step: &str| (state, reason.to_owned(), next_step.to_owned());
    let (state, reason, next_step) = match (check_startable(engine, plugin), phase) {
        (Err(error), _) | (_, Phase::Failed(error)) => {
            let state = match error.code {
                ErrorCode::Disabled => PluginState::Disabled,
                ErrorCode::NeedsSetup => PluginState::NeedsSetup,
                _ if is_lock(&error) => PluginState::Locked,
                _ => PluginState::Failed,
            };
            (state, error.message, error.hint)
        }
        (_, Phase::Restarting(error)) => {
            (PluginState::Restarting, error.message, "Wait while it is started again.".to_owned())
        }
        (_, Phase::Starting) => fine(PluginState::Starting, "It is starting.", "Wait a moment."),
        (_, Phase::Running(_)) => {
            fine(PluginState::Running, "It is running.", "Use its tools from an AI client.")
        }
        (_, Phase::Stopped) => {
            fine(PluginState::Ready, "It starts at the first call.", "Use its tools from an AI client.")
        }
    };
    let plan = &plugin.plan;
    PluginSummary {
        name: plan.name.clone(),
        version: plan.manifest.version.to_string(),
        title: plan.manifest.title.clone(),
        description: plan.manifest.description.clone(),
        state,
        reason,
        next_step,
        enabled: plugin.enabled,
        auto_start: plugin.auto_start,
        attention: Vec::new(),
        signature: plan.signer.state,
        mode: plan.mode,
        enforced: plan.enforced,
        tool_count: plugin.tools().len() as u32,
        pid,
    }
}

pub fn detail(engine: &Engine, plugin: &Installed) -> PluginDetail {
    PluginDetail {
        status: summary(engine, plugin),
        plan: plugin.plan.view(&ViewContext {
            values: &plugin.values,
            secrets: &plugin.secrets.keys().cloned().collect(),
            user_home: &engine.user_home,
            in_environment: &|_| false,
        }),
        digest: plugin.digest.clone(),
        data_folder: plugin.plan.data_folder.clone(),
    }
}
