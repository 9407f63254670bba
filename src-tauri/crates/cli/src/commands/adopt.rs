//! `adopt`.

use std::process::ExitCode;

use plugyard_api::methods::{Adopt, ReviewAdoption, ReviseReview};
use plugyard_api::{
    AdoptApproval, AdoptOutcome, AdoptRequest, AdoptedServer, Adoption, Approval, ClientChange, ClientEdits,
    Result, Revise, to_json_in_english,
};
use serde_json::json;

use super::{Context, accounts, approval, clients, exit_code, offers, secrets, settings};
use crate::arguments::{AdoptArguments, LoginArguments};
use crate::render;

pub async fn run(context: &Context, arguments: AdoptArguments) -> Result<ExitCode> {
    let terminal = context.terminal;
    let AdoptArguments {
        client,
        file,
        details,
        only,
        unconfined,
        allow,
        dry_run,
        offline,
        undo,
        allow_scripts,
        grant,
        settings,
        approval,
        ..
    } = arguments;
    if undo {
        return clients::change(context, ClientChange::Undo { clients: client, names: only }, dry_run).await;
    }
    let (values, expect_digest) = (settings::values(&settings.set), approval.approve.clone());
    let asked = AdoptRequest {
        clients: client,
        files: file,
        only: only.clone(),
        unconfined,
        allow_scripts,
        offline,
        values,
        expect_digest,
    };
    let review = context.call::<ReviewAdoption>(&asked).await?;
    let review = offers::grant(context, review, &grant, &asked.values).await?;
    let describe = if details { render::review } else { render::short_review };
    if dry_run {
        return terminal.show(&review, |review| {
            if review.plugins.is_empty() {
                render::adoption(&[], &ClientEdits::default(), &review.skipped, false)
            } else {
                describe(review)
            }
        });
    }

    let mut skipped = review.skipped.clone();
    let is_shown = !review.plugins.is_empty() && approval.approve.is_none();
    let mut adoption = Adoption { servers: Vec::new(), edits: ClientEdits::default() };
    if !review.plugins.is_empty() {
        let question =
            "Install these, and have your clients use them? Any that fails to start stays as it is.";
        let (approval, approved) =
            approval::obtain(context, review, describe, &approval, &settings, question).await?;
        // A build that failed has added to them.
        skipped = approved.skipped;
        let approval = AdoptApproval { approval: Approval { only, ..approval }, allow };
        adoption = secrets::with_help(context, async || context.call::<Adopt>(&approval).await).await?;
        if context.asks() {
            for server in &mut adoption.servers {
                let mut approval = approval.clone();
                while let Some(mut again) = offer_another_try(context, &mut approval, server).await? {
                    *server = again.servers.pop().unwrap_or_else(|| server.clone());
                    adoption.edits.absorb(again.edits);
                }
            }
        }
    }
    let Adoption { servers, edits } = &adoption;
    terminal.show(&json!({"servers": to_json_in_english(&servers), "edits": to_json_in_english(&edits), "skipped": to_json_in_english(&skipped)}), |_| {
        render::adoption(servers, edits, &skipped, is_shown)
    })?;
    let has_failed = servers.iter().any(|server| server.outcome == AdoptOutcome::Failed)
        || skipped.iter().chain(&edits.skipped).any(|left| left.code.is_some());
    Ok(exit_code(has_failed))
}

/// After a sign-in, with what the server was refused, or with full access.
async fn offer_another_try(
    context: &Context,
    asked: &mut AdoptApproval,
    server: &AdoptedServer,
) -> Result<Option<Adoption>> {
    let (terminal, name) = (context.terminal, server.name.clone());
    asked.approval.only = vec![name.clone()];
    if server.outcome == AdoptOutcome::NeedsSignIn
        && terminal.agrees(&format!("`{name}` needs a sign-in. Sign in now?"))?
    {
        if let Err(error) =
            accounts::sign_in(context, LoginArguments { name, ..LoginArguments::default() }).await
        {
            terminal.say(&plugyard_manifest::visible(&error.message.to_string()));
            return Ok(None);
        }
    } else if server.may_need_rights {
        terminal.say(&render::refused_start(server));
        if !server.refused.is_empty() && terminal.agrees(&format!("Allow `{name}` that, and try again?"))? {
            asked.allow.extend(server.refused.iter().cloned());
        } else if terminal.agrees(&format!("Try `{name}` with the full access that it has today?"))? {
            let revise = Revise {
                digest: asked.approval.digest.clone(),
                name,
                way: None,
                unconfined: Some(true),
                values: asked.approval.settings.values.clone(),
            };
            asked.approval.digest = context.call::<ReviseReview>(&revise).await?.digest;
            asked.allow.clear();
        } else {
            return Ok(None);
        }
    } else {
        return Ok(None);
    }
    context.call::<Adopt>(asked).await.map(Some)
}
