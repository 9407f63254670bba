//! What an update, or a plugin by itself, changes.

use console::style;
use plugyard_api::{
    Edit, Integrity, PluginReview, Skipped, ToolChange, ToolReview, UpdateStatus, Updated, Words,
};
use plugyard_manifest::visible;

use super::plan::{changes, identity, warnings};
use super::plugins::{skipped, state};
use super::table::table;
use super::text::{counted, joined, notes_below, section, text_or, visible_block, word};

const CHANGED_FILES_SHOWN: usize = 20;

pub fn updates(reviews: &[PluginReview], updated: &[Updated], left: &[Skipped]) -> String {
    let review = |plugin: &PluginReview| {
        joined([identity(&plugin.plan), changes(&plugin.changes), warnings(&plugin.plan.warning_details)])
    };
    let done = |done: &Updated| {
        let tools = if done.tools.changes.is_empty() { String::new() } else { tool_changes(&done.tools) };
        joined([
            tools,
            format!("Updated {}\n`plugyard rollback {}` goes back.", state(&done.plugin), done.plugin.name),
        ])
    };
    let text = joined(reviews.iter().map(review).chain(updated.iter().map(done)).chain([skipped(left)]));
    text_or(text, "Nothing is installed.")
}

pub fn update_statuses(all: &[UpdateStatus]) -> String {
    let row = |status: &UpdateStatus| {
        let problem = status.problem.as_ref().map(ToString::to_string);
        let notes = [
            (!status.has_source).then_some("no source to check"),
            status.held.then_some("held"),
            status.automatic.then_some("automatic"),
            problem.as_deref(),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        [status.name.clone(), status.installed.clone(), status.available.clone().unwrap_or_default(), notes]
    };
    table(["NAME", "INSTALLED", "AVAILABLE", ""], all.iter().map(row))
}

/// Marked as `git diff --word-diff` does, so that it reads without colour.
pub fn tool_changes(review: &ToolReview) -> String {
    let marked = |Words { edit, text }: &Words| match (
        edit,
        visible_block(&format!("{text}.")).strip_suffix('.').unwrap_or_default(),
    ) {
        (Edit::Added, text) => style(format!("{{+{text}+}}")).green().to_string(),
        (Edit::Removed, text) => style(format!("[-{text}-]")).red().to_string(),
        (_, text) => text.to_owned(),
    };
    let one = |change: &ToolChange| {
        let what = if change.kind == change.name {
            format!("Its {}", change.kind)
        } else {
            format!("The {} `{}`", change.kind, visible(&change.name))
        };
        let mut text = style(format!("{what}: {}", word(change.change))).bold().to_string();
        for field in change.fields.iter().filter(|_| change.change != Edit::Removed) {
            let words: String = field.words.iter().map(marked).collect();
            text += &format!("\n  {}: {}", visible(&field.field), words.replace('\n', "\n    "));
        }
        text + &notes_below(&change.hints)
    };
    text_or(joined(review.changes.iter().map(one)), "Its tools are as you approved them.")
}

pub fn integrity(reports: &[Integrity]) -> String {
    let one = |Integrity { name, files_checked, changed }: &Integrity| {
        let rest =
            changed.len().checked_sub(CHANGED_FILES_SHOWN + 1).map(|more| format!("and {} more", more + 1));
        match files_checked {
            _ if !changed.is_empty() => section(
                &format!("{name}: not as it was installed"),
                changed.iter().take(CHANGED_FILES_SHOWN).map(ToString::to_string).chain(rest),
            ),
            0 => format!("{name}: it has no pinned files"),
            count => format!("{name}: {} as installed", counted(*count, "file", "files")),
        }
    };
    text_or(reports.iter().map(one).collect::<Vec<_>>().join("\n"), "Nothing is installed.")
}
