//! Keeps a sandboxed program from creating `.git/commondir`, which would have git take its hooks and
//! configuration from a folder of the program's choice.
//!
//! Only what exists can be mounted read-only. So one that changes nothing is there while any sandbox needs it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Mode, OFlags};

use super::mounts::open_without_links;

const NAME: &str = "commondir";
/// The `.git` folder itself, spelled so that both git and libgit2 take it for relative.
const CONTENT: &str = "./\n";

pub(crate) struct Placeholder {
    git_folder: OwnedFd,
    /// Every sandbox that relies on it holds a shared lock.
    file: File,
}

impl Placeholder {
    /// `None` if `path` is something else, or the repository has a real one.
    pub fn hold(path: &Path) -> io::Result<Option<Self>> {
        let Some(git_folder) = path.parent().filter(|_| path.ends_with(".git/commondir")) else {
            return Ok(None);
        };
        let git_folder = open_without_links(git_folder)?;
        let open = |flags| {
            rustix::fs::openat(&git_folder, NAME, flags | OFlags::CLOEXEC, Mode::from_raw_mode(0o644))
        };
        if let Ok(new) = open(OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL) {
            // git refuses to work with an empty one.
            File::from(new).write_all(CONTENT.as_bytes()).inspect_err(|_| remove(&git_folder))?;
        }
        let file = File::from(open(OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK)?);
        let mut content = String::new();
        let _ = (&file).take(16).read_to_string(&mut content);
        let _ = file.try_lock_shared();
        Ok((content == CONTENT).then_some(Self { git_folder, file }))
    }

    /// Removes it, unless another sandbox still relies on it.
    pub fn release(self) {
        if self.file.try_lock().is_ok() {
            remove(&self.git_folder);
        }
    }
}

fn remove(git_folder: &OwnedFd) {
    let _ = rustix::fs::unlinkat(git_folder, NAME, AtFlags::empty());
}
