//! A confined process's temp folder. It is inside the user's, so that a client can open what a tool saves there.

use std::io;
use std::path::PathBuf;

use plugyard_state::Variables;
use plugyard_state::paths::real_path;

/// The folder is removed on drop, unless files are left in it. Those stay as long as the system keeps temporary files.
pub struct TempFolder(pub PathBuf);

impl TempFolder {
    pub fn new(environment: &Variables) -> io::Result<Self> {
        let chosen = environment.get("TMPDIR").map(PathBuf::from);
        let chosen = chosen.filter(|folder| folder.is_absolute() && folder.is_dir());
        let parent = real_path(&chosen.unwrap_or_else(std::env::temp_dir))?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self(builder.prefix("plugyard-").tempdir_in(parent)?.keep()))
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        // Mount points are empty. Nothing deeper is touched, where a process that is still ending could plant a link.
        for entry in fs_err::read_dir(&self.0).into_iter().flatten().flatten() {
            let _ = match entry.metadata() {
                Ok(found) if found.is_dir() => fs_err::remove_dir(entry.path()),
                Ok(found) if !found.is_file() || found.len() == 0 => fs_err::remove_file(entry.path()),
                _ => Ok(()),
            };
        }
        let _ = fs_err::remove_dir(&self.0);
    }
}
