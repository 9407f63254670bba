//! `review`, `install` and `apply`, and `export`, whose file they take.

use std::io::Read;
use std::process::ExitCode;

use plugyard_api::methods::{ExportSetup, GetClientEntry, Install, ListClients, OpenReview};
use plugyard_api::{Approval, Empty, ErrorCode, ExportRequest, Result, ReviewRequest};
use plugyard_manifest::{Values, decode};

use super::{Context, approval, offers, secrets, settings};
use crate::arguments::{InstallArguments, SourceArguments};
use crate::render;

const MAX_PIPED_BYTES: u64 = 4 * 1024 * 1024;

fn request(source: &SourceArguments, values: Values) -> Result<ReviewRequest> {
    Ok(ReviewRequest {
        source: if source.source == "-" { piped_text()? } else { source.source.clone() },
        name: source.name.clone(),
        only: source.only.clone(),
        link: source.link,
        allow_scripts: source.allow_scripts,
        way: source.way.clone(),
        unconfined: source.unconfined.clone(),
        values,
        ..ReviewRequest::default()
    })
}

fn piped_text() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_PIPED_BYTES + 1).read_to_end(&mut bytes)?;
    let text =
        decode(&bytes).ok().filter(|text| bytes.len() as u64 <= MAX_PIPED_BYTES && !text.trim().is_empty());
    text.ok_or_else(|| {
        crate::terminal::error(
            ErrorCode::Usage,
            "Standard input holds no text of up to 4 MiB.",
            "Pipe in a snippet, or give its file by name.",
        )
    })
}

pub async fn review(
    context: &Context,
    source: SourceArguments,
    offline: bool,
    set: Vec<(String, String)>,
) -> Result<ExitCode> {
    let request = ReviewRequest { offline, ..request(&source, settings::values(&set))? };
    let review = context.call::<OpenReview>(&request).await?;
    context
        .terminal
        .show(&offers::grant(context, review, &source.grant, &request.values).await?, render::review)
}

pub async fn install(context: &Context, arguments: InstallArguments) -> Result<ExitCode> {
    let InstallArguments { source, settings, approval, auto_start } = arguments;
    let request = ReviewRequest {
        expect_digest: approval.approve.clone(),
        ..request(&source, settings::values(&settings.set))?
    };
    let review = context.call::<OpenReview>(&request).await?;
    let review = offers::grant(context, review, &source.grant, &request.values).await?;
    let question = if review.plugins.len() == 1 { "Install it?" } else { "Install them?" };
    // The review is printed unless it was seen before, or only JSON is wanted.
    let unseen =
        if approval.approve.is_some() || context.terminal.json { review.skipped.clone() } else { Vec::new() };
    let approval = Approval {
        auto_start: auto_start.then_some(true),
        only: source.only,
        ..approval::obtain(context, review, render::review, &approval, &settings, question).await?.0
    };
    render::skipped(&unseen).iter().for_each(|line| context.terminal.say(line));
    let installed = secrets::with_help(context, async || context.call::<Install>(&approval).await).await?;
    if context.terminal.json {
        return context.terminal.show(&installed, |_| String::new());
    }
    let (entry, clients) =
        (context.call::<GetClientEntry>(&Empty {}).await?, context.call::<ListClients>(&Empty {}).await?);
    context.terminal.show(&installed, |installed| render::installed(installed, &entry, &clients))
}

pub async fn export(context: &Context, file: Option<String>) -> Result<ExitCode> {
    let terminal = context.terminal;
    let export =
        context.call::<ExportSetup>(&ExportRequest { file: file.clone(), overwrite: context.yes }).await?;
    render::skipped(&export.skipped).iter().for_each(|line| terminal.say(line));
    match file {
        Some(file) => terminal.show(&export, |export| render::exported(export, &file)),
        None => terminal.print(&crate::terminal::inert_json(&export.text)).map(|()| ExitCode::SUCCESS),
    }
}
