//! A plugin's state in words, with the reason and the next step.

use plugyard_api::{Attention, Error, ErrorCode, PluginDetail, PluginState, PluginSummary};
use plugyard_manifest::ViewContext;

use super::keeper::Phase;
use super::launcher::check_startable;
use crate::confinement;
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
        attention: attention(engine, plugin),
        signature: plan.signer.state,
        mode: plan.mode,
        enforced: plan.enforced,
        tool_count: plugin.tools().len() as u32,
        pid,
    }
}

fn attention(engine: &Engine, plugin: &Installed) -> Vec<Attention> {
    let blocked = engine.store.blocked_hosts(Some(plugin.name())).unwrap_or_default();
    let undecided = blocked.into_iter().filter(|blocked| !blocked.never);
    undecided
        .map(|blocked| Attention {
            kind: "blocked-host".to_owned(),
            message: format!("It wants to reach {}.", blocked.host),
        })
        .collect()
}

pub async fn detail(engine: &Engine, plugin: &Installed) -> PluginDetail {
    let Installed { plan, values, grants, .. } = plugin;
    let mut view = plan.view(&ViewContext {
        values,
        grants,
        secrets: &plugin.secrets.keys().cloned().collect(),
        user_home: &engine.user_home,
        in_environment: &|_| false,
    });
    view.add_warnings(confinement::grant_warnings(engine, plan, &view.permissions, grants));
    PluginDetail {
        sandbox: confinement::view(engine, plan, values, grants).await,
        status: summary(engine, plugin),
        plan: view,
        digest: plugin.digest.clone(),
        data_folder: plan.data_folder.clone(),
    }
}
