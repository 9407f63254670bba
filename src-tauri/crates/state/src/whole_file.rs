//! Writes a file so that a reader sees the old content or the new, never a part.

use std::io::{self, Write};
use std::path::Path;

use plugyard_api::Result;
use tempfile::{Builder, NamedTempFile};

/// Anyone may read it.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    let file = stage(path, content)?;
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    Ok(file.persist(path).map(drop).map_err(io::Error::from)?)
}

/// Only its owner may read it.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    Ok(stage(path, content)?.persist(path).map(drop).map_err(io::Error::from)?)
}

/// A private file beside `path` that holds `content` on disk, for the caller to rename.
pub fn stage(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = Builder::new().prefix(".plugyard-").tempfile_in(folder)?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file)
}
