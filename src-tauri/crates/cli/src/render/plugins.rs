//! Installed plugins: their state, their list and their logs, and what was left out.

use console::style;
use plugyard_api::{
    AiClient, AttentionKind, ClientEntry, Export, LogLine, LogOrigin, PluginState, PluginSummary, Scope,
    Skipped,
};
use plugyard_manifest::{Mode, visible};
use serde_json::json;

use super::table::table_or;
use super::text::{counted, notes_below, on_one_line, with_output, word};
use crate::terminal::inert_json;

fn is_healthy(plugin: &PluginSummary) -> bool {
    matches!(plugin.state, PluginState::Ready | PluginState::Starting | PluginState::Running)
}

fn access(plugin: &PluginSummary) -> &'static str {
    match plugin.mode {
        Mode::Confined if plugin.enforced.all() => "Sandboxed",
        Mode::Confined if plugin.enforced.files => "Files sandboxed",
        Mode::Confined | Mode::Host => "Full access",
        Mode::Container => "Container",
        Mode::Remote => "Remote",
    }
}

pub fn state(plugin: &PluginSummary) -> String {
    let auto_start = if plugin.auto_start { ", auto-start on" } else { "" };
    let tools = counted(plugin.tool_count, "tool", "tools");
    let name = style(&plugin.name).bold();
    let mut text = format!("{name} {}: {}, {tools}{auto_start}", plugin.version, word(plugin.state));
    if !is_healthy(plugin) {
        text += &format!("\n  {}\n  {}", with_output(&plugin.reason), visible(&plugin.next_step.to_string()));
    }
    text + &notes_below(plugin.attention.iter().map(|attention| &attention.message))
}

pub fn has_new_review(plugin: &PluginSummary) -> bool {
    plugin.attention.iter().any(|attention| attention.kind == AttentionKind::NewReview)
}

pub fn plugins(plugins: &[PluginSummary]) -> String {
    let row = |plugin: &PluginSummary| {
        let waiting = plugin.attention.first().map(|attention| &attention.message);
        let note = if is_healthy(plugin) { waiting } else { Some(&plugin.reason) };
        let note = note.map(|note| note.headline().to_string()).unwrap_or_default();
        [
            plugin.name.clone(),
            plugin.version.clone(),
            word(plugin.state),
            access(plugin).to_owned(),
            plugin.tool_count.to_string(),
            format!("~{}", plugin.token_cost),
            if plugin.auto_start { "on" } else { "off" }.to_owned(),
            note,
        ]
    };
    let header = ["NAME", "VERSION", "STATE", "ACCESS", "TOOLS", "TOKENS", "AUTO-START", ""];
    let offer = plugins.iter().any(has_new_review).then_some(
        "\n\n`plugyard adopt --again` shows each new review, and `plugyard adopt --again --decline` ends the offer.",
    );
    let none = "Nothing is installed. See what there is with `plugyard catalog list`.";
    table_or(none, header, plugins.iter().map(row)) + offer.unwrap_or_default()
}

pub fn installed(plugins: &[PluginSummary], entry: &ClientEntry, clients: &[AiClient]) -> String {
    let states: Vec<_> = plugins.iter().map(|plugin| format!("Installed {}", state(plugin))).collect();
    let notices = clients.iter().flat_map(|client| &client.attention);
    let notices: String = notices.map(|notice| format!("\n! {}", notice.message)).collect();
    let has_gateway = |client: &&AiClient| {
        client.entries.iter().any(|entry| entry.scope == Scope::All && entry.drift.is_none())
    };
    let connected: Vec<_> = clients.iter().filter(has_gateway).map(|client| client.title.as_str()).collect();
    let next_step = if connected.is_empty() {
        let snippet = inert_json(&json!({"mcpServers": {"plugyard": entry}}).to_string());
        format!(
            "One entry gives an AI client all your plugins. Add it with `plugyard client add ID`, or paste:\n  {snippet}"
        )
    } else {
        format!("Your plugins are served to {}.", connected.join(", "))
    };
    format!("{}\n\n{next_step}{notices}", states.join("\n"))
}

pub fn skipped(all: &[Skipped]) -> String {
    let one = |Skipped { name, reason, hint, .. }: &Skipped| {
        let hint =
            hint.as_ref().map(|hint| format!("\n  {}", visible(&hint.to_string()))).unwrap_or_default();
        format!("Skipped {}: {}{hint}", visible(name), with_output(reason))
    };
    all.iter().map(one).collect::<Vec<_>>().join("\n")
}

pub fn exported(export: &Export, file: &str) -> String {
    let plugins = counted(export.plugins.len() as u32, "plugin", "plugins");
    format!("Wrote {plugins} to {}, without secrets. `plugyard apply` installs it.", visible(file))
}

pub fn log_line(line: &LogLine) -> String {
    let origin = if line.origin == LogOrigin::Plugyard { "plugyard:" } else { "|" };
    let prefix = style(format!("{} {origin}", visible(&line.time))).dim();
    format!("{prefix} {}", visible(&on_one_line(&line.text)))
}
