//! Decides what may go ahead unasked. The window, the command line and the background all pass through here.
//!
//! A caller says which risks are accepted: all that it has shown to a person who agreed, those that flags name,
//! or none in the background. `rules` says which risks a plan has.

mod changes;
mod rules;

pub use changes::{changes, warnings, with_approved};
use plugyard_api::{ApplyUpdate, Edit, Error, ErrorCode, Result, Risk, RiskQuery, ToolReview};
use plugyard_manifest::{Change, Plan, Side};
use rules::Facts;
pub use rules::Route;

use crate::engine::{Engine, Request};
use crate::review::{KeptPlugin, KeptReview};
use crate::source::Source;
use crate::store::Installed;

impl Route {
    /// The route by which `kept` replaces the installed plugin, if it is applied as an update.
    pub fn of_update(kept: &KeptPlugin) -> Self {
        if matches!(kept.source, Source::Reimport(_)) { Self::Reimport } else { Self::Update }
    }
}

/// The risks of a kept review, for a front end to say how they are accepted.
pub fn risks(engine: &Engine, request: &Request, asked: RiskQuery) -> Result<Vec<Risk>> {
    let mut found = Vec::new();
    for kept in KeptReview::load(&engine.home, &asked.digest)?.plugins {
        let route = if asked.is_update { Route::of_update(&kept) } else { Route::Install };
        let settings = kept.settings(engine).with_typed(engine, request, &kept.plan, asked.values.clone());
        let next = Side { plan: &kept.plan, values: &settings.values, grants: &settings.grants };
        let installed = engine.store.find_plugin(&kept.plan.name);
        let differences = installed.map(|installed| changes(engine, route, &installed, next));
        found.extend(rules::risks(route, Facts::of(&kept.plan), &differences.unwrap_or_default()));
    }
    Ok(Risk::ALL.into_iter().filter(|risk| found.contains(risk)).collect())
}

/// For an install or an adoption of `plans`, which are of the review with that `digest`, and for its builds.
pub fn check_install<'a>(
    plans: impl IntoIterator<Item = &'a Plan>,
    digest: &str,
    accepted: &[Risk],
) -> Result<()> {
    let each: Vec<_> =
        plans.into_iter().map(|plan| rules::risks(Route::Install, Facts::of(plan), &[])).collect();
    let is_missing = |risk: &Risk| !accepted.contains(risk) && each.iter().any(|risks| risks.contains(risk));
    let missing: Vec<_> = Risk::ALL.into_iter().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let subject = if each.len() == 1 { "this plugin" } else { "at least one of these plugins" };
    Err(Error::new(
        ErrorCode::ApprovalNeeded,
        format!("`--yes` is not enough: {subject} {}.", reasons(&missing)),
        format!("If you accept that, add `{}`, or pass `--approve {digest}`.", Risk::flags(&missing)),
    ))
}

/// An install in place of a plugin inherits its secrets and data, so what it changes needs approval as in an update.
/// The settings that the user gives with it are their own wish, and are not compared.
pub fn check_reinstall(engine: &Engine, kept: &KeptPlugin, accepted: &[Risk]) -> Result<()> {
    let plan = &kept.plan;
    let Some(installed) = engine.store.find_plugin(&plan.name).filter(|old| plan.may_replace(&old.plan))
    else {
        return Ok(());
    };
    let settings = kept.settings(engine);
    let next = Side { plan, values: &settings.values, grants: &settings.grants };
    check_change(Route::Install, plan, &changes(engine, Route::Install, &installed, next), accepted)
}

/// For the builds of a review, which run code before there is a launch to approve.
pub fn check_builds(kept: &KeptReview, is_update: bool, accepted: &[Risk]) -> Result<()> {
    if !is_update {
        return check_install(kept.plugins.iter().map(|plugin| &plugin.plan), &kept.digest(), accepted);
    }
    let mut unbuilt = kept.plugins.iter().filter(|plugin| Facts::of(&plugin.plan).needs_build);
    unbuilt.try_for_each(|plugin| check_change(Route::of_update(plugin), &plugin.plan, &[], accepted))
}

/// No flag overrides this.
pub fn check_signer(installed: &Plan, next: &Plan, changes: &[Change]) -> Result<()> {
    if next.may_replace(installed) {
        return Ok(());
    }
    let name = &next.name;
    let error = Error::new(
        ErrorCode::SignerChanged,
        format!(
            "This update of `{name}` is not from its signer, so it was stopped. Somebody else may be behind it."
        ),
        format!(
            "Ask its publisher for a handover signed by the old key. To start afresh, run `plugyard remove {name}` and install it."
        ),
    );
    Err(error.with_output(&waiting(changes)))
}

/// For `next` in place of an installed plan, from which it differs by `changes`.
pub fn check_change(route: Route, next: &Plan, changes: &[Change], accepted: &[Risk]) -> Result<()> {
    let mut missing = rules::risks(route, Facts::of(next), changes);
    missing.retain(|risk| !accepted.contains(risk));
    let (name, flags) = (&next.name, Risk::flags(&missing));
    if missing.is_empty() {
        Ok(())
    } else if missing.contains(&Risk::Changes) {
        let message = match route {
            Route::Install => format!("Installing `{name}` again brings changes that need your approval."),
            Route::Rollback => format!("This rollback of `{name}` has changes that need your approval."),
            _ => format!("This update of `{name}` has changes that need your approval."),
        };
        let hint = format!("Review them in Plugyard, or pass `{flags}`.");
        Err(Error::new(ErrorCode::ApprovalNeeded, message, hint).with_output(&waiting(changes)))
    } else {
        let message = format!("This update needs your approval, since `{name}` {}.", reasons(&missing));
        Err(Error::new(ErrorCode::ApprovalNeeded, message, format!("If you accept that, add `{flags}`.")))
    }
}

/// Whether an update may switch to `next`, whose trial start has shown these changes to its `tools`.
pub fn accepts_tools(asked: &ApplyUpdate, next: &Installed, tools: &ToolReview) -> bool {
    asked.accept_any_tools
        || asked.accept_tools.as_ref() == Some(&tools.digest)
        || next.limits().follow
        || tools.changes.iter().all(|change| change.change == Edit::Removed)
}

/// Refuses a plan from which, or to which, the service must not update by itself.
pub fn check_automatic(plan: &Plan) -> Result<()> {
    let (facts, name) = (Facts::of(plan), &plan.name);
    if facts.may_be_automatic() {
        return Ok(());
    }
    let message = if facts.is_all_signed() {
        format!("`{name}` is not confined, so it never updates by itself.")
    } else {
        format!("No signature covers the code of `{name}`, so it never updates by itself.")
    };
    Err(Error::new(ErrorCode::Unsupported, message, format!("Update it with `plugyard update {name}`.")))
}

fn waiting(changes: &[Change]) -> String {
    let waiting = changes.iter().filter(|change| change.needs_approval);
    waiting.map(|change| change.message.as_str()).collect::<Vec<_>>().join("\n")
}

/// The end of a sentence whose subject is the plugin.
fn reasons(risks: &[Risk]) -> String {
    let reason = |risk: &Risk| match risk {
        Risk::Changes => "has changes that need your approval",
        Risk::Untrusted => "is not signed by a key that you trust",
        Risk::FullAccess => "would not be confined",
        Risk::Build => "must be built from source",
    };
    risks.iter().map(reason).collect::<Vec<_>>().join(", and ")
}
