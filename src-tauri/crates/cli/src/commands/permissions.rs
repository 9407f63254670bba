//! `allow`, `revoke` and `blocked`.

use std::process::ExitCode;

use plugyard_api::methods::{Allow, DecideBlocked, GetAllowWarnings, ListBlocked, Revoke};
use plugyard_api::{BlockedQuery, ChangePermission, Decide, Decision, Result};
use plugyard_manifest::{Permission, visible};

use super::{Context, plugins};
use crate::arguments::{BlockedArguments, PermissionArguments, PermissionKind};
use crate::render;
use crate::terminal::usage;

fn change(arguments: PermissionArguments, private: bool) -> Result<ChangePermission> {
    let PermissionArguments { name, kind, value } = arguments;
    let permission = match (kind, private) {
        (PermissionKind::Network, false) => Permission::Network(value),
        (PermissionKind::Network, true) => Permission::PrivateNetwork(value),
        (PermissionKind::Read, false) => Permission::Read(value),
        (PermissionKind::Write, false) => Permission::Write(value),
        (PermissionKind::Listen, false) => Permission::Listen(value),
        (_, true) => return Err(usage("Only a host can be private.", "Leave out `--private`.")),
    };
    Ok(ChangePermission { name, permission })
}

pub async fn allow(context: &Context, permission: PermissionArguments, private: bool) -> Result<ExitCode> {
    let asked = change(permission, private)?;
    let warnings = context.call::<GetAllowWarnings>(&asked).await?;
    context.terminal.say_if_any(&render::warnings(&warnings));
    if !warnings.is_empty() && context.asks() {
        context.confirm("Allow it?")?;
    }
    let plugin = context.call::<Allow>(&asked).await?;
    context.terminal.show(&plugins::flattened(&plugin), |_| render::permissions(&plugin))
}

pub async fn revoke(context: &Context, permission: PermissionArguments) -> Result<ExitCode> {
    let plugin = context.call::<Revoke>(&change(permission, false)?).await?;
    context.terminal.show(&plugins::flattened(&plugin), |_| render::permissions(&plugin))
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
            context.terminal.say(&visible(&done));
        }
    }
    context.show::<ListBlocked>(&BlockedQuery { name }, |requests| render::blocked(requests)).await
}
