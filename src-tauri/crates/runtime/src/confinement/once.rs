//! Permissions that the user has given for a short while. They are never stored.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::BlockedRequest;
use plugyard_manifest::Permission;
use plugyard_state::lock;
use tokio::time::Instant;

/// How long "once" lasts. One request is often several connections, and the model may try again.
pub const ONCE_LASTS: Duration = Duration::from_secs(2 * 60);

struct AllowedOnce {
    plugin: String,
    permission: Permission,
    /// The only project in which it holds, for a permission that rests on the project.
    project: Option<PathBuf>,
    until: Instant,
}

#[derive(Default)]
pub struct TemporaryPermissions(Mutex<Vec<AllowedOnce>>);

impl TemporaryPermissions {
    pub fn allow(&self, request: &BlockedRequest, permission: Permission) {
        let project = request.project.as_ref().filter(|_| permission.is_in_project()).map(PathBuf::from);
        let (plugin, until) = (request.plugin.clone(), Instant::now() + ONCE_LASTS);
        lock(&self.0).push(AllowedOnce { plugin, permission, project, until });
    }

    /// The plugin's temporary permissions. With a `project`, only those that hold there.
    pub fn of(&self, plugin: &str, project: Option<&Path>) -> Vec<Permission> {
        let mut once = lock(&self.0);
        once.retain(|allowed| allowed.until > Instant::now());
        let holds_here = |allowed: &&AllowedOnce| {
            allowed.plugin == plugin && allowed.project.as_deref().zip(project).is_none_or(|(a, b)| a == b)
        };
        once.iter().filter(holds_here).map(|allowed| allowed.permission.clone()).collect()
    }

    pub fn forget(&self, plugin: &str) {
        lock(&self.0).retain(|allowed| allowed.plugin != plugin);
    }
}
