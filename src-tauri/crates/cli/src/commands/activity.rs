//! `activity` and `trace`.

use std::process::ExitCode;

use plugyard_api::methods::{ClearActivity, GetRetention, ListActivity, SetRetention, ShowPlugin};
use plugyard_api::{ActivityKind, ActivityQuery, Empty, Event, Named, Result, Retention};

use super::Context;
use crate::arguments::{ActivityArguments, EntryKind, OnOff};
use crate::render;

const TRACED_AT_ONCE: u32 = 1000;

pub async fn run(context: &Context, arguments: ActivityArguments) -> Result<ExitCode> {
    if arguments.clear {
        context.confirm("Delete the whole activity log?")?;
        context.call::<ClearActivity>(&Empty {}).await?;
    }
    if arguments.keep_days.is_some() || arguments.arguments.is_some() {
        let now = context.call::<GetRetention>(&Empty {}).await?;
        let next = Retention {
            keep_days: arguments.keep_days.unwrap_or(now.keep_days),
            record_arguments: arguments.arguments.map_or(now.record_arguments, OnOff::is_on),
        };
        return context.terminal.show(&context.call::<SetRetention>(&next).await?, render::retention);
    }
    let kind = arguments.kind.map(|kind| match kind {
        EntryKind::Call => ActivityKind::Call,
        EntryKind::Refusal => ActivityKind::Refusal,
        EntryKind::Approval => ActivityKind::Approval,
        EntryKind::Change => ActivityKind::Change,
    });
    let query = ActivityQuery {
        plugin: arguments.name,
        kind,
        failed: arguments.failed,
        limit: arguments.lines,
        ..ActivityQuery::default()
    };
    let retention = render::retention(&context.call::<GetRetention>(&Empty {}).await?);
    context.terminal.show(&context.call::<ListActivity>(&query).await?, |entries| {
        format!("{}\n\n{retention}", render::activity(entries))
    })
}

pub async fn trace(context: &Context, plugin: Option<String>) -> Result<ExitCode> {
    if let Some(name) = plugin.clone() {
        context.call::<ShowPlugin>(&Named { name }).await?;
    }
    let mut events = context.connector.events().await?;
    let last = context.call::<ListActivity>(&ActivityQuery { limit: 1, ..ActivityQuery::default() }).await?;
    let after = Some(last.first().map_or(0, |entry| entry.id));
    let mut query = ActivityQuery {
        plugin,
        kind: Some(ActivityKind::Call),
        after,
        limit: TRACED_AT_ONCE,
        ..ActivityQuery::default()
    };
    context.terminal.say("Waiting for calls. Press Ctrl-C to stop.");
    loop {
        let calls = context.call::<ListActivity>(&query).await?;
        calls.iter().try_for_each(|call| context.terminal.show_line(call, render::traced_call))?;
        match calls.last() {
            Some(last) => query.after = Some(last.id),
            None => while events.next().await? != Event::ActivityChanged {},
        }
    }
}
