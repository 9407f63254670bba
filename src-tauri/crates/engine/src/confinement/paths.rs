//! Granted paths on the real disk.

use std::path::{Path, PathBuf};

use plugyard_manifest::{Grants, Permission, Plan, Values, Warning, WarningCode, newly_granted};
use plugyard_sandbox::{Access, Policy, is_protected_in};

use crate::engine::Engine;
use crate::paths::real_path;

pub const NEVER_GRANTED: &str =
    "belongs to Plugyard, your keychain or the running system, which no grant opens.";

pub fn can_grant(engine: &Engine, real_path: &Path) -> bool {
    super::base_policy(engine, &Default::default()).can_grant(real_path)
}

/// Follows the links in as much of `path` as exists.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|existing| {
        let (real, rest) = (real_path(existing).ok()?, path.strip_prefix(existing).ok()?);
        Some(real.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// Where a granted path leads. One that is recorded stays as it is, whatever it leads to now.
pub(super) fn target_of(path: &Path, grants: &Grants) -> PathBuf {
    grants.real_paths.get(path).cloned().unwrap_or_else(|| resolve(path))
}

/// Records where new grants lead.
pub fn pin_real_paths(engine: &Engine, plan: &Plan, values: &Values, grants: &mut Grants) {
    let held = plan.granted(values, grants).into_iter().chain(grants.in_projects.values().flatten().cloned());
    let paths = held.filter_map(|permission| permission.path(&engine.user_home));
    let pin = |path: PathBuf| (path.clone(), target_of(&path, grants));
    grants.real_paths = paths.map(pin).collect();
}

/// The rights in `wanted` that `held` does not give. A write inside a held one counts if it names what is protected there.
pub fn widenings(engine: &Engine, held: &[Permission], wanted: &[Permission]) -> Vec<Permission> {
    let home = resolve(&engine.user_home);
    let written = |right: &Permission| {
        right
            .path(&engine.user_home)
            .filter(|_| matches!(right, Permission::Write(_)))
            .map(|path| resolve(&path))
    };
    let folders: Vec<_> = held.iter().filter_map(written).collect();
    let is_open = |path: PathBuf| {
        folders.iter().any(|folder| path.starts_with(folder) && !is_protected_in(folder, &path, &home))
    };
    let by_spelling = newly_granted(held, wanted, &engine.user_home);
    let widens = |right: &&Permission| by_spelling.contains(right) || !written(right).is_none_or(is_open);
    wanted.iter().filter(widens).cloned().collect()
}

/// Only what exists can be mounted, so a missing path that may be written is made: a file if its name has
/// an extension, else a folder.
pub fn create_missing(policy: &Policy) {
    let writable =
        policy.grants.iter().filter(|grant| grant.access == Access::Write).map(|grant| &grant.real_path);

    let is_needed = |path: &Path| {
        let is_protected =
            path.ancestors().any(|place| plugyard_sandbox::is_protected(place, &policy.user_home));
        let is_covered = writable.clone().any(|wider| path != wider && path.starts_with(wider));
        // A permission for every project must not put an empty settings file into each.
        if policy.working_folder.as_ref().is_some_and(|project| path.starts_with(project)) {
            !is_covered && !is_protected
        } else {
            !is_covered || is_protected
        }
    };
    let is_missing = |path: &Path| path.symlink_metadata().is_err() && resolve(path) == path;
    for path in writable.clone().filter(|path| is_missing(path) && is_needed(path) && policy.can_grant(path))
    {
        // A failure shows in the log, as a grant that was left out.
        let _ = create(path, path.extension().is_none());
    }
}

pub fn create(path: &Path, is_folder: bool) -> std::io::Result<()> {
    match path.parent().filter(|_| !is_folder) {
        Some(parent) => {
            fs_err::create_dir_all(parent).and_then(|()| fs_err::File::create_new(path).map(drop))
        }
        None => fs_err::create_dir_all(path),
    }
}

/// What a path's own spelling does not show.
pub fn grant_warnings(
    engine: &Engine,
    plan: &Plan,
    permissions: &[Permission],
    grants: &Grants,
) -> Vec<Warning> {
    let warning = |permission: &Permission| {
        let path = permission.path(&engine.user_home)?;
        let real = target_of(&path, grants);
        let is_own = real.starts_with(&plan.data_folder) || real.starts_with(&plan.install_folder);
        let as_spelled = permission.path(&resolve(&engine.user_home))?;
        let message = if !can_grant(engine, &real) && !is_own {
            format!("{} {NEVER_GRANTED}", permission.target())
        } else if real != as_spelled && real != path {
            format!("{} leads through a link, so it grants {}.", permission.target(), real.display())
        } else {
            return None;
        };
        Some(Warning::new(WarningCode::PathElsewhere, message))
    };
    permissions.iter().filter_map(warning).collect()
}
