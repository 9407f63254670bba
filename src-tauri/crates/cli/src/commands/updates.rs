//! `update`, `rollback` and `approve`.

use std::process::ExitCode;

use plugyard_api::methods::{
    AcceptTools, CheckForUpdates, ChooseUpdates, GetToolChanges, ListPlugins, ReviewUpdate, RollBack,
    SetSchedule, ShowPlugin, Update,
};
use plugyard_api::{
    ApplyUpdate, ApproveTools, CheckUpdates, Empty, ErrorCode, Named, Result, Review, Risk, Rollback,
    Skipped, UpdateChoices, UpdateRequest, UpdateSchedule, Updated, to_json_in_english,
};
use plugyard_manifest::Code;
use serde_json::json;

use super::{Context, approval, exit_code, secrets, settings};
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
        json!({"plugins": to_json_in_english(&reviews), "skipped": to_json_in_english(&skipped)})
    } else {
        json!({"updated": to_json_in_english(&updated), "skipped": to_json_in_english(&skipped)})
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
    let mut accepts = approval::accepted_by(&arguments.accepts, arguments.accept_changes);
    while review.plugins.iter().any(|plugin| matches!(plugin.plan.code, Code::NeedsBuild { .. })) {
        show(&review);
        review = approval::build_update(context, review, settings::values(&arguments.settings.set), &accepts)
            .await?;
    }
    show(&review);
    let mut changes = settings::changes(terminal, &arguments.settings)?;
    for plugin in review.plugins.iter().filter(|_| asks) {
        if terminal.interactive {
            settings::ask_for_missing(terminal, &plugin.plan, false, &mut changes)?;
        }
        let question = format!("Update `{}`?", plugin.plan.name);
        accepts =
            approval::confirm_update(context, &review, changes.values.clone(), &accepts, &question).await?;
    }

    let asked = ApplyUpdate {
        digest: review.digest,
        settings: changes,
        accepts,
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
            let error = crate::terminal::error(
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

pub async fn roll_back(
    context: &Context,
    name: String,
    mut restore_data: bool,
    accept_changes: bool,
) -> Result<ExitCode> {
    let terminal = context.terminal;
    let previous = context.call::<ShowPlugin>(&Named { name: name.clone() }).await?.updates.previous;
    let mut accepts = Vec::from_iter(accept_changes.then_some(Risk::Changes));
    if let Some(previous) = previous {
        context.say_before_approval(&render::changes(&previous.changes));
        if !context.yes && !accept_changes {
            let shown = Vec::from_iter(
                previous.changes.iter().any(|change| change.needs_approval).then_some(Risk::Changes),
            );
            let flag = if shown.is_empty() { "`--yes`" } else { "`--accept-changes`" };
            let loss = if restore_data { ", and lose what it has saved since the update" } else { "" };
            terminal.confirm(&format!("Go back to version {} of `{name}`{loss}?", previous.version), flag)?;
            accepts = shown;
            restore_data = restore_data
                || (previous.has_data
                    && terminal.agrees(
                        "Also put its data back as it was before the update? What came since is lost.",
                    )?);
        }
    }
    terminal.show(&context.call::<RollBack>(&Rollback { name, restore_data, accepts }).await?, render::state)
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
