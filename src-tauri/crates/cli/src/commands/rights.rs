//! `allow`, `revoke` and `blocked`.

use std::process::ExitCode;

use plugyard_api::methods::{Allow, DecideBlocked, GetAllowWarnings, ListBlocked, Revoke};
use plugyard_api::{BlockedQuery, ChangeRight, Decide, Decision, Error, ErrorCode, Result};
use plugyard_manifest::{Permission, Warning};

use super::{Context, plugins};
use crate::arguments::{BlockedArguments, RightArguments, RightKind};
use crate::render;

fn change(RightArguments { name, kind, value }: RightArguments, private: bool) -> Result<ChangeRight> {
    let permission = match (kind, private) {
        (RightKind::Network, false) => Permission::Network(value),
        (RightKind::Network, true) => Permission::PrivateNetwork(value),
        (RightKind::Read, false) => Permission::Read(value),
        (RightKind::Write, false) => Permission::Write(value),
        (RightKind::Listen, false) => Permission::Listen(value),
        (_, true) => {
            return Err(Error::new(
                ErrorCode::Usage,
                "Only a host can be private.",
                "Leave out `--private`.",
            ));
        }
    };
    Ok(ChangeRight { name, permission })
}

/// Prints what a review would say of a wider permission. That goes to standard error, so also beside JSON.
pub fn warn(context: &Context, warnings: &[Warning]) {
    if !warnings.is_empty() {
        context.terminal.say(&render::warnings(warnings));
    }
}

pub async fn allow(context: &Context, right: RightArguments, private: bool) -> Result<ExitCode> {
    let asked = change(right, private)?;
    let warnings = context.call::<GetAllowWarnings>(&asked).await?;
    warn(context, &warnings);
    if !warnings.is_empty() && context.asks() {
        context.confirm("Allow it?")?;
    }
    let plugin = context.call::<Allow>(&asked).await?;
    context.terminal.show(&plugins::flattened(&plugin), |_| render::rights(&plugin))
}

pub async fn revoke(context: &Context, right: RightArguments) -> Result<ExitCode> {
    let plugin = context.call::<Revoke>(&change(right, false)?).await?;
    context.terminal.show(&plugins::flattened(&plugin), |_| render::rights(&plugin))
}

pub async fn blocked(context: &Context, arguments: BlockedArguments) -> Result<ExitCode> {
    let BlockedArguments { name, once, project, always, never, forget } = arguments;
    let answers = [
        (once, Decision::Once),
        (project, Decision::Project),
        (always, Decision::Always),
        (never, Decision::Never),
        (forget, Decision::Forget),
    ];
    for (target, decision) in answers {
        if let (Some(name), Some(target)) = (name.clone(), target) {
            let done = match decision {
                Decision::Once => {
                    format!("Allowed {target} for two minutes. `plugyard revoke` ends that sooner.")
                }
                Decision::Project => format!("Allowed {target} in the project where `{name}` asked for it."),
                Decision::Always => format!("Allowed {target} from now on."),
                Decision::Never => format!("Plugyard keeps refusing {target}, and does not ask again."),
                Decision::Forget => format!("Plugyard asks about {target} again at the next attempt."),
            };
            context.call::<DecideBlocked>(&Decide { name, target, kind: None, decision }).await?;
            context.terminal.say(&plugyard_manifest::visible(&done));
        }
    }
    context.terminal.show(&context.call::<ListBlocked>(&BlockedQuery { name }).await?, |requests| {
        render::blocked(requests)
    })
}
