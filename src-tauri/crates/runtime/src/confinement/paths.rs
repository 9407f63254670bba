//! Granted paths on the real disk.

use std::path::{Path, PathBuf};

use plugyard_api::message;
use plugyard_manifest::{Grants, Permission, Plan, Warning, WarningCode, newly_granted};
use plugyard_sandbox::{Policy, resolve};

use super::Confinement;

impl Confinement {
    pub fn can_grant(&self, real_path: &Path) -> bool {
        Policy { hidden: self.never_granted(), ..Policy::default() }.can_grant(real_path)
    }

    pub(crate) fn real_credential_stores(&self) -> Vec<PathBuf> {
        let (user_home, credential_stores) = (self.paths.user_home.clone(), self.all_credential_stores());
        Policy { user_home, credential_stores, ..Policy::default() }.real_credential_stores()
    }

    /// The real path of the credential store that `real_path` is, or lies in.
    pub(crate) fn credential_store_around(&self, real_path: &Path) -> Option<PathBuf> {
        self.real_credential_stores().into_iter().rfind(|store| real_path.starts_with(store))
    }

    /// The permissions in `wanted` that `held` does not give. A path inside a held one counts if it names what is
    /// protected or hidden there.
    pub fn widenings(&self, held: &[Permission], wanted: &[Permission]) -> Vec<Permission> {
        let (protected, stores) = (self.protected_files(), self.real_credential_stores());
        let real = |one: &Permission| one.path(&self.paths.user_home).map(|path| resolve(&path));
        let writes = |permission: &Permission| matches!(permission, Permission::Write(_));
        let is_open = |asked: &Permission, path: PathBuf| {
            let store = stores.iter().rfind(|store| path.starts_with(store));
            let mut folders = held.iter().filter(|held| writes(held) || !writes(asked)).filter_map(real);
            (store.is_none() && !writes(asked))
                || folders.any(|folder| {
                    path.starts_with(&folder)
                        && store.is_none_or(|store| folder.starts_with(store))
                        && !(writes(asked) && protected.includes_in(&folder, &path))
                })
        };
        let by_spelling = newly_granted(held, wanted, &self.paths.user_home);
        let widens = |asked: &&Permission| {
            by_spelling.contains(asked) || !real(asked).is_none_or(|path| is_open(asked, path))
        };
        wanted.iter().filter(widens).cloned().collect()
    }

    /// Warns of what the spelling of a granted path does not show.
    pub fn grant_warnings(&self, plan: &Plan, permissions: &[Permission], grants: &Grants) -> Vec<Warning> {
        let warning = |permission: &Permission| {
            let path = permission.path(&self.paths.user_home)?;
            let real = target_of(&path, grants);
            let is_own = real.starts_with(&plan.data_folder) || real.starts_with(&plan.install_folder);
            let as_spelled = permission.path(&resolve(&self.paths.user_home))?;
            let message = if !self.can_grant(&real) && !is_own {
                message!(sandbox_never_granted(path = permission.target()))
            } else if real != as_spelled && real != path {
                message!(sandbox_through_link(path = permission.target(), real))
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

#[cfg(all(test, unix))]
mod tests {
    use Permission::{Network, Read, Write};
    use plugyard_api::Home;
    use plugyard_state::Paths;
    use plugyard_state::State;

    use super::*;

    #[tokio::test]
    async fn a_path_inside_a_held_one_widens_it_only_if_it_opens_more() {
        let folder = tempfile::tempdir().unwrap();
        let user_home = resolve(&folder.path().join("home"));
        for name in ["app/.git/objects", "app/tools/hooks", "other", ".ssh"] {
            fs_err::create_dir_all(user_home.join(name)).unwrap();
        }
        fs_err::write(user_home.join("app/.git/config"), "[core]\nhooksPath = tools/hooks\n").unwrap();
        for (link, target) in [("app/link", "other"), ("app/keys", ".ssh")] {
            std::os::unix::fs::symlink(user_home.join(target), user_home.join(link)).unwrap();
        }
        let home = Home::open(Some(folder.path().join("state"))).unwrap();
        let state = State::at(Paths { home, user_home, program: "/usr/bin/true".into() }).unwrap();
        let (read, write) = (|path: &str| Read(path.into()), |path: &str| Write(path.into()));
        let cases = [
            (write("~/app"), write("~/app"), false),
            (write("~/app"), write("~/app/docs"), false),
            (write("~/app"), read("~/app/.git/hooks"), false),
            (read("~/app"), write("~/app/docs"), true),
            (write("~/app"), read("~/other"), true),
            (write("~/app"), Network("example.com".into()), true),
            (write("~/app"), write("~/app/.git/hooks"), true),
            (write("~/app"), write("~/app/.envrc"), true),
            (write("~/app"), write("~/app/tools/hooks"), true),
            // A folder around the hooks could be replaced, hooks and all.
            (write("~/app"), write("~/app/tools"), true),
            (write("~/app"), write("~/app/link"), true),
            (read("~"), read("~/other"), false),
            (read("~"), read("~/.ssh/id"), true),
            (read("~"), read("~/app/keys"), true),
            (read("~/.ssh"), read("~/.ssh/id"), false),
        ];
        for (held, wanted, widens) in cases {
            let case = format!("{held:?} and {wanted:?}");
            assert_eq!(
                Confinement::new(&state).widenings(&[held], &[wanted]).len(),
                usize::from(widens),
                "{case}"
            );
        }
    }
}
