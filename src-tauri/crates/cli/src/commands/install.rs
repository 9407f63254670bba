//! `review` and `install`.

use std::process::ExitCode;

use plugyard_api::methods::{BuildReview, GetClientEntry, Install, OpenReview, PreviewReview};
use plugyard_api::{Approval, Empty, Error, ErrorCode, Preview, Result, Review, ReviewRequest};
use plugyard_manifest::{Code, Mode, PlanView, SignatureState, Values};

use super::{Context, secrets, settings};
use crate::arguments::{InstallArguments, SourceArguments};
use crate::render;

fn request(source: &SourceArguments, values: Values) -> ReviewRequest {
    ReviewRequest {
        source: source.source.clone(),
        name: source.name.clone(),
        only: source.only.clone(),
        link: source.link,
        allow_scripts: source.allow_scripts,
        values,
        ..ReviewRequest::default()
    }
}

pub async fn review(
    context: &Context,
    source: SourceArguments,
    offline: bool,
    set: Vec<(String, String)>,
) -> Result<ExitCode> {
    let request = ReviewRequest { offline, ..request(&source, settings::values(&set)) };
    context.terminal.show(&context.call::<OpenReview>(&request).await?, render::review)
}

pub async fn install(context: &Context, arguments: InstallArguments) -> Result<ExitCode> {
    let terminal = context.terminal;
    let values = settings::values(&arguments.settings.set);
    let request = ReviewRequest {
        expect_digest: arguments.approve.clone(),
        ..request(&arguments.source, values.clone())
    };
    let mut review = context.call::<OpenReview>(&request).await?;
    let mut approved = arguments.approve.is_some();
    let asks = !approved && !context.yes && terminal.interactive;

    while plans(&review).any(|plan| matches!(plan.code, Code::NeedsBuild { .. })) {
        if !approved {
            approve(context, &arguments, &review, "Build it, to see what it would launch?")?;
        }
        review =
            context.call::<BuildReview>(&Preview { digest: review.digest, values: values.clone() }).await?;
        // The digest covered the build alone.
        approved = false;
    }

    if asks {
        terminal.say(&render::review(&review));
    }
    let mut changes = settings::changes(terminal, &arguments.settings)?;
    if asks {
        plans(&review).try_for_each(|plan| settings::ask_for_missing(terminal, plan, &mut changes))?;
        let preview = Preview { digest: review.digest.clone(), values: changes.values.clone() };
        let filled_in = context.call::<PreviewReview>(&preview).await?;
        if !plans(&filled_in)
            .zip(plans(&review))
            .all(|(a, b)| a.launch == b.launch && a.permissions == b.permissions)
        {
            terminal.say(&format!("\nWith these settings:\n\n{}", render::review(&filled_in)));
        }
        terminal.confirm("Install it?", "--yes")?;
    } else if !approved {
        approve(context, &arguments, &review, "Install it?")?;
    }

    let approval = Approval {
        digest: review.digest,
        settings: changes,
        auto_start: arguments.auto_start.then_some(true),
    };
    let installed = secrets::with_help(context, async || context.call::<Install>(&approval).await).await?;
    let entry = context.call::<GetClientEntry>(&Empty {}).await?;
    terminal.show(&installed, |installed| render::installed(installed, &entry))
}

fn plans(review: &Review) -> impl Iterator<Item = &PlanView> {
    review.plugins.iter().map(|plugin| &plugin.plan)
}

/// `--yes` alone stands for approval only of what is trusted and confined.
fn approve(context: &Context, arguments: &InstallArguments, review: &Review, question: &str) -> Result<()> {
    let terminal = context.terminal;
    if !terminal.json || (terminal.interactive && !context.yes) {
        terminal.say(&render::review(review));
    }
    let untrusted =
        |plan: &PlanView| !matches!(plan.signature, SignatureState::BuiltIn | SignatureState::Trusted);
    let unconfined = |plan: &PlanView| plan.mode != Mode::Remote && !plan.enforced.all();
    let builds = |plan: &PlanView| matches!(plan.code, Code::NeedsBuild { .. });
    let concerns = [
        (
            plans(review).any(untrusted) && !arguments.allow_untrusted,
            "--allow-untrusted",
            "is not signed by a key that you trust",
        ),
        (plans(review).any(unconfined) && !arguments.full_access, "--full-access", "would not be confined"),
        (plans(review).any(builds) && !arguments.allow_build, "--allow-build", "must be built from source"),
    ];
    let (flags, reasons): (Vec<_>, Vec<_>) =
        concerns.into_iter().filter(|(applies, ..)| *applies).map(|(_, flag, reason)| (flag, reason)).unzip();
    let by_digest = format!("`--approve {}`", review.digest);
    if !context.yes {
        return terminal.confirm(
            question,
            &format!("`{}`, or {by_digest}", [&["--yes"], &flags[..]].concat().join(" ")),
        );
    }
    if flags.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::ApprovalNeeded,
        format!("`--yes` is not enough: this plugin {}.", reasons.join(", and ")),
        format!("If you accept that, add `{}`, or pass {by_digest}.", flags.join(" ")),
    ))
}
