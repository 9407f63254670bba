//! Does for a program the writes that it is granted, but that mounts cannot express.
//!
//! A file that is granted by itself is a mount point in a read-only folder, so it cannot be saved by renaming
//! another over it. And a granted home folder is read-only at its top, to keep new dot files out.
//!
//! This acts with the owner's rights. It reads each path from the program once, and writes only to granted names.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{AtFlags, CWD, FileType, MemfdFlags, Mode, OFlags, ResolveFlags};
use rustix::io::Errno;

use super::mounts::open_without_links;
use super::remount::Mounts;
use super::system_calls::{Outcome, Paused};
use super::writes::Writes;
use crate::layout::Node;
use crate::{Observer, Policy, protected};

const MAX_DRAFTS: usize = 16;

pub(super) struct Saves {
    observer: Observer,
    mounts: Arc<Mounts>,
    /// The writable files that are mount points.
    files: Vec<PathBuf>,
    /// Temporary files beside those, which exist only in memory until they are renamed.
    drafts: BTreeMap<PathBuf, File>,
    /// Open if the whole home folder is granted.
    home: Option<OwnedFd>,
    /// Made at the top of the home folder, and mounted since.
    new_folders: Vec<PathBuf>,
}

impl Saves {
    pub fn new(policy: &Policy, observer: Observer, mounts: Arc<Mounts>) -> Self {
        let view = observer.view();
        let files = view.layout.iter().filter(|(path, node)| node.is_writable() && path.is_file());
        let files = files.map(|(path, _)| path.clone()).collect();
        let has_home = policy.writable().any(|granted| view.home.starts_with(granted))
            && matches!(view.layout.get(&view.home), Some(Node::Bind { .. }));
        let home = open_without_links(&view.home).ok().filter(|_| has_home);
        Self { files, home, drafts: BTreeMap::new(), new_folders: Vec::new(), observer, mounts }
    }

    pub fn open(&mut self, paused: &Paused<'_>, path: &Path, flags: OFlags, mode: u64) -> Option<Outcome> {
        let opened = if let Some((home, name)) = self.at_top_of_home(paused, path) {
            let allowed = OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND;
            let safe = (flags & allowed) | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            rustix::fs::openat(home, name, safe, permissions(mode))
        } else if flags.contains(OFlags::CREATE) && self.is_draft_name(path, flags.contains(OFlags::EXCL)) {
            self.new_draft(path)
        } else {
            return None;
        };
        Some(match opened {
            Ok(file) => Outcome::Opened(file, flags),
            Err(errno) => Outcome::Done(Err(errno)),
        })
    }

    pub fn make_folder(&mut self, paused: &Paused<'_>, path: &Path, mode: u64) -> Option<Outcome> {
        let (home, name) = self.at_top_of_home(paused, path)?;
        let made = rustix::fs::mkdirat(home, name, permissions(mode));
        if made.is_ok() && self.mounts.add_writable(path).is_ok() {
            self.new_folders.push(path.to_owned());
        }
        Some(Outcome::Done(made))
    }

    pub fn is_in_new_folder(&self, path: &Path) -> bool {
        self.new_folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn remove(&mut self, paused: &Paused<'_>, path: &Path) -> Option<Outcome> {
        if self.drafts.remove(path).is_some() {
            return Some(Outcome::Done(Ok(())));
        }
        let (home, name) = self.at_top_of_home(paused, path)?;
        Some(Outcome::Done(rustix::fs::unlinkat(home, name, AtFlags::empty())))
    }

    /// A draft's mode and owner do not matter: the file that it is saved to keeps its own.
    pub fn set_attributes(&self, path: &Path) -> Option<Outcome> {
        self.drafts.contains_key(path).then_some(Outcome::Done(Ok(())))
    }

    /// Programs ask before they save at the top of the home folder.
    pub fn check_writable(&self, path: &Path) -> Option<Outcome> {
        (self.home.is_some() && path == self.observer.view().home).then_some(Outcome::Done(Ok(())))
    }

    pub fn rename(
        &mut self,
        paused: &Paused<'_>,
        from: &Path,
        to: &Path,
        writes: Option<&mut Writes>,
    ) -> Option<Outcome> {
        if let Some(((home, from), (_, to))) =
            self.at_top_of_home(paused, from).zip(self.at_top_of_home(paused, to))
        {
            return Some(Outcome::Done(rustix::fs::renameat(home, from, home, to)));
        }
        if from == to || !self.files.iter().any(|file| file == to) {
            return None;
        }
        let content = self.drafts.remove(from).or_else(|| match writes {
            Some(writes) => writes.take_file(paused, from),
            None => take_file(paused, from),
        })?;
        let saved = overwrite(to, content).map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::IO));
        Some(Outcome::Done(saved))
    }

    /// Accepts a visible name at the top of the home folder that is free or a regular file, and that nothing protects.
    fn at_top_of_home<'a>(&self, paused: &Paused<'_>, path: &'a Path) -> Option<(&OwnedFd, &'a OsStr)> {
        let (view, home, name) = (self.observer.view(), self.home.as_ref()?, path.file_name()?);
        let is_open = path.parent() == Some(&view.home)
            && !protected::is_home_configuration(&name.to_string_lossy())
            && !view.protected.includes(path)
            && !view.is_in_hidden_store(path)
            // With this, git could take the home folder for a repository.
            && !name.eq_ignore_ascii_case("HEAD")
            && view.layout.get(path).is_none_or(Node::is_writable)
            && rustix::fs::statat(home, name, AtFlags::SYMLINK_NOFOLLOW)
                .map_or(true, |found| FileType::from_raw_mode(found.st_mode).is_file());
        (is_open && paused.is_valid()).then_some((home, name))
    }

    /// Whether programs give such a name to a file that they are about to rename. A database's journal is not one.
    fn is_draft_name(&self, path: &Path, is_exclusive: bool) -> bool {
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = name_of(path);
        let ending = name.rsplit('.').next().unwrap_or_default();
        let is_temporary = ["lock", "tmp", "temp", "new"].contains(&ending) || name.contains(".tmp");
        let is_for = |file: &PathBuf| {
            let is_named_after = name.contains(&name_of(file));
            let is_numbered = ending.len() >= 6 && ending.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_random = is_temporary || name.starts_with("tmp") || name.starts_with("sed");
            file.parent() == path.parent()
                && ((is_named_after && (is_temporary || is_numbered)) || (is_exclusive && is_random))
        };
        self.files.iter().any(is_for) && path.symlink_metadata().is_err()
    }

    fn new_draft(&mut self, path: &Path) -> rustix::io::Result<OwnedFd> {
        if self.drafts.len() >= MAX_DRAFTS {
            self.drafts.pop_first();
        }
        let draft = rustix::fs::memfd_create("draft", MemfdFlags::CLOEXEC)?;
        self.drafts.insert(path.to_owned(), rustix::io::fcntl_dupfd_cloexec(&draft, 0)?.into());
        Ok(draft)
    }
}

fn permissions(mode: u64) -> Mode {
    Mode::from_raw_mode(mode as u32 & 0o777)
}

/// Opens a regular file as the program sees it, and removes its name.
fn take_file(paused: &Paused<'_>, path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    let root = rustix::fs::open(format!("/proc/{}/root", paused.thread), flags, Mode::empty())
        .ok()
        .filter(|_| paused.is_valid())?;
    let inside = ResolveFlags::IN_ROOT | ResolveFlags::NO_MAGICLINKS;
    let folder =
        rustix::fs::openat2(root, path.parent()?, flags | OFlags::DIRECTORY, Mode::empty(), inside).ok()?;
    let file = File::from(
        rustix::fs::openat(&folder, path.file_name()?, flags | OFlags::NOFOLLOW, Mode::empty()).ok()?,
    );
    file.metadata().ok().filter(|found| found.is_file())?;
    rustix::fs::unlinkat(&folder, path.file_name()?, AtFlags::empty()).ok().map(|()| file)
}

/// Writes in place, since the mount sits on this very file.
fn overwrite(path: &Path, mut content: File) -> io::Result<()> {
    let flags = OFlags::WRONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    let mut file =
        File::from(rustix::fs::openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)?);
    // The room is taken first where the disk allows that, so that a full one does not leave half a file.
    let room =
        rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::KEEP_SIZE, 0, content.metadata()?.len());
    if let Err(errno @ (Errno::NOSPC | Errno::DQUOT)) = room {
        return Err(errno.into());
    }
    content.rewind()?;
    let length = io::copy(&mut content, &mut file)?;
    file.set_len(length)
}
