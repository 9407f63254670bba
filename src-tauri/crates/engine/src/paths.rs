//! Rules about paths that every part shares.

use std::io;
use std::path::{Path, PathBuf};

/// Where a source's own files go in an install folder, apart from anything that a package manager reads.
pub const FILES_FOLDER: &str = "files";

/// Where a confined plugin's own dot files last: what it sees as the home folder.
pub const OWN_HOME_FOLDER: &str = ".home";

/// Where a plugin's data holds the files that it saves beside its code, by their paths in the install folder.
pub const BESIDE_CODE_FOLDER: &str = ".beside-code";

/// Follows links. Not on Windows, where the result would start with `\\?\`, which runtimes mishandle.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    if cfg!(windows) { std::path::absolute(path) } else { fs_err::canonicalize(path) }
}
