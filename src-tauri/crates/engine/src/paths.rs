//! Rules about paths that every part shares.

pub use plugyard_sandbox::real_path;

/// Where a source's own files go in an install folder, apart from anything that a package manager reads.
pub const FILES_FOLDER: &str = "files";

/// Where a confined plugin's own dot files last: what it sees as the home folder.
pub const OWN_HOME_FOLDER: &str = ".home";

/// Where a plugin's data holds the files that it saves beside its code, by their paths in the install folder.
pub const BESIDE_CODE_FOLDER: &str = ".beside-code";
