//! The user's own changes to a plugin's permissions, on top of its plan.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Permission;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grants {
    pub allowed: Vec<Permission>,
    /// Permissions of the plan that the user has taken away.
    pub revoked: Vec<Permission>,
    /// Where each granted path led when it was granted, so that a link planted later leads nowhere new.
    pub real_paths: BTreeMap<PathBuf, PathBuf>,
    /// Whether each of those was a folder when it was last seen. One that was never seen is not here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub is_folder: BTreeMap<PathBuf, bool>,
    /// The permissions that hold only while a client has one project open, by that project.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub in_projects: BTreeMap<PathBuf, Vec<Permission>>,
    /// Further folders of its install in which it may make new files, beside those of its plan.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub beside_code: BTreeSet<String>,
}

impl Grants {
    /// The same grants, without what has a meaning only on this computer.
    pub fn portable(&self) -> Self {
        Self { allowed: self.allowed.clone(), revoked: self.revoked.clone(), ..Self::default() }
    }

    pub fn allow_in(&mut self, project: PathBuf, permission: Permission) {
        let held = self.in_projects.entry(project).or_default();
        if !held.contains(&permission) {
            held.push(permission);
        }
    }

    pub fn apply(&self, mut planned: Vec<Permission>) -> Vec<Permission> {
        planned.retain(|permission| !self.revoked.contains(permission) && !self.allowed.contains(permission));
        planned.extend(self.allowed.iter().cloned());
        planned
    }

    pub fn allow(&mut self, permission: Permission) {
        self.revoked.retain(|revoked| *revoked != permission);
        if !self.allowed.contains(&permission) {
            self.allowed.push(permission);
        }
    }

    /// Takes away each held permission that lies within `unwanted`, and returns them.
    pub fn revoke(
        &mut self,
        planned: &[Permission],
        unwanted: &Permission,
        user_home: &Path,
    ) -> Vec<Permission> {
        let mut removed = self.apply(planned.to_vec());
        removed.retain(|held| held.is_revoked_by(unwanted, user_home));
        self.allowed.retain(|allowed| !removed.contains(allowed));
        self.revoked.extend(removed.iter().filter(|removed| planned.contains(removed)).cloned());
        for held in self.in_projects.values_mut() {
            removed.extend(held.extract_if(.., |held| held.is_revoked_by(unwanted, user_home)));
        }
        self.in_projects.retain(|_, held| !held.is_empty());
        removed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Permission::{Network, PrivateNetwork, Read, Write};

    #[test]
    fn revoking_takes_planned_and_allowed_permissions_of_that_kind_alone() {
        let planned = vec![Write("~/a".into()), Read("~/a/b".into()), Network("localhost:1".into())];
        let mut grants = Grants::default();
        grants.allow(PrivateNetwork("db.corp:5432".into()));
        for unwanted in
            [Write("/home/u/a".into()), Network("127.0.0.1:1".into()), Network("db.corp:5432".into())]
        {
            assert_eq!(grants.revoke(&planned, &unwanted, Path::new("/home/u")).len(), 1);
        }
        assert_eq!(grants.apply(planned.clone()), [Read("~/a/b".into())]);

        grants.allow(Write("~/a".into()));
        assert_eq!(grants.apply(planned), [Read("~/a/b".into()), Write("~/a".into())]);
    }
}
