//! Gathers what the front ends show of an installed plugin.

use plugyard_api::{Attention, PluginDetail, PluginSummary};
use plugyard_manifest::ViewContext;
use plugyard_runtime::supervisor::Status;
use plugyard_state::mcp::Kind;
use plugyard_state::store::Installed;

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
    let blocked = engine.store.blocked(Some(plugin.name())).unwrap_or_default();
    let undecided = blocked.iter().filter(|blocked| !blocked.never);
    let note = |kind: &str, message| Attention { kind: kind.to_owned(), message };
    let hosts = undecided
        .map(|request| engine.blocked.attention(plugin, request))
        .map(|(kind, message)| note(kind, message));
    let tools = plugin
        .listing
        .dropped
        .iter()
        .filter(|dropped| dropped.malformed && dropped.kind == Kind::Tool.word());
    let tools = tools
        .map(|tool| note("dropped-tool", format!("Its tool `{}` is left out: {}.", tool.name, tool.reason)));
    let upkeep = engine.store.upkeep(plugin.name()).unwrap_or_default();
    let others = [
        ("sign-in", engine.accounts.demand(plugin)),
        (
            "tools-changed",
            plugin
                .listing
                .pending
                .as_ref()
                .map(|_| "Its tools have changed, and wait for your review.".to_owned()),
        ),
        ("new-review", reimport::offer(&plugin.plan, &upkeep)),
        ("withdrawn", engine.catalogs.withdrawal(&plugin.plan)),
        (
            "update",
            upkeep
                .available
                .filter(|_| !upkeep.held)
                .map(|version| format!("Version {version} is available.")),
        ),
    ];
    others
        .into_iter()
        .filter_map(|(kind, message)| Some(note(kind, message?)))
        .chain(hosts)
        .chain(tools)
        .collect()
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
        limits: plugin.tuning.describe(plan),
        updates: updates::status(engine, plugin),
        launch_form: reimport::form(plan),
    }
}
