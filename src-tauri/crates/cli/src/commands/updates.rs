//! `update`, `rollback` and `approve`.

use std::process::ExitCode;

use plugyard_api::methods::{
    AcceptTools, BuildReview, CheckForUpdates, ChooseUpdates, GetToolChanges, ListPlugins, ReviewUpdate,
    RollBack, SetSchedule, ShowPlugin, Update,
};
use plugyard_api::{
    ApplyUpdate, ApproveTools, CheckUpdates, Empty, Error, ErrorCode, Named, PluginReview, Preview, Result,
    Review, Rollback, Skipped, UpdateChoices, UpdateRequest, UpdateSchedule, Updated,
};
use plugyard_manifest::{Code, SignatureState};
use serde_json::json;

use super::{Context, exit_code, secrets, settings};
use crate::arguments::{OnOff, UpdateArguments};
use crate::render;

pub async fn update(context: &Context, arguments: UpdateArguments) -> Result<ExitCode> {
    let terminal = context.terminal;
    if let Some(switch) = arguments.background {
        let schedule = context.call::<SetSchedule>(&UpdateSchedule { enabled: switch.is_on() }).await?;
        return terminal.show(&schedule, |schedule| {
            format!(
                "The service {} for updates by itself.",
                if schedule.enabled { "looks" } else { "does not look" }
            )
        });
    }
    let (held, automatic) = (
        (arguments.hold || arguments.unhold).then_some(arguments.hold),
        arguments.automatic.map(OnOff::is_on),
    );
    if let Some(name) = arguments.name.clone().filter(|_| held.is_some() || automatic.is_some()) {
        let status = context.call::<ChooseUpdates>(&UpdateChoices { name, held, automatic }).await?;
        return terminal.show(&status, |status| render::update_statuses(std::slice::from_ref(status)));
    }
    if arguments.check {
        let all =
            context.call::<CheckForUpdates>(&CheckUpdates { names: Vec::from_iter(arguments.name) }).await?;
        return terminal.show(&all, |all| render::update_statuses(all));
    }

    let names = match &arguments.name {
        Some(name) => vec![name.clone()],
        None => context.call::<ListPlugins>(&Empty {}).await?.into_iter().map(|plugin| plugin.name).collect(),
    };
    let (mut reviews, mut updated, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for name in names {
        let values = settings::values(&arguments.settings.set);
        let asked = UpdateRequest {
            name: name.clone(),
            from: arguments.from.clone(),
            allow_scripts: arguments.allow_scripts,
            values,
        };
        let outcome = async {
            match context.call::<ReviewUpdate>(&asked).await? {
                review if review.plugins.is_empty() => skipped.extend(review.skipped),
                review if arguments.dry_run => reviews.extend(review.plugins),
                review => updated.push(apply(context, &arguments, review).await?),
            }
            Ok(())
        };
        match outcome.await {
            Err(error) if arguments.name.is_none() => skipped.push(Skipped::failed(name, error)),
            outcome => outcome?,
        }
    }
    let report = if arguments.dry_run {
        json!({"plugins": reviews, "skipped": skipped})
    } else {
        json!({"updated": updated, "skipped": skipped})
    };
    terminal.show(&report, |_| render::updates(&reviews, &updated, &skipped))?;
    Ok(exit_code(skipped.iter().any(|skipped| skipped.code.is_some())))
}

/// With flags alone, the service decides whether they are enough for the changes.
async fn apply(context: &Context, arguments: &UpdateArguments, mut review: Review) -> Result<Updated> {
    let terminal = context.terminal;
    let asks = !context.yes && !arguments.accept_changes;
    let show = |review: &Review| {
        (!terminal.json || (asks && terminal.interactive))
            .then(|| terminal.say(&render::updates(&review.plugins, &[], &[])))
    };
    while review.plugins.iter().any(|plugin| matches!(plugin.plan.code, Code::NeedsBuild { .. })) {
        show(&review);
        if !arguments.accepts.allow_build {
            terminal.confirm("Build it, to see what it would launch?", "`--allow-build`")?;
        }
        review = context
            .call::<BuildReview>(&Preview {
                digest: review.digest,
                values: settings::values(&arguments.settings.set),
            })
            .await?;
    }
    show(&review);
    let mut changes = settings::changes(terminal, &arguments.settings)?;
    for plugin in &review.plugins {
        if !asks {
            check_flags(arguments, plugin)?;
            continue;
        }
        if terminal.interactive {
            settings::ask_for_missing(terminal, &plugin.plan, false, &mut changes)?;
        }
        let flag = if plugin.changes.iter().any(|change| change.needs_approval) {
            "`--accept-changes`"
        } else {
            "`--yes`"
        };
        terminal.confirm(&format!("Update `{}`?", plugin.plan.name), flag)?;
    }

    let asked = ApplyUpdate {
        digest: review.digest,
        settings: changes,
        accept_changes: asks || arguments.accept_changes,
        accept_tools: None,
        accept_any_tools: arguments.accept_changes,
    };
    switch(context, asked, asks).await
}

/// If its trial start shows other tools, those are approved first: by a question if it `asks`.
pub async fn switch(context: &Context, mut asked: ApplyUpdate, asks: bool) -> Result<Updated> {
    let terminal = context.terminal;
    loop {
        let updated = secrets::with_help(context, async || context.call::<Update>(&asked).await).await?;
        if updated.switched {
            return Ok(updated);
        }
        if !asks {
            let message = format!(
                "This update of `{}` changes its tools, which needs your approval.",
                updated.plugin.name
            );
            let error = Error::new(
                ErrorCode::ApprovalNeeded,
                message,
                "Review it on a terminal or in Plugyard, or pass `--accept-changes`.",
            );
            return Err(error.with_output(&console::strip_ansi_codes(&render::tool_changes(&updated.tools))));
        }
        terminal.say(&render::tool_changes(&updated.tools));
        terminal.confirm("Switch to it, with these tools?", "`--accept-changes`")?;
        asked.accept_tools = Some(updated.tools.digest);
    }
}

/// As for an install, but that the key which was approved then counts as trusted for this plugin.
fn check_flags(arguments: &UpdateArguments, PluginReview { plan, changes, .. }: &PluginReview) -> Result<()> {
    if changes.iter().any(|change| change.needs_approval) && !arguments.accept_changes {
        // The service has more to say about that.
        return Ok(());
    }
    let (reason, flag) = if plan.signature == SignatureState::Unsigned && !arguments.accepts.allow_untrusted {
        ("is not signed", "--allow-untrusted")
    } else if plan.mode.is_unconfined(plan.enforced) && !arguments.accepts.full_access {
        ("would not be confined", "--full-access")
    } else {
        return Ok(());
    };
    Err(Error::new(
        ErrorCode::ApprovalNeeded,
        format!("That is not enough: this update of `{}` {reason}.", plan.name),
        format!("If you accept that, add `{flag}`."),
    ))
}

pub async fn roll_back(context: &Context, name: String, mut restore_data: bool) -> Result<ExitCode> {
    let terminal = context.terminal;
    let previous = context.call::<ShowPlugin>(&Named { name: name.clone() }).await?.updates.previous;
    if let Some(previous) = previous.filter(|_| !context.yes) {
        terminal.say(&render::changes(&previous.changes));
        context.confirm(&format!("Go back to version {} of `{name}`?", previous.version))?;
        restore_data = restore_data
            || (previous.has_data
                && terminal.agrees(
                    "Also put its data back as it was before the update? What came since is lost.",
                )?);
    }
    terminal.show(&context.call::<RollBack>(&Rollback { name, restore_data }).await?, render::state)
}

pub async fn approve(context: &Context, name: String, dry_run: bool) -> Result<ExitCode> {
    let terminal = context.terminal;
    let waiting = context.call::<GetToolChanges>(&Named { name: name.clone() }).await?;
    if dry_run || waiting.changes.is_empty() {
        return terminal.show(&waiting, render::tool_changes);
    }
    context.say_before_approval(&render::tool_changes(&waiting));
    context.confirm("Give your clients these tools?")?;
    let plugin = context.call::<AcceptTools>(&ApproveTools { name, digest: waiting.digest.clone() }).await?;
    terminal.show(&waiting, |_| render::state(&plugin))
}
