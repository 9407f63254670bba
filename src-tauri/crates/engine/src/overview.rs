//! Gathers what the front ends show of an installed plugin.

use plugyard_api::{Attention, AttentionKind, PluginDetail, PluginSummary, message};
use plugyard_manifest::ViewContext;
use plugyard_runtime::supervisor::Status;
use plugyard_state::Installed;
use plugyard_state::mcp::Kind;

use crate::engine::Engine;
use crate::{gateway, reimport, updates};

pub fn summary(engine: &Engine, plugin: &Installed) -> PluginSummary {
    let Status { state, reason, next_step, pids } = engine.supervisor.status(plugin);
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
        tool_count: plugin.listing.of(Kind::Tool).len() as u32,
        token_cost: gateway::token_cost(plugin),
        processes: pids.len() as u32,
        pid: pids.first().copied(),
    }
}

fn attention(engine: &Engine, plugin: &Installed) -> Vec<Attention> {
    let state = engine.store.update_state(plugin.name()).unwrap_or_default();
    let update = state.available.as_ref().filter(|_| !state.held);
    let possible = [
        (AttentionKind::SignIn, engine.accounts.demand(plugin)),
        (
            AttentionKind::ToolsChanged,
            plugin.listing.pending.as_ref().map(|_| message!(updates_tools_changed)),
        ),
        (AttentionKind::NewReview, reimport::offer(&plugin.plan, &state)),
        (AttentionKind::Withdrawn, engine.catalogs.withdrawal(&plugin.plan)),
        (AttentionKind::Update, update.map(|version| message!(updates_available(version)))),
    ];
    let mut notes: Vec<_> = possible
        .into_iter()
        .filter_map(|(kind, message)| Some(Attention { kind, message: message? }))
        .collect();
    let blocked = engine.store.blocked(Some(plugin.name())).unwrap_or_default();
    let undecided = blocked.iter().filter(|request| !request.never);
    notes.extend(undecided.map(|request| engine.blocked.attention(plugin, request)));
    for dropped in &plugin.listing.dropped {
        if dropped.malformed && dropped.kind == Kind::Tool.word() {
            notes.push(Attention {
                kind: AttentionKind::DroppedTool,
                message: gateway::describe_dropped(dropped),
            });
        }
    }
    notes
}

pub async fn detail(engine: &Engine, plugin: &Installed) -> PluginDetail {
    let Installed { plan, values, grants, .. } = plugin;
    let mut view = plan.view(&ViewContext {
        values,
        grants,
        secrets: &plugin.secrets.keys().cloned().collect(),
        user_home: &engine.paths.user_home,
        in_environment: &|_| false,
    });
    view.add_warnings(engine.confinement.grant_warnings(plan, &view.permissions, grants));
    PluginDetail {
        sandbox: engine.confinement.sandbox_view(plan, values, grants).await,
        status: summary(engine, plugin),
        plan: view,
        digest: plugin.digest.clone(),
        data_folder: plan.data_folder.clone(),
        limits: plugin.overrides.describe(plan),
        updates: updates::status(engine, plugin),
        launch_form: reimport::form(plan),
    }
}
