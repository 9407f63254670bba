//! From an open review to the user's approval of it, by prompts or by flags.

use plugyard_api::methods::{BuildReview, PreviewReview};
use plugyard_api::{Approval, Error, ErrorCode, Preview, Result, Review, Skipped};
use plugyard_manifest::{Code, PlanView, SignatureState, WarningCode};

use super::{Context, offers, settings};
use crate::arguments::{ApprovalArguments, SettingArguments};

/// `question` is asked on a terminal, after the review and any missing settings. Also returns the review as it
/// was approved, which a build may have changed.
pub async fn obtain(
    context: &Context,
    mut review: Review,
    describe: fn(&Review) -> String,
    arguments: &ApprovalArguments,
    given: &SettingArguments,
    question: &str,
) -> Result<(Approval, Review)> {
    let terminal = context.terminal;
    let values = settings::values(&given.set);
    let mut approved = arguments.approve.is_some();
    let asks = !approved && context.asks();

    while plans(&review).any(builds) {
        if !approved {
            context.say_before_approval(&describe(&narrowed(&review, builds)));
            approve(context, arguments, &review, "Build it, to see what it would launch?")?;
        }
        review =
            context.call::<BuildReview>(&Preview { digest: review.digest, values: values.clone() }).await?;
        // The digest covered the build alone.
        approved = false;
    }

    if review.plugins.is_empty() {
        return Err(Skipped::as_error(&review.skipped));
    }
    if asks {
        terminal.say(&describe(&review));
        review = offers::ask(context, review, &values).await?;
    }
    let mut changes = settings::changes(terminal, given)?;
    if asks {
        let are_several = review.plugins.len() > 1;
        plans(&review)
            .try_for_each(|plan| settings::ask_for_missing(terminal, plan, are_several, &mut changes))?;
        let preview = Preview { digest: review.digest.clone(), values: changes.values.clone() };
        let filled_in = context.call::<PreviewReview>(&preview).await?;
        let changed = narrowed(&filled_in, |now| {
            plans(&review).any(|shown| {
                shown.name == now.name && (shown.launch != now.launch || shown.permissions != now.permissions)
            })
        });
        if !changed.plugins.is_empty() {
            terminal.say(&format!("\nWith these settings:\n\n{}", describe(&changed)));
        }
        terminal.confirm(question, "--yes")?;
    } else if !approved {
        context.say_before_approval(&describe(&review));
        approve(context, arguments, &review, question)?;
    }

    Ok((
        Approval { digest: review.digest.clone(), settings: changes, auto_start: None, only: Vec::new() },
        review,
    ))
}

fn plans(review: &Review) -> impl Iterator<Item = &PlanView> {
    review.plugins.iter().map(|plugin| &plugin.plan)
}

fn builds(plan: &PlanView) -> bool {
    matches!(plan.code, Code::NeedsBuild { .. })
}

/// The part of a review that one question is about, so that the rest is shown only once.
fn narrowed(review: &Review, is_concerned: impl Fn(&PlanView) -> bool) -> Review {
    let plugins = review.plugins.iter().filter(|plugin| is_concerned(&plugin.plan)).cloned().collect();
    Review { plugins, skipped: Vec::new(), ..review.clone() }
}

/// `--yes` alone stands for approval only of what is trusted and confined.
fn approve(context: &Context, arguments: &ApprovalArguments, review: &Review, question: &str) -> Result<()> {
    let untrusted = |plan: &PlanView| {
        !matches!(plan.signature, SignatureState::BuiltIn | SignatureState::Trusted)
            || plan.warning_details.iter().any(|warning| warning.code == WarningCode::UnsignedRights)
    };
    let unconfined = |plan: &PlanView| plan.mode.is_unconfined(plan.enforced);
    let concerns = [
        (
            plans(review).any(untrusted) && !arguments.accepts.allow_untrusted,
            "--allow-untrusted",
            "is not signed by a key that you trust",
        ),
        (
            plans(review).any(unconfined) && !arguments.accepts.full_access,
            "--full-access",
            "would not be confined",
        ),
        (
            plans(review).any(builds) && !arguments.accepts.allow_build,
            "--allow-build",
            "must be built from source",
        ),
    ];
    let (flags, reasons): (Vec<_>, Vec<_>) =
        concerns.into_iter().filter(|(applies, ..)| *applies).map(|(_, flag, reason)| (flag, reason)).unzip();
    let by_digest = format!("`--approve {}`", review.digest);
    if !context.yes {
        return context.terminal.confirm(
            question,
            &format!("`{}`, or {by_digest}", [&["--yes"], &flags[..]].concat().join(" ")),
        );
    }
    if flags.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::ApprovalNeeded,
        format!(
            "`--yes` is not enough: {} {}.",
            if review.plugins.len() == 1 { "this plugin" } else { "at least one of these plugins" },
            reasons.join(", and ")
        ),
        format!("If you accept that, add `{}`, or pass {by_digest}.", flags.join(" ")),
    ))
}
