//! Grants and revokes an installed plugin's permissions.

use std::path::{Component, Path, PathBuf};

use plugyard_api::{ActivityKind, Event, Message, Result, failure, message};
use plugyard_install::gate;
use plugyard_manifest::{Grants, Mode, Permission, Warning};
use plugyard_state::paths::real_path;
use plugyard_state::{Installed, Request};

use super::switch::{Kind, change_installed, switch};
use crate::engine::Engine;

pub async fn allow(engine: &Engine, request: &Request, name: &str, permission: Permission) -> Result<()> {
    let work = async {
        let mut plugin = confined_plugin(engine, name)?;
        let permission = add_grant(engine, request, &mut plugin.grants, permission)?;
        let log = || engine.audit.record_allowed(name, &permission);
        switch(engine, request, plugin, Kind::Grant, log).await?;
        forget_answered(engine, name, permission)
    };
    change_installed(engine, request, name, work).await
}

/// What a review would say of `permission`, for the user to see before [`allow`].
pub fn allow_warnings(
    engine: &Engine,
    request: &Request,
    name: &str,
    permission: Permission,
) -> Result<Vec<Warning>> {
    let mut plugin = confined_plugin(engine, name)?;
    let permission = add_grant(engine, request, &mut plugin.grants, permission)?;
    Ok(gate::warnings(&engine.confinement, &plugin, plugin.side(), &[permission]))
}

/// Drops the refused requests that `permission` answers.
fn forget_answered(engine: &Engine, name: &str, permission: Permission) -> Result<()> {
    let granted = [permission];
    for blocked in engine.store.blocked(Some(name))? {
        let Some(needed) = blocked.permission().map(|needed| [needed]) else { continue };
        // A protected path is opened only by a permission that names it.
        let is_answered = if blocked.protected {
            granted == needed
        } else {
            engine.confinement.widenings(&granted, &needed).is_empty()
        };
        if is_answered {
            engine.store.forget_blocked(&blocked)?;
        }
    }
    announce_decision(engine);
    Ok(())
}

/// Checks a permission as the user gave it, and returns it as it is granted.
pub(super) fn add_grant(
    engine: &Engine,
    request: &Request,
    grants: &mut Grants,
    permission: Permission,
) -> Result<Permission> {
    let mut permission = absolute(request, permission)?;
    if let Some(path) = permission.path(&engine.paths.user_home) {
        let real = existing(&path)?;
        if !engine.confinement.can_grant(&real) {
            let path = real;
            return Err(failure!(InvalidPermission, sandbox_never_granted(path), next_grant_other_folder));
        }
        // The user sees, and the plugin gets, the place that the path leads to now.
        permission = permission.with_target(real.to_string_lossy().into_owned());
        grants.real_paths.insert(path, real);
    }
    grants.allow(permission.clone());
    Ok(permission)
}

/// For a widening that the user has approved, which `note` names.
pub(super) async fn change_grants(
    engine: &Engine,
    request: &Request,
    name: &str,
    note: Message,
    change: impl FnOnce(&mut Grants),
) -> Result<()> {
    let work = async {
        let mut plugin = confined_plugin(engine, name)?;
        change(&mut plugin.grants);
        let log = || engine.audit.record(ActivityKind::Approval, name, note);
        switch(engine, request, plugin, Kind::Grant, log).await.map(drop)
    };
    change_installed(engine, request, name, work).await
}

pub async fn revoke(engine: &Engine, request: &Request, name: &str, permission: Permission) -> Result<()> {
    change_installed(engine, request, name, revoke_in_turn(engine, request, name, permission)).await
}

async fn revoke_in_turn(
    engine: &Engine,
    request: &Request,
    name: &str,
    permission: Permission,
) -> Result<()> {
    let mut plugin = confined_plugin(engine, name)?;
    let permission = absolute(request, permission)?;
    let real = permission.path(&engine.paths.user_home).and_then(|path| real_path(&path).ok());
    let real = real.map(|path| permission.with_target(path.to_string_lossy().into_owned()));
    let planned = plugin.plan.permissions(&plugin.values);
    let spellings = [permission.clone()].into_iter().chain(real);
    let removed: Vec<_> = spellings
        .flat_map(|unwanted| plugin.grants.revoke(&planned, &unwanted, &engine.paths.user_home))
        .collect();

    let covers = |held: &Permission| {
        engine.confinement.widenings(std::slice::from_ref(held), std::slice::from_ref(&permission)).is_empty()
    };
    if let Some(wider) = plugin.granted().into_iter().find(covers) {
        return Err(failure!(InvalidPermission, grant_kept_by_wider(name, wider), next_grant_revoke_wider));
    }
    if removed.is_empty() && !engine.confinement.temporary.of(name, None).iter().any(covers) {
        return Err(failure!(InvalidPermission, grant_not_held(name), next_see_permissions(plugin = name)));
    }
    // A host is checked at each connection. Every other permission is fixed when a process starts.
    let ends_processes = !matches!(permission, Permission::Network(_) | Permission::PrivateNetwork(_));
    let log = || engine.audit.record(ActivityKind::Change, name, message!(grant_revoked(permission)));
    switch(engine, request, plugin, Kind::Revocation { ends_processes }, log).await.map(drop)
}

pub(super) fn announce_decision(engine: &Engine) {
    engine.blocked.decided();
    engine.events.announce(Event::BlockedChanged);
    engine.events.announce(Event::PluginsChanged);
}

fn confined_plugin(engine: &Engine, name: &str) -> Result<Installed> {
    let plugin = engine.store.plugin(name)?;
    if plugin.plan.mode != Mode::Confined {
        return Err(failure!(Unsupported, grant_not_confined(name), next_grant_switch_off));
    }
    Ok(Installed::clone(&plugin))
}

fn absolute(request: &Request, mut permission: Permission) -> Result<Permission> {
    if matches!(permission, Permission::Read(_) | Permission::Write(_)) && !permission.is_in_project() {
        if permission.target().is_empty() {
            return Err(failure!(InvalidPermission, grant_path_empty, next_grant_give_path));
        }
        let path = request.absolute_path(permission.target());
        let climbs = path.components().any(|part| part == Component::ParentDir);
        let path = if climbs { existing(&path)? } else { path.components().collect() };
        permission = permission.with_target(path.to_string_lossy().into_owned());
    }
    permission.check().map_err(|cause| failure!(InvalidPermission, sentence(cause), next_grant_correct))?;
    Ok(permission)
}

fn existing(path: &Path) -> Result<PathBuf> {
    real_path(path).map_err(|_| failure!(InvalidPermission, grant_path_missing(path), next_grant_create_path))
}
