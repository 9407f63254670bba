//! What would cure a refused file.

use std::path::{Path, PathBuf};

use plugyard_api::{BlockedKind, BlockedRequest};
use plugyard_manifest::{Permission, visible};
use plugyard_sandbox::{Access, Refusal, resolve};
use plugyard_state::store::Installed;

use super::{Sources, requests};

/// What can be done about a refused file. The text says what the plugin was doing.
pub(super) enum Standing {
    Askable(BlockedRequest, String),
    /// No permission would help.
    Fixed(String),
    /// It is granted, and newer than the sandbox.
    Late(String),
    /// It lies in this grant, which is no longer there.
    Gone(PathBuf),
    Unmentioned,
}

impl Sources {
    pub(super) fn standing(
        &self,
        plugin: &Installed,
        mut refusal: Refusal,
        project: Option<&Path>,
    ) -> Standing {
        let (name, home) = (plugin.name(), resolve(&self.blocked.paths.user_home));
        refusal.path = resolve(&refusal.path);
        refusal.protected = refusal.protected.as_deref().map(resolve);
        let Refusal { path, access, .. } = &refusal;
        let action = visible(&format!(
            "{} {}",
            if *access == Access::Write { "changing" } else { "reading" },
            path.display()
        ));
        if self.log.mask().apply(&action) != action || path.to_str().is_none() {
            return Standing::Fixed("using a path that cannot be shown".to_owned());
        }
        if let Some(gone) = self.gone.iter().find(|gone| path.starts_with(gone)) {
            return if gone.exists() { Standing::Late(action) } else { Standing::Gone(gone.clone()) };
        }
        if path.starts_with(&plugin.plan.install_folder) {
            let Some(folder) = path.parent().filter(|_| !path.exists()) else {
                return Standing::Fixed(action);
            };
            let request = BlockedRequest::new(name, BlockedKind::Write, folder.display().to_string());
            return Standing::Askable(BlockedRequest { folder: true, ..request }, action);
        }
        if !self.blocked.confinement.can_grant(path) {
            return if *access == Access::Write { Standing::Fixed(action) } else { Standing::Unmentioned };
        }
        let store = self.blocked.confinement.credential_store_around(path);
        let request = requests::request_for(name, &refusal, store.as_deref(), project, &home);
        let needed = request.permission().and_then(|needed| needed.for_project(project));
        let held = self.blocked.confinement.permissions_in(plugin, self.project.as_deref());
        let is_held = |needed: Permission| match refusal.protected {
            Some(_) => held.contains(&needed),
            None => self.blocked.confinement.widenings(&held, &[needed]).is_empty(),
        };
        if !needed.is_some_and(is_held) {
            return Standing::Askable(request, action);
        }
        let is_new = |place: &Path| {
            place.metadata().and_then(|found| found.created()).is_ok_and(|made| made > self.started)
        };
        if path.ancestors().any(is_new) { Standing::Late(action) } else { Standing::Fixed(action) }
    }
}

pub(super) fn gone_sentence(plugin: &str, path: &Path) -> String {
    visible(&format!(
        "`{plugin}` was allowed to use {}, which has been moved or deleted. The user can put it back, or decide in Plugyard.",
        path.display()
    ))
}
