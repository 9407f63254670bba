//! Mounts a file again in a running sandbox, after it has been replaced from outside.
//!
//! A mount sits on one file, not on its name. When git or an editor saves by renaming a new file over it, a
//! protected file would become as writable as its folder, and a granted one would keep its old content. A
//! credential store that is replaced or new would show.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use rustix::mount::{FsMountFlags, FsOpenFlags, MountAttrFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::thread::LinkNameSpaceType;
use tokio::sync::Notify;

use super::mounts::{identity, is_mount_point, open_without_links};
use super::system_calls;
use crate::layout::{Layout, Node};
use crate::{Access, Policy, REMOUNT_COMMAND, lock};

pub(crate) struct Mounts {
    helper: PathBuf,
    /// The sandbox's mount namespace, once it has one.
    pub(super) namespace: OnceLock<OwnedFd>,
    /// `None` if there is nothing to watch.
    pub events: Option<OwnedFd>,
    watched: Mutex<Vec<Watched>>,
    /// The path that could not be mounted again.
    broken: OnceLock<PathBuf>,
    pub has_broken: Notify,
}

struct Watched {
    path: PathBuf,
    remedy: Remedy,
    /// The watch on its folder.
    watch: Option<i32>,
}

/// What is done when a watched path has been made or replaced.
#[derive(Clone, Copy, PartialEq)]
enum Remedy {
    Bind(Access),
    Cover,
    /// Nothing: it is a folder on the way to another watched path.
    Pass,
    NewSandbox,
}

impl Mounts {
    /// Watches the mounts inside writable folders, the files that are granted by themselves, and the
    /// credential stores inside wider grants.
    pub(super) fn watch(layout: &Layout, policy: &Policy, helper: &Path) -> io::Result<Self> {
        let is_at_risk = |path: &PathBuf| {
            path.ancestors().skip(1).find_map(|parent| layout.get(parent)).is_some_and(Node::is_writable)
                || (policy.grants.iter().any(|grant| path.starts_with(&grant.real_path)) && path.is_file())
        };
        let at_risk = layout.iter().filter(|(path, node)| !matches!(node, Node::File(_)) && is_at_risk(path));
        let mut remedies: BTreeMap<_, _> = at_risk
            .map(|(path, node)| match node {
                Node::Bind { access, .. } if !path.ends_with("commondir") => {
                    (path.clone(), Remedy::Bind(*access))
                }
                _ => (path.clone(), Remedy::NewSandbox),
            })
            .collect();
        let is_in_view = |path: &&Path| {
            let around = path.ancestors().skip(1).find_map(|parent| layout.get(parent));
            matches!(around, Some(Node::Bind { .. }))
        };
        for store in policy.hidden_credential_stores().iter().map(PathBuf::as_path).filter(is_in_view) {
            for folder in store.ancestors().skip(1).take_while(is_in_view) {
                remedies.entry(folder.to_owned()).or_insert(Remedy::Pass);
            }
            remedies.insert(store.to_owned(), Remedy::Cover);
        }
        let mut watched: Vec<_> =
            remedies.into_iter().map(|(path, remedy)| Watched { path, remedy, watch: None }).collect();
        let flags = CreateFlags::CLOEXEC | CreateFlags::NONBLOCK;
        let events = (!watched.is_empty()).then(|| inotify::init(flags)).transpose()?;
        if let Some(events) = &events {
            watched.iter_mut().try_for_each(|watched| watched.begin(events))?;
        }
        let (namespace, broken, has_broken) = Default::default();
        Ok(Self {
            helper: helper.to_owned(),
            namespace,
            events,
            watched: Mutex::new(watched),
            broken,
            has_broken,
        })
    }

    /// Mounts again whatever has been replaced. After an error, with the path, the sandbox must be ended.
    pub fn restore(&self) -> Result<(), PathBuf> {
        let Some(events) = &self.events else { return Ok(()) };
        let mut watched = lock(&self.watched);
        let replaced = replaced(events, &watched);
        if let Some(first) = replaced.first().filter(|_| self.broken.get().is_none()) {
            let affected = watched
                .iter_mut()
                .filter(|watched| replaced.iter().any(|path| watched.path.starts_with(path)));
            let mounts: Option<Vec<_>> = affected
                .map(|watched| {
                    let remedy = watched.begin(events).ok().map(|()| watched.remedy)?;
                    (remedy != Remedy::NewSandbox).then_some((watched.path.as_path(), remedy))
                })
                .collect();
            if mounts.is_none_or(|mounts| self.mount(&mounts).is_err()) {
                let _ = self.broken.set(first.clone());
                self.has_broken.notify_one();
            }
        }
        self.broken.get().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn add_writable(&self, path: &Path) -> io::Result<()> {
        self.mount(&[(path, Remedy::Bind(Access::Write))])
    }

    /// Mounts in a helper process, since only a process with one thread can enter a user namespace.
    fn mount(&self, mounts: &[(&Path, Remedy)]) -> io::Result<()> {
        let mut command = Command::new(&self.helper);
        command.arg(REMOUNT_COMMAND).env_clear().stdout(Stdio::null());
        command.stdin(self.namespace.get().ok_or(io::ErrorKind::NotFound)?.try_clone()?);
        for (path, remedy) in mounts {
            let word = match remedy {
                Remedy::Bind(Access::Write) => WRITABLE,
                Remedy::Bind(Access::Read) => "read",
                Remedy::Cover => COVER,
                Remedy::Pass | Remedy::NewSandbox => continue,
            };
            command.arg(word).arg(path);
        }
        if command.status()?.success() { Ok(()) } else { Err(io::Error::other("the mount failed")) }
    }
}

impl Watched {
    fn begin(&mut self, events: &OwnedFd) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        self.watch = match inotify::add_watch(events, folder, WatchFlags::CREATE | WatchFlags::MOVED_TO) {
            Ok(watch) => Some(watch),
            // Its folder is watched in turn, and this begins again when that is back.
            Err(Errno::NOENT | Errno::NOTDIR) => None,
            // What the user cannot list holds no store of theirs.
            Err(Errno::ACCESS) if matches!(self.remedy, Remedy::Cover | Remedy::Pass) => None,
            Err(errno) => return Err(errno.into()),
        };
        Ok(())
    }
}

fn replaced(events: &OwnedFd, watched: &[Watched]) -> BTreeSet<PathBuf> {
    let (mut space, mut replaced) = ([MaybeUninit::uninit(); 1024], BTreeSet::new());
    let mut reader = inotify::Reader::new(events, &mut space);
    while let Ok(event) = reader.next() {
        let name = event.file_name().map(|name| name.to_bytes());
        let is_meant = |watched: &&Watched| {
            event.events().contains(ReadFlags::QUEUE_OVERFLOW)
                || (watched.watch == Some(event.wd())
                    && watched.path.file_name().map(OsStrExt::as_bytes) == name)
        };
        replaced.extend(watched.iter().filter(is_meant).map(|watched| watched.path.clone()));
    }
    replaced
}

const WRITABLE: &str = "write";
const COVER: &str = "cover";

/// Its input is a sandbox's mount namespace, and its arguments are pairs of an access and a path, parents first.
pub fn run_remount() -> io::Result<()> {
    let (stdin, arguments) = (io::stdin(), std::env::args_os().skip(2).collect::<Vec<_>>());
    let owner = system_calls::owner_of_namespace(stdin.as_fd())?;
    rustix::thread::move_into_link_name_space(owner.as_fd(), Some(LinkNameSpaceType::User))?;
    // A copy of the user's own tree, in which this process may now take mounts.
    system_calls::copy_mount_namespace()?;
    let mut trees = Vec::new();
    for pair in arguments.chunks_exact(2) {
        let path = Path::new(&pair[1]);
        let source = match open_without_links(path) {
            // It is watched for, should it come back.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            source => source?,
        };
        let tree = if pair[0] == COVER { cover_for(path) } else { clone_tree(&source) };
        trees.push((path, tree, &pair[0]));
    }
    rustix::thread::move_into_link_name_space(stdin.as_fd(), Some(LinkNameSpaceType::Mount))?;
    for (path, tree, word) in trees {
        let is_covered = || open_without_links(path).and_then(|target| is_mount_point(&target));
        if word == COVER && is_covered().unwrap_or(false) {
            continue;
        }
        let mounted = tree.and_then(|tree| attach(path, &tree, word == WRITABLE));
        // It has been replaced once more, which the watch reports too.
        mounted.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

fn clone_tree(source: &OwnedFd) -> io::Result<OwnedFd> {
    let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::AT_RECURSIVE | OpenTreeFlags::AT_EMPTY_PATH;
    Ok(rustix::mount::open_tree(source, "", flags)?)
}

/// What a start puts over a hidden path: an empty folder, or a device that cannot be opened.
fn cover_for(path: &Path) -> io::Result<OwnedFd> {
    if !path.is_dir() {
        return clone_tree(&open_without_links(Path::new("/dev/null"))?);
    }
    let empty = rustix::mount::fsopen("tmpfs", FsOpenFlags::FSOPEN_CLOEXEC)?;
    rustix::mount::fsconfig_create(&empty)?;
    Ok(rustix::mount::fsmount(&empty, FsMountFlags::FSMOUNT_CLOEXEC, MountAttrFlags::empty())?)
}

fn attach(path: &Path, tree: &OwnedFd, is_writable: bool) -> io::Result<()> {
    let mut target = open_without_links(path)?;
    if is_mount_point(&target)? {
        if identity(&target)? == identity(tree)? {
            return Ok(());
        }
        rustix::process::fchdir(open_without_links(path.parent().unwrap_or(path))?)?;
        rustix::mount::unmount(
            path.file_name().unwrap_or_default(),
            UnmountFlags::DETACH | UnmountFlags::NOFOLLOW,
        )?;
        target = open_without_links(path)?;
    }
    system_calls::restrict_mount(tree, is_writable)?;
    let by_descriptor = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH | MoveMountFlags::MOVE_MOUNT_T_EMPTY_PATH;
    Ok(rustix::mount::move_mount(tree, "", target, "", by_descriptor)?)
}
