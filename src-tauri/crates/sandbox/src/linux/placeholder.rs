//! Keeps a sandboxed program from creating `.git/commondir`, which would have git take its hooks and
//! configuration from a folder of the program's choice.
//!
//! Only what exists can be mounted read-only. So one that changes nothing is there while any sandbox needs it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use rustix::fs::{AtFlags, Mode, OFlags};

use super::mounts::open_without_links;

const NAME: &str = "commondir";
/// The `.git` folder itself, spelled so that both git and libgit2 take it for relative.
const CONTENT: &str = "./\n";

/// The processes inside a sandbox die a moment after the one that was waited for.
const LAST_PROCESS_DELAY: Duration = Duration::from_millis(100);

/// Dropping these takes them away too, without waiting. After a crash, the next run does.
#[derive(Default)]
pub(crate) struct Placeholders(Vec<Placeholder>);

impl Placeholders {
    /// Holds one for each of `paths` that is a repository's `commondir`.
    pub fn hold<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        Self(paths.filter_map(|path| Placeholder::hold(path).ok().flatten()).collect())
    }

    pub async fn release(mut self) {
        if let Some(releasing) = self.start_release() {
            let _ = tokio::task::spawn_blocking(|| releasing.join()).await;
        }
    }

    fn start_release(&mut self) -> Option<JoinHandle<()>> {
        let held = Some(std::mem::take(&mut self.0)).filter(|held| !held.is_empty())?;
        let release = move || {
            std::thread::sleep(LAST_PROCESS_DELAY);
            held.into_iter().for_each(Placeholder::release);
        };
        std::thread::Builder::new().spawn(release).ok()
    }
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        self.start_release();
    }
}

struct Placeholder {
    git_folder: OwnedFd,
    /// Every sandbox that relies on it holds a shared lock.
    file: File,
}

impl Placeholder {
    /// `None` if `path` is something else, or the repository has a real one.
    fn hold(path: &Path) -> io::Result<Option<Self>> {
        let Some(git_folder) =
            path.parent().filter(|folder| path.ends_with(NAME) && crate::protected::is_git_folder(folder))
        else {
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
    fn release(self) {
        if self.file.try_lock().is_ok() {
            remove(&self.git_folder);
        }
    }
}

fn remove(git_folder: &OwnedFd) {
    let _ = rustix::fs::unlinkat(git_folder, NAME, AtFlags::empty());
}
