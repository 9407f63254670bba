//! Granted paths on the real disk.

use std::path::{Path, PathBuf};

use plugyard_manifest::{Grants, Permission, Plan, Warning, WarningCode, newly_granted};
use plugyard_sandbox::{Policy, resolve};

use super::Confinement;

pub const NEVER_GRANTED: &str =
    "belongs to Plugyard, your keychain or the running system, which no grant opens.";

impl Confinement {
    pub fn can_grant(&self, real_path: &Path) -> bool {
        Policy { hidden: self.never_granted(), ..Policy::default() }.can_grant(real_path)
    }

    pub fn real_credential_stores(&self) -> Vec<PathBuf> {
        let (user_home, credential_stores) = (self.paths.user_home.clone(), self.all_credential_stores());
        Policy { user_home, credential_stores, ..Policy::default() }.real_credential_stores()
    }

    /// Where the store really is that `real_path` is, or lies in.
    pub fn credential_store_around(&self, real_path: &Path) -> Option<PathBuf> {
        self.real_credential_stores().into_iter().rfind(|store| real_path.starts_with(store))
    }

    /// The rights in `wanted` that `held` does not give. A path inside a held one counts if it names what is protected
    /// or hidden there.
    pub fn widenings(&self, held: &[Permission], wanted: &[Permission]) -> Vec<Permission> {
        let (protected, stores) = (self.protected_files(), self.real_credential_stores());
        let real = |right: &Permission| right.path(&self.paths.user_home).map(|path| resolve(&path));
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
        let by_spelling = newly_granted(held, wanted, &self.paths.user_home);
        let widens = |right: &&Permission| {
            by_spelling.contains(right) || !real(right).is_none_or(|path| is_open(right, path))
        };
        wanted.iter().filter(widens).cloned().collect()
    }

    /// What a path's own spelling does not show.
    pub fn grant_warnings(&self, plan: &Plan, permissions: &[Permission], grants: &Grants) -> Vec<Warning> {
        let warning = |permission: &Permission| {
            let path = permission.path(&self.paths.user_home)?;
            let real = target_of(&path, grants);
            let is_own = real.starts_with(&plan.data_folder) || real.starts_with(&plan.install_folder);
            let as_spelled = permission.path(&resolve(&self.paths.user_home))?;
            let message = if !self.can_grant(&real) && !is_own {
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
}

/// Where a granted path leads. One that is recorded stays as it is, whatever it leads to now.
pub(super) fn target_of(path: &Path, grants: &Grants) -> PathBuf {
    grants.real_paths.get(path).cloned().unwrap_or_else(|| resolve(path))
}
