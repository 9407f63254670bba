//! What keeps one installed plugin from working.

use std::path::Path;

use plugyard_api::{PluginState, Severity};
use plugyard_manifest::{Launch, Mode, Permission, within_project};
use plugyard_oauth::http;
use plugyard_state::missing_settings::config_command;
use plugyard_state::store::Installed;

use super::Findings;
use crate::engine::Engine;
use crate::{integrity, overview};

pub(super) async fn check(engine: &Engine, plugin: &Installed, findings: &mut Findings) {
    let (name, found_before) = (plugin.name(), findings.all.len());
    let severity = if plugin.enabled { Severity::Problem } else { Severity::Warning };
    for setting in plugin.missing_settings() {
        findings.fault(
            severity,
            format!("The variable ${{{}}} has no value.", setting.name),
            format!("Run `{}`.", config_command(name, setting)),
        );
    }
    let summary = overview::summary(engine, plugin);
    let has_lost_secret = summary.state == PluginState::NeedsSetup && plugin.missing_settings().is_empty();
    if has_lost_secret
        || matches!(
            summary.state,
            PluginState::Locked | PluginState::Failed | PluginState::Restarting | PluginState::NeedsSignIn
        )
    {
        findings.fault(severity, summary.reason, summary.next_step);
    }
    if let Err(error) = engine.confinement.check_protection(&plugin.plan).await {
        findings.fault(
            severity,
            error.message,
            "Repair the sandbox, or install the plugin again to approve less protection.",
        );
    }
    let found_before_launch = findings.all.len();
    check_launch(plugin, severity, findings);
    // A missing command has the same cause as a changed file, and the same fix.
    if findings.all.len() == found_before_launch {
        check_files(engine, plugin, severity, findings).await;
    }
    for attention in summary
        .attention
        .iter()
        .filter(|attention| ["tools-changed", "withdrawn"].contains(&attention.kind.as_str()))
    {
        let command = if attention.kind == "withdrawn" { "remove" } else { "approve" };
        findings.fault(
            Severity::Warning,
            &attention.message,
            format!("Look at it, and consider `plugyard {command} {name}`."),
        );
    }
    for refused in summary.attention.iter().filter(|attention| attention.kind.starts_with("blocked-")) {
        findings.fault(
            Severity::Warning,
            format!("Its calls are being refused. {}", refused.message),
            format!("Allow or decline that in Plugyard, or with `plugyard blocked {name}`."),
        );
    }
    for offer in summary.attention.iter().filter(|attention| attention.kind == "new-review") {
        findings.fault(
            Severity::Warning,
            &offer.message,
            format!("Look at it in Plugyard, or with `plugyard adopt --again --only {name}`."),
        );
    }
    check_read_rights(engine, plugin, findings);
    for dropped in plugin.listing.dropped.iter().filter(|dropped| dropped.malformed) {
        let message = format!("Its {} `{}` is left out: {}.", dropped.kind, dropped.name, dropped.reason);
        findings.fault(Severity::Warning, message, "Tell the plugin's author.");
    }
    if findings.all.len() == found_before {
        findings.fine("Its command and its settings are in place.");
    }
}

fn check_launch(plugin: &Installed, severity: Severity, findings: &mut Findings) {
    let plan = &plugin.plan;
    match plan.launch(&plugin.values) {
        Launch::Process { command, cwd, .. } => {
            let is_own = |argument: &&String| {
                [&plan.install_folder, &plan.root_folder]
                    .iter()
                    .any(|folder| Path::new(argument).starts_with(folder))
            };
            let needed =
                command.first().into_iter().chain(command.iter().skip(1).filter(is_own)).chain([&cwd]);
            // Its data folder is made at a start, and the project is known only then.
            let comes_later = |path: &str| path == plan.data_folder || within_project(path).is_some();
            for missing in needed.filter(|path| !comes_later(path) && !Path::new(path).exists()) {
                findings.fault(
                    severity,
                    format!("Its command needs {missing}, which is gone."),
                    format!("Install it again from {}.", plan.source),
                );
            }
        }
        Launch::Remote { url, .. } => {
            if plugin.missing_settings().is_empty()
                && plan.secrets_sent().is_empty()
                && http::endpoint_url(&url).is_none()
            {
                findings.fault(severity, "Its address is not a URL.", "Correct its settings.");
            }
        }
    }
}

async fn check_files(engine: &Engine, plugin: &Installed, severity: Severity, findings: &mut Findings) {
    let changed = integrity::verify(&engine.store, &plugin.plan)
        .await
        .map(|integrity| integrity.changed)
        .unwrap_or_default();
    if let Some(first) = changed.first() {
        let others =
            if changed.len() > 1 { format!(", and {} more", changed.len() - 1) } else { String::new() };
        findings.fault(
            severity,
            format!("Its files are not as they were installed: {first}{others}."),
            format!("Install it again from {}.", plugin.plan.source),
        );
    }
}

fn check_read_rights(engine: &Engine, plugin: &Installed, findings: &mut Findings) {
    if plugin.plan.mode == Mode::Confined {
        for permission in plugin.granted() {
            if matches!(permission, Permission::Read(_))
                && permission.path(&engine.paths.user_home).is_some_and(|path| !path.exists())
            {
                let message = format!("It may read {}, which does not exist.", permission.target());
                findings.fault(
                    Severity::Warning,
                    message,
                    "Create that and restart the plugin, or revoke the right.",
                );
            }
        }
    }
}
