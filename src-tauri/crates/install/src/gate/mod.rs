//! Decides what may go ahead unasked. The window, the command line and the background all pass through here.
//!
//! A caller says which risks are accepted: all that it has shown to a person who agreed, those that flags name,
//! or none in the background. `rules` says which risks a plan has.

mod changes;
mod rules;

use plugyard_api::{ApplyUpdate, Edit, Error, ErrorCode, Result, Risk, ToolReview};
use plugyard_manifest::{Change, Plan};
use plugyard_state::store::Installed;

pub use changes::{changes, warnings, with_approved};
pub use rules::{Facts, Route, risks};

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
