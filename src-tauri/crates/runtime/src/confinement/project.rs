//! Which folder counts as the project that a client has open.

use std::path::{Path, PathBuf};

use plugyard_manifest::holds_credentials;
use plugyard_sandbox::Protected;
use plugyard_state::paths::real_path;

use super::Confinement;

/// Clients that open no project are started in places like these. What is below them is no project either.
const SYSTEM_FOLDERS: [&str; 12] = [
    "/bin",
    "/sbin",
    "/lib",
    "/etc",
    "/boot",
    "/snap",
    "/usr/bin",
    "/usr/lib",
    "/usr/share",
    "/System",
    "/Applications",
    "/Library",
];
/// Everybody's files are in these. A folder inside one can be a project.
const SHARED_FOLDERS: [&str; 9] =
    ["/tmp", "/var/tmp", "/private/tmp", "/usr", "/usr/local", "/var", "/opt", "/mnt", "/media"];
const SHARED_IN_HOME: [&str; 5] = [".local", ".local/share", ".local/state", ".cache", "Library"];

impl Confinement {
    /// The real path of `folder`, unless granting it would hand over more than a project.
    pub fn project_at(&self, folder: &Path) -> Option<PathBuf> {
        let (folder, home) = (real_path(folder).ok()?, real_path(&self.paths.user_home).ok()?);
        let is_temp = real_path(&std::env::temp_dir()).is_ok_and(|temp| temp == folder);
        let is_project =
            folder.is_dir() && !is_temp && can_be_project(&folder, &home, &self.protected_files());
        (is_project && self.can_grant(&folder)).then_some(folder)
    }
}

fn can_be_project(folder: &Path, home: &Path, protected: &Protected) -> bool {
    let in_windows = std::env::var_os("SYSTEMROOT").is_some_and(|windows| folder.starts_with(windows));
    !(home.starts_with(folder)
        || folder.parent().is_none()
        || in_windows
        || SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system))
        || SHARED_FOLDERS.iter().any(|shared| folder == Path::new(shared))
        || SHARED_IN_HOME.iter().any(|shared| folder == home.join(shared))
        || holds_credentials(folder, home)
        || protected.includes(folder)
        || folder.iter().any(|name| name == ".git"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_project_holds_neither_the_home_folder_nor_credentials_nor_what_others_execute() {
        let policy = plugyard_sandbox::Policy { user_home: "/home/u".into(), ..Default::default() };
        let is_project = |folder| can_be_project(Path::new(folder), &policy.user_home, &policy.protection());
        for folder in ["/home/u/code/app", "/srv/app", "/tmp/app", "/home/u/app/.claude/worktrees/fix"] {
            assert!(is_project(folder), "{folder}");
        }
        let in_home = ["", "/.ssh", "/.config", "/.claude", "/.local/bin", "/app/.git/hooks"]
            .map(|name| format!("/home/u{name}"));
        for folder in in_home.iter().map(String::as_str).chain(["/", "/home", "/tmp", "/usr/lib/client"]) {
            assert!(!is_project(folder), "{folder}");
        }
    }
}
