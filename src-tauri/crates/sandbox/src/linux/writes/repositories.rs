//! Lets a program make a repository, as long as its configuration has git run nothing.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use rustix::fs::{AtFlags, FileType, Mode, OFlags};

use super::places::{Place, by_descriptor};

use crate::protected::git;

const CONFIG: &str = "config";
const NEW_CONFIG: &str = "config.plugyard";

/// The git folders whose first configuration this sandbox's program wrote. Any other's is the user's.
#[derive(Default)]
pub(super) struct OwnRepositories(BTreeSet<Identity>);

/// A folder's device, inode and time of birth. The inode alone is given to the next folder once this one is deleted.
type Identity = (u64, u64, Option<SystemTime>);

fn identity(folder: &OwnedFd) -> io::Result<Identity> {
    let found = by_descriptor(folder).metadata()?;
    Ok((found.dev(), found.ino(), found.created().ok()))
}

impl OwnRepositories {
    /// Whether this program made the repository. That ends once the user adds a setting that the program could not have.
    pub fn owns(&self, config: &Place) -> bool {
        identity(&config.folder).is_ok_and(|folder| self.0.contains(&folder))
            && !config.is_mount_point
            && Checked::read(&by_descriptor(&config.folder).join(CONFIG)).is_some()
    }

    /// Does the rename by which git saves a configuration. `None` if it is not allowed.
    pub fn save(&mut self, from: &Place, config: &Place) -> Option<io::Result<()>> {
        let is_plain = from.kind == Some(FileType::RegularFile) && !from.has_slash() && !config.has_slash();
        if !is_plain || (config.kind.is_some() && !self.owns(config)) {
            return None;
        }
        let checked = Checked::read(&by_descriptor(&from.folder).join(&from.name))?;
        let saved = self.write(&config.folder, &checked);
        Some(saved.and_then(|()| Ok(rustix::fs::unlinkat(&from.folder, &from.name, AtFlags::empty())?)))
    }

    /// Whether `folder` may become a bare repository, with what it holds now.
    pub fn admit(&mut self, folder: &OwnedFd) -> bool {
        let path = by_descriptor(folder);
        let config = path.join(CONFIG);
        git::has_only_config(&path)
            && (!config.exists()
                || Checked::read(&config).is_some_and(|checked| self.write(folder, &checked).is_ok()))
    }

    /// Writes a new file, since the program may still have the one open that was checked.
    fn write(&mut self, folder: &OwnedFd, Checked { text, mode }: &Checked) -> io::Result<()> {
        let _ = rustix::fs::unlinkat(folder, NEW_CONFIG, AtFlags::empty());
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::openat(folder, NEW_CONFIG, flags, *mode)?);
        let _ = rustix::fs::fchmod(&file, *mode);
        file.write_all(text.as_bytes())?;
        rustix::fs::renameat(folder, NEW_CONFIG, folder, CONFIG)?;
        self.0.insert(identity(folder)?);
        Ok(())
    }
}

/// A configuration that has only harmless settings.
struct Checked {
    text: String,
    mode: Mode,
}

impl Checked {
    fn read(file: &Path) -> Option<Self> {
        let found = file.symlink_metadata().ok().filter(|found| found.is_file())?;
        let text = git::read_config(file).filter(|text| git::is_harmless(text))?;
        Some(Self { text, mode: Mode::from_raw_mode(found.mode() & 0o777) })
    }
}
