//! The paths, and the rules about paths, that every part shares.

use std::path::{Path, PathBuf};

use plugyard_api::Home;
pub use plugyard_sandbox::real_path;

/// Where things are on this computer.
pub struct Paths {
    /// Plugyard's state folder.
    pub home: Home,
    pub user_home: PathBuf,
    /// The `plugyard` binary.
    pub program: PathBuf,
}

/// Where a source's own files go in an install folder, apart from anything that a package manager reads.
pub const FILES_FOLDER: &str = "files";

/// Where a confined plugin's own dot files last: what it sees as the home folder.
pub const OWN_HOME_FOLDER: &str = ".home";

/// Where a plugin's data holds the files that it saves beside its code, by their paths in the install folder.
pub const BESIDE_CODE_FOLDER: &str = ".beside-code";

/// The top of the git repository that `folder` is in.
pub fn checkout_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}
