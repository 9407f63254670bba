//! What can be done about a file that was refused.

use std::path::{Path, PathBuf};

use plugyard_api::{BlockedKind, BlockedRequest, Message, message};
use plugyard_manifest::{Permission, visible};
use plugyard_sandbox::{Access, Refusal, resolve};
use plugyard_state::Installed;

use super::{Sources, requests};

/// Each message says what the plugin was doing.
pub(super) enum Remedy {
    Ask(BlockedRequest, Message),
    /// No permission would help.
    Impossible(Message),
    /// The file is granted, and newer than the sandbox.
    NewSandbox(Message),
    /// The file lies in this granted path, which is no longer there.
    Gone(PathBuf),
    Unmentioned,
}

impl Sources {
    pub(super) fn remedy(&self, plugin: &Installed, mut refusal: Refusal, project: Option<&Path>) -> Remedy {
        let confinement = &self.blocked.confinement;
        let (name, home) = (plugin.name(), resolve(&confinement.paths.user_home));
        refusal.path = resolve(&refusal.path);
        refusal.protected = refusal.protected.as_deref().map(resolve);
        let Refusal { path, access, .. } = &refusal;
        let Some(shown) = path.to_str().filter(|path| self.log.mask().apply(path) == *path).map(visible)
        else {
            return Remedy::Impossible(message!(refusal_unshowable));
        };
        let action = match access {
            Access::Write => message!(refusal_changing(path = shown)),
            Access::Read => message!(refusal_reading(path = shown)),
        };
        if let Some(gone) = self.gone.iter().find(|gone| path.starts_with(gone)) {
            return if gone.exists() { Remedy::NewSandbox(action) } else { Remedy::Gone(gone.clone()) };
        }
        if path.starts_with(&plugin.plan.install_folder) {
            let Some(folder) = path.parent().filter(|_| !path.exists()) else {
                return Remedy::Impossible(action);
            };
            let request = BlockedRequest::new(name, BlockedKind::Write, folder.display().to_string());
            return Remedy::Ask(BlockedRequest { folder: true, ..request }, action);
        }
        if !confinement.can_grant(path) {
            return if *access == Access::Write { Remedy::Impossible(action) } else { Remedy::Unmentioned };
        }
        let store = confinement.credential_store_around(path);
        let request = requests::request_for(name, &refusal, store.as_deref(), project, &home);
        let needed = request.permission().and_then(|needed| needed.for_project(project));
        let held = confinement.permissions_in(plugin, self.project.as_deref());
        let is_held = |needed: Permission| match refusal.protected {
            Some(_) => held.contains(&needed),
            None => confinement.widenings(&held, &[needed]).is_empty(),
        };
        if !needed.is_some_and(is_held) {
            return Remedy::Ask(request, action);
        }
        let is_new = |place: &Path| {
            place.metadata().and_then(|found| found.created()).is_ok_and(|made| made > self.started)
        };
        if path.ancestors().any(is_new) { Remedy::NewSandbox(action) } else { Remedy::Impossible(action) }
    }
}
