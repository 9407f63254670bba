//! Granted paths on the real disk.

use std::path::{Path, PathBuf};

use plugyard_manifest::{Grants, Permission, Plan, Values, Warning, WarningCode, newly_granted};
use plugyard_sandbox::Policy;
pub use plugyard_sandbox::resolve;

use super::missing;
use crate::engine::Engine;

pub const NEVER_GRANTED: &str =
    "belongs to Plugyard, your keychain or the running system, which no grant opens.";

pub fn can_grant(engine: &Engine, real_path: &Path) -> bool {
    Policy { hidden: super::never_granted(engine), ..Policy::default() }.can_grant(real_path)
}

pub fn real_credential_stores(engine: &Engine) -> Vec<PathBuf> {
    let (user_home, credential_stores) = (engine.user_home.clone(), super::all_credential_stores(engine));
    Policy { user_home, credential_stores, ..Policy::default() }.real_credential_stores()
}

/// Where the store really is that `real_path` is, or lies in.
pub fn credential_store_around(engine: &Engine, real_path: &Path) -> Option<PathBuf> {
    real_credential_stores(engine).into_iter().rfind(|store| real_path.starts_with(store))
}

/// Where a granted path leads. One that is recorded stays as it is, whatever it leads to now.
pub(super) fn target_of(path: &Path, grants: &Grants) -> PathBuf {
    grants.real_paths.get(path).cloned().unwrap_or_else(|| resolve(path))
}

/// For grants that are approved: records where new ones lead, and makes those that may be written and are missing.
pub fn pin_real_paths(engine: &Engine, plan: &Plan, values: &Values, grants: &mut Grants) {
    let held: Vec<_> = plan
        .granted(values, grants)
        .into_iter()
        .chain(grants.in_projects.values().flatten().cloned())
        .collect();
    missing::create_new(engine, plan, values, &held, grants);
    let paths = held.iter().filter_map(|permission| permission.path(&engine.user_home));
    let pin = |path: PathBuf| (path.clone(), target_of(&path, grants));
    grants.real_paths = paths.map(pin).collect();
    let kind = |real: &PathBuf| {
        let is_folder = real.metadata().ok().map(|found| found.is_dir());
        Some((real.clone(), is_folder.or(grants.is_folder.get(real).copied())?))
    };
    grants.is_folder = grants.real_paths.values().filter_map(kind).collect();
}

/// The rights in `wanted` that `held` does not give. A path inside a held one counts if it names what is protected
/// or hidden there.
pub fn widenings(engine: &Engine, held: &[Permission], wanted: &[Permission]) -> Vec<Permission> {
    let (protected, stores) = (super::protected_files(engine), real_credential_stores(engine));
    let real = |right: &Permission| right.path(&engine.user_home).map(|path| resolve(&path));
    let writes = |right: &Permission| matches!(right, Permission::Write(_));
    let is_open = |right: &Permission, path: PathBuf| {
        let store = stores.iter().rfind(|store| path.starts_with(store));
        let mut folders = held.iter().filter(|held| writes(held) || !writes(right)).filter_map(real);
        (store.is_none() && !writes(right))
            || folders.any(|folder| {
                path.starts_with(&folder)
                    && store.is_none_or(|store| folder.starts_with(store))
                    && !(writes(right) && protected.includes_in(&folder, &path))
            })
    };
    let by_spelling = newly_granted(held, wanted, &engine.user_home);
    let widens = |right: &&Permission| {
        by_spelling.contains(right) || !real(right).is_none_or(|path| is_open(right, path))
    };
    wanted.iter().filter(widens).cloned().collect()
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
