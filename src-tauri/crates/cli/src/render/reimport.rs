//! A new plan for an imported plugin, and how it starts now.

use plugyard_api::{LaunchForm, PluginReview, Skipped, Updated};
use plugyard_manifest::WarningCode;

use super::plan::{changes, command_line, earlier_state, launch, quoted};
use super::plugins::{skipped, state};
use super::text::{joined, section, text_or};
use super::warnings;

pub fn new_plans(plugins: &[PluginReview]) -> String {
    let one = |plugin: &PluginReview| {
        let shown =
            plugin.plan.warning_details.iter().filter(|warning| warning.code != WarningCode::Unsigned);
        joined([
            format!("{} {}", console::style(&plugin.plan.name).bold(), plugin.plan.version),
            text_or(changes(&plugin.changes), "Nothing changes."),
            earlier_state(plugin),
            launch(&plugin.plan),
            warnings(shown),
        ])
    };
    joined(plugins.iter().map(one)) + "\n"
}

pub fn new_reviews(
    reviews: &[PluginReview],
    updated: &[Updated],
    declined: &[String],
    left: &[Skipped],
) -> String {
    let done = updated.iter().map(|done| {
        format!("Changed {}\n`plugyard rollback {}` goes back.", state(&done.plugin), done.plugin.name)
    });
    let declined =
        declined.iter().map(|name| format!("{name} stays as it is, and is not offered a new review again."));
    let plans = new_plans(reviews).trim_end().to_owned();
    let text = joined([plans].into_iter().chain(done).chain(declined).chain([skipped(left)]));
    text_or(text, "No plugin is waiting for a new review.")
}

/// The variables that are settings are listed with those.
pub fn launch_form(LaunchForm { args, variables, cwd }: &LaunchForm) -> String {
    let variables = variables
        .iter()
        .filter_map(|(name, value)| Some(format!("Variable:       {name}={}", quoted(value.as_ref()?))));
    let args = text_or(command_line(args), "none");
    let lines = [format!("Arguments:      {args}"), format!("Working folder: {cwd}")];
    section("How it starts", lines.into_iter().chain(variables))
}
