//! `allow`, `revoke`, and decisions on blocked hosts. None needs a new install.

use std::path::{Component, Path, PathBuf};

use plugyard_api::{ActivityKind, BlockedHost, Decide, Decision, Error, ErrorCode, Event, Result};
use plugyard_manifest::{Mode, Permission, newly_granted};

use super::restart_if_running;
use crate::audit;
use crate::confinement::{NEVER_GRANTED, can_grant, pin_real_paths, widenings};
use crate::engine::{Engine, Request};
use crate::paths::real_path;
use crate::store::Installed;

pub async fn allow(engine: &Engine, request: &Request, name: &str, permission: Permission) -> Result<()> {
    let _turn = engine.lock_plugin(name).await;
    let mut plugin = confined_plugin(engine, name)?;
    let mut permission = absolute(engine, request, permission)?;
    if let Some(path) = permission.path(&engine.user_home) {
        let real = existing(&path)?;
        if !can_grant(engine, &real) {
            return Err(invalid(format!("{} {NEVER_GRANTED}", real.display()), "Choose another folder."));
        }
        // The user sees, and the plugin gets, where it leads now.
        permission = permission.with_target(real.to_string_lossy().into_owned());
        plugin.grants.real_paths.insert(path, real);
    }
    plugin.grants.allow(permission.clone());
    save(engine, plugin, ActivityKind::Approval, &format!("Allowed: {permission}."), &permission).await?;

    let granted = [permission];
    for blocked in engine.store.blocked_hosts(Some(name))? {
        if newly_granted(&granted, &[needed_for(&blocked)], &engine.user_home).is_empty() {
            engine.store.forget_blocked(name, Some(&blocked.host))?;
        }
    }
    announce_decision(engine);
    Ok(())
}

pub async fn revoke(engine: &Engine, request: &Request, name: &str, permission: Permission) -> Result<()> {
    let _turn = engine.lock_plugin(name).await;
    let mut plugin = confined_plugin(engine, name)?;
    let permission = absolute(engine, request, permission)?;
    let real = permission.path(&engine.user_home).and_then(|path| real_path(&path).ok());
    let real = real.map(|path| permission.with_target(path.to_string_lossy().into_owned()));
    let planned = plugin.plan.permissions(&plugin.values);
    let spellings = [permission.clone()].into_iter().chain(real);
    let removed: Vec<_> =
        spellings.flat_map(|unwanted| plugin.grants.revoke(&planned, &unwanted, &engine.user_home)).collect();

    let covers = |held: &Permission| {
        widenings(engine, std::slice::from_ref(held), std::slice::from_ref(&permission)).is_empty()
    };
    if let Some(wider) = plugin.granted().into_iter().find(covers) {
        let message = format!("`{name}` would keep that through a wider right: {wider}.");
        return Err(invalid(message, "Revoke the wider right, then allow what it should keep."));
    }
    if removed.is_empty() && !engine.blocked.allowed_once(name).iter().any(covers) {
        return Err(invalid(
            format!("`{name}` has no such right."),
            format!("See its rights with `plugyard show {name}`."),
        ));
    }
    save(engine, plugin, ActivityKind::Change, &format!("Revoked: {permission}."), &permission).await?;
    engine.blocked.revoked(name);
    Ok(())
}

pub async fn decide(
    engine: &Engine,
    request: &Request,
    Decide { name, host, decision }: Decide,
) -> Result<()> {
    let is_meant = |blocked: &BlockedHost| {
        let (typed, recorded) =
            ([Permission::Network(host.clone())], [Permission::Network(blocked.host.clone())]);
        [(&typed, &recorded), (&recorded, &typed)]
            .iter()
            .all(|(a, b)| newly_granted(*a, *b, &engine.user_home).is_empty())
    };
    let Some(blocked) = engine.store.blocked_hosts(Some(&name))?.into_iter().find(is_meant) else {
        return Err(invalid(
            format!("`{name}` has not been blocked from {host}."),
            "See the list with `plugyard blocked`.",
        ));
    };
    let permission = needed_for(&blocked);
    if matches!(decision, Decision::Once | Decision::Always) {
        // Also for `always`: a trial start that waits for this host holds the lock that saving it needs.
        engine.blocked.allow_once(&name, permission.clone());
        audit::record(engine, ActivityKind::Approval, &name, &format!("Allowed for now: {permission}."));
    }
    match decision {
        Decision::Never => engine.store.block_for_good(&name, &blocked.host)?,
        _ => engine.store.forget_blocked(&name, Some(&blocked.host))?,
    }
    announce_decision(engine);
    if decision == Decision::Always { allow(engine, request, &name, permission).await } else { Ok(()) }
}

fn needed_for(blocked: &BlockedHost) -> Permission {
    if blocked.private {
        Permission::PrivateNetwork(blocked.host.clone())
    } else {
        Permission::Network(blocked.host.clone())
    }
}

fn announce_decision(engine: &Engine) {
    engine.blocked.decided();
    engine.announce(Event::BlockedChanged);
    engine.announce(Event::PluginsChanged);
}

fn confined_plugin(engine: &Engine, name: &str) -> Result<Installed> {
    let plugin = engine.store.plugin(name)?;
    if plugin.plan.mode != Mode::Confined {
        let message = format!("`{name}` does not run in Plugyard's sandbox, so it has no rights to change.");
        return Err(Error::new(ErrorCode::Unsupported, message, "To keep it from running, switch it off."));
    }
    Ok(Installed::clone(&plugin))
}

fn absolute(engine: &Engine, request: &Request, mut permission: Permission) -> Result<Permission> {
    if matches!(permission, Permission::Read(_) | Permission::Write(_)) {
        if permission.target().is_empty() {
            return Err(invalid("The path is empty.".to_owned(), "Give a file or a folder."));
        }
        let path = request.absolute_path(permission.target(), &engine.user_home);
        let climbs = path.components().any(|part| part == Component::ParentDir);
        let path = if climbs { existing(&path)? } else { path.components().collect() };
        permission = permission.with_target(path.to_string_lossy().into_owned());
    }
    permission.check().map_err(|cause| invalid(format!("{cause}."), "Correct it and try again."))?;
    Ok(permission)
}

fn existing(path: &Path) -> Result<PathBuf> {
    real_path(path).map_err(|_| invalid(format!("{} does not exist.", path.display()), "Create it first."))
}

/// Hosts are judged at each connection. Folders are mounted at the start, so those need a new process.
async fn save(
    engine: &Engine,
    mut plugin: Installed,
    kind: ActivityKind,
    note: &str,
    changed: &Permission,
) -> Result<()> {
    pin_real_paths(engine, &plugin.plan, &plugin.values, &mut plugin.grants);
    let plugin = engine.store.save_plugin(plugin)?;
    audit::record(engine, kind, plugin.name(), note);
    engine.announce(Event::PluginsChanged);
    if changed.path(&engine.user_home).is_some() {
        restart_if_running(engine, &plugin).await;
    }
    Ok(())
}

fn invalid(message: String, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidPermission, message, hint)
}
