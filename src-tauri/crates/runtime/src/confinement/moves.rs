//! Notices that a granted path has been moved, deleted or replaced while a plugin runs.
//!
//! A mount or a Landlock rule stays on its folder wherever that goes, so the plugin would go on reading and writing
//! the old folder under the granted name. The sandbox of macOS goes by names, and needs none of this.

use std::collections::HashSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use plugyard_sandbox::{Grant, Policy, real_path};
use plugyard_state::{blocking, lock};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;

/// One serves all sandboxes, since the system allows each user only a few.
static INOTIFY: LazyLock<Option<OwnedFd>> =
    LazyLock::new(|| inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok());
/// The file names of the watched paths, and how many events so far may have been about one of them.
static EVENTS: LazyLock<Mutex<(HashSet<Vec<u8>>, u64)>> = LazyLock::new(Mutex::default);

/// Whether a path is a folder, and the device and the inode of that folder or of the one around a file.
type Identity = (bool, u64, u64);

/// The granted paths of one sandbox, each with what was there before the sandbox was made.
#[derive(Default)]
pub struct GrantWatch {
    places: Vec<(PathBuf, Identity)>,
    /// Mounts a granted file again that was saved by rename, which needs no new sandbox.
    pub restore_files: Option<Box<dyn Fn() + Send + Sync>>,
    /// The count of events when all paths were last found in place, if all could be watched.
    checked_at: Mutex<Option<u64>>,
}

impl GrantWatch {
    /// A path inside a wider grant is reached by its name and needs no watch, unless the process works in it.
    pub fn new(policy: &Policy) -> Self {
        let is_outermost = |Grant { real_path, access, .. }: &&Grant| {
            let mut around = policy.grants.iter().filter(|wide| real_path.starts_with(&wide.real_path));
            around.all(|wide| wide.real_path == *real_path || wide.access < *access)
        };
        let is_granted = |path: &&PathBuf| policy.grants.iter().any(|wide| path.starts_with(&wide.real_path));
        let granted = policy.grants.iter().filter(is_outermost).map(|grant| &grant.real_path);
        let paths = granted.chain(policy.working_folder.iter().filter(is_granted));
        let places = paths.filter_map(|path| Some((path.clone(), identity(path)?))).collect();
        Self { places, ..Self::default() }
    }

    /// Usually one read of an empty queue. The disk is looked at only after an event, and on another thread.
    pub async fn has_moved(self: &Arc<Self>) -> bool {
        if self.places.is_empty() {
            return false;
        }
        let (now, this) = (count_events(), self.clone());
        if now.is_some() && now == *lock(&self.checked_at) {
            return false;
        }
        blocking(move || Ok(this.look(now))).await.unwrap_or(false)
    }

    fn look(&self, now: Option<u64>) -> bool {
        // Watching comes first, so that a move either shows below or makes a new event.
        let are_watched = self.places.iter().all(|(path, _)| watch(path));
        let has_moved = self.places.iter().any(|(path, before)| identity(path) != Some(*before));
        if !has_moved {
            self.restore_files.iter().for_each(|restore| restore());
            *lock(&self.checked_at) = now.filter(|_| are_watched);
        }
        has_moved
    }
}

/// `None` if `path` is missing, or leads through a link.
fn identity(path: &Path) -> Option<Identity> {
    let is_folder = real_path(path).ok().filter(|real| real == path)?.is_dir();
    let folder = if is_folder { path } else { path.parent()? }.metadata().ok()?;
    Some((is_folder, folder.dev(), folder.ino()))
}

/// Watches the name of `path` in its folder, and every folder above for a move. Returns whether that has worked.
fn watch(path: &Path) -> bool {
    let Some(events) = &*INOTIFY else { return false };
    lock(&EVENTS).0.extend(path.file_name().map(|name| name.as_bytes().to_owned()));
    let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
    path.ancestors().skip(1).all(|folder| {
        let flags = if path.parent() == Some(folder) { names } else { WatchFlags::empty() };
        let watched =
            inotify::add_watch(events, folder, flags | WatchFlags::MOVE_SELF | WatchFlags::MASK_ADD);
        // A folder that the user cannot list is not theirs to change.
        matches!(watched, Ok(_) | Err(Errno::ACCESS))
    })
}

/// The kernel queues an event before the move itself returns, so this counts every move that has happened.
fn count_events() -> Option<u64> {
    let mut space = [MaybeUninit::uninit(); 4096];
    let mut reader = inotify::Reader::new(INOTIFY.as_ref()?, &mut space);
    let (names, count) = &mut *lock(&EVENTS);
    while let Ok(event) = reader.next() {
        *count += u64::from(event.file_name().is_none_or(|name| names.contains(name.to_bytes())));
    }
    Some(*count)
}
