//! Granted paths that are not on the disk. Only what exists can be mounted.
//!
//! A writable path is made once, when it is granted. If it goes later, an empty one in its place would hide
//! that from the plugin and the user, so the user is asked.

use std::path::{Path, PathBuf};

use plugyard_api::{BlockedKind, BlockedRequest};
use plugyard_manifest::{Grants, Mode, Permission, Plan, SettingType, Values};
use plugyard_sandbox::{Access, Grant, Policy, Protected, resolve};
use plugyard_state::Installed;

use super::Confinement;
use super::paths::target_of;

impl Confinement {
    /// Makes each write grant in `held` that `grants` has not recorded yet.
    fn create_new_grants(&self, plan: &Plan, values: &Values, held: &[Permission], grants: &Grants) {
        let written =
            held.iter().filter(|held| plan.mode == Mode::Confined && matches!(held, Permission::Write(_)));
        let written = written.filter_map(|permission| permission.path(&self.paths.user_home));
        let real: Vec<_> = written.map(|path| target_of(&path, grants)).collect();
        for path in real.iter().filter(|path| !is_recorded(path, grants)) {
            if is_missing(path)
                && self.can_grant(path)
                && (!is_covered(path, &real) || is_protected(path, &self.protected_files()))
            {
                // After a failure, the user is asked as for one that is gone.
                let _ = create(path, self.is_meant_as_folder(plan, values, path));
            }
        }
    }

    /// Each granted path that is gone, and that the plugin cannot make again. A writable one has a question.
    pub(crate) fn gone_grants(
        &self,
        plugin: &Installed,
        policy: &Policy,
    ) -> Vec<(PathBuf, Option<BlockedRequest>)> {
        let (Installed { plan, values, grants, .. }, written) = (plugin, written(policy));
        let gone_project = policy.working_folder.as_ref().filter(|project| is_missing(project));
        let in_gone_project = |path: &Path| gone_project.is_some_and(|project| path.starts_with(project));
        let gone = policy.grants.iter().filter(|grant| {
            let path = &grant.real_path;
            let was_there = is_recorded(path, grants)
                && (grant.access == Access::Write || grants.is_folder.contains_key(path));
            is_missing(path)
                && (was_there || in_gone_project(path))
                && policy.can_grant(path)
                && (!is_covered(path, &written) || is_protected(path, &policy.protection()))
        });
        let request = |path: &PathBuf| {
            let folder = grants.is_folder.get(path).copied();
            BlockedRequest {
                folder: folder.unwrap_or_else(|| self.is_meant_as_folder(plan, values, path)),
                ..BlockedRequest::new(plugin.name(), BlockedKind::Write, path.display().to_string())
            }
        };
        // An empty folder is no stand-in for a project.
        let is_asked = |grant: &Grant| grant.access == Access::Write && !in_gone_project(&grant.real_path);
        gone.map(|grant| (grant.real_path.clone(), is_asked(grant).then(|| request(&grant.real_path))))
            .collect()
    }

    /// The type of the setting that names the path decides. Without one, a name with an extension means a file.
    fn is_meant_as_folder(&self, plan: &Plan, values: &Values, real_path: &Path) -> bool {
        let leads_there = |value: &String| {
            let path = Permission::Write(value.clone()).path(&self.paths.user_home);
            path.is_some_and(|path| resolve(&path) == real_path)
        };
        let mut settings = plan.manifest.config.iter();
        let setting = settings
            .find(|setting| values.get(&setting.name).unwrap_or(&setting.default).iter().any(leads_there));
        match setting.map(|setting| &setting.kind) {
            Some(SettingType::Directory) => true,
            Some(SettingType::File) => false,
            _ => real_path.extension().is_none(),
        }
    }

    /// For grants that are approved: records where new ones lead, and makes those that may be written and are missing.
    pub fn pin_real_paths(&self, plan: &Plan, values: &Values, grants: &mut Grants) {
        let mut held = plan.granted(values, grants);
        held.extend(grants.in_projects.values().flatten().cloned());
        self.create_new_grants(plan, values, &held, grants);
        let paths = held.iter().filter_map(|permission| permission.path(&self.paths.user_home));
        let pin = |path: PathBuf| (path.clone(), target_of(&path, grants));
        grants.real_paths = paths.map(pin).collect();
        let kind = |real: &PathBuf| {
            let is_folder = real.metadata().ok().map(|found| found.is_dir());
            Some((real.clone(), is_folder.or(grants.is_folder.get(real).copied())?))
        };
        grants.is_folder = grants.real_paths.values().filter_map(kind).collect();
    }
}

/// Makes the writable paths that the project lacks, but no protected one, or every project would get an
/// empty settings file.
pub fn create_in_project(policy: &Policy, grants: &Grants) {
    let Some(project) = policy.working_folder.as_ref().filter(|project| project.exists()) else { return };
    let written = written(policy);
    for path in written.iter().filter(|path| path.starts_with(project) && !is_recorded(path, grants)) {
        if is_missing(path)
            && policy.can_grant(path)
            && !is_covered(path, &written)
            && !is_protected(path, &policy.protection())
        {
            // A failure shows in the log, as a grant that was left out.
            let _ = create(path, path.extension().is_none());
        }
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

fn written(policy: &Policy) -> Vec<PathBuf> {
    let grants = policy.grants.iter().filter(|grant| grant.access == Access::Write);
    grants.map(|grant| grant.real_path.clone()).collect()
}

fn is_recorded(real_path: &Path, grants: &Grants) -> bool {
    grants.real_paths.values().any(|known| known == real_path)
}

/// A path with a link in it does not count as missing, so that nothing is made through a link.
fn is_missing(path: &Path) -> bool {
    path.symlink_metadata().is_err() && resolve(path) == path
}

fn is_covered(path: &Path, written: &[PathBuf]) -> bool {
    written.iter().any(|wider| path != wider && path.starts_with(wider))
}

fn is_protected(path: &Path, protected: &Protected) -> bool {
    path.ancestors().any(|place| protected.includes(place))
}
