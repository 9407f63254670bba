//! Changes a folder that a confined program can change too, without following a link that it has planted.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags};

pub(crate) enum Entry<'a> {
    Folder,
    /// Any regular file. It is empty if it has to be made.
    File,
    #[cfg(target_os = "linux")]
    Link(&'a Path),
    Text(&'a str),
}

/// Makes `entry` at `path` below `root`, which the program cannot replace.
pub(crate) fn make(root: &Path, path: &Path, entry: Entry<'_>) -> io::Result<()> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Ok(()) };
    let mut folder = rustix::fs::openat(CWD, root, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    for name in parent {
        folder = folder_in(&folder, name)?;
    }
    let create = || {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        rustix::fs::openat(&folder, name, flags, Mode::RUSR | Mode::WUSR).map(File::from)
    };
    let made = match entry {
        Entry::Folder => folder_in(&folder, name).map(drop),
        Entry::File if has(&folder, name, FileType::RegularFile)? => Ok(()),
        Entry::File => create().map(drop).map_err(io::Error::from),
        #[cfg(target_os = "linux")]
        Entry::Link(target) => {
            if has(&folder, name, FileType::Symlink)? {
                rustix::fs::unlinkat(&folder, name, AtFlags::empty())?;
            }
            rustix::fs::symlinkat(target, &folder, name).map_err(io::Error::from)
        }
        Entry::Text(text) => {
            let _ = rustix::fs::unlinkat(&folder, name, AtFlags::empty());
            create().map_err(io::Error::from).and_then(|mut file| file.write_all(text.as_bytes()))
        }
    };
    // Another process of the same program may be starting too.
    made.or_else(|error| if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}

fn folder_in(parent: &OwnedFd, name: &OsStr) -> io::Result<OwnedFd> {
    if !has(parent, name, FileType::Directory)? {
        let _ = rustix::fs::mkdirat(parent, name, Mode::RWXU);
    }
    Ok(rustix::fs::openat(
        parent,
        name,
        OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

/// Something of another kind is moved out of the way, to a name that ends in `.moved`.
fn has(folder: &OwnedFd, name: &OsStr, kind: FileType) -> io::Result<bool> {
    let Ok(found) = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) else { return Ok(false) };
    if FileType::from_raw_mode(found.st_mode) == kind {
        return Ok(true);
    }
    let mut aside = name.to_owned();
    aside.push(format!(".{}.moved", found.st_ino));
    rustix::fs::renameat(folder, name, folder, aside)?;
    Ok(false)
}
