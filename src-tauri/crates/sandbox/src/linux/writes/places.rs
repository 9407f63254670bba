//! Follows a program's path in its own file tree, to an open folder and one name in it.

use std::ffi::{OsStr, OsString};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, FileType, Mode, OFlags, ResolveFlags, Statx, StatxAttributes, StatxFlags};
use rustix::io::Errno;

use crate::layout::{Layout, Node};
use crate::linux::mounts::{identity, open_without_links, own_mount_points};
use crate::protected::write_rules::Disk;

/// The kernel's own limit.
const MAX_LINKS: usize = 40;
const OWN_DESCRIPTORS: [&str; 3] = ["/proc/self/fd/", "/proc/thread-self/fd/", "/dev/fd/"];

pub(super) struct Place {
    pub folder: OwnedFd,
    /// The last name, with the slash that the program put after it, if any.
    pub name: OsString,
    /// The whole path, which has no link before its last name.
    pub path: PathBuf,
    /// `None` if the name is free.
    pub kind: Option<FileType>,
    pub is_mount_point: bool,
    /// The place is in one of the program's own folders, where nothing is protected.
    pub is_own: bool,
}

impl Place {
    pub fn has_slash(&self) -> bool {
        self.name.as_bytes().ends_with(b"/")
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Some(FileType::Directory)
    }
}

pub(super) enum Target {
    Named(Place),
    /// An open file that has no name in any folder.
    Unnamed(OwnedFd),
}

/// A sandbox's file tree, seen from outside.
pub(super) struct Tree {
    root: OwnedFd,
    /// The program's own folders, by mount and not by path, since a program can move a grant by renaming its own folder around it.
    own_mounts: Vec<u64>,
    /// Files that are mount points under another path.
    mount_points: Vec<(u64, u64)>,
}

impl Tree {
    pub fn of(thread: u32, layout: &Layout, own_folders: &[PathBuf]) -> Option<Self> {
        let root = rustix::fs::open(format!("/proc/{thread}/root"), PATH_ONLY, Mode::empty()).ok()?;
        let mut tree = Self { root, own_mounts: Vec::new(), mount_points: own_mount_points(layout) };
        let mount = |(path, node): (&PathBuf, &Node)| {
            let source = match node {
                Node::Own { source } => Some(source),
                Node::Private => None,
                _ => Some(own_folders.iter().find(|own| *own == path)?),
            };
            let folder = tree.open_folder(path.as_os_str().as_bytes())?;
            if let Some(source) = source
                && identity(&open_without_links(source).ok()?).ok()? != identity(&folder).ok()?
            {
                return None;
            }
            Some(examine(&folder, OsStr::new("")).ok()?.stx_mnt_id)
        };
        // A kernel before 5.8 gives every mount the number 0.
        tree.own_mounts = layout.iter().filter_map(mount).filter(|number| *number != 0).collect();
        Some(tree)
    }

    pub fn disk(&self) -> Disk {
        Disk(by_descriptor(&self.root))
    }

    /// Finds a path without following its last name. `None` if the kernel would find no folder for it either.
    pub fn place(&self, thread: u32, spelled: &[u8]) -> Option<Place> {
        match descriptor_in(spelled) {
            Some((number, rest)) if !rest.is_empty() => {
                self.place_at(&[&path_of_descriptor(thread, number)?, rest].concat())
            }
            _ => self.place_at(spelled),
        }
    }

    /// Follows links to their end, which need not exist.
    pub fn target(&self, thread: u32, spelled: &[u8]) -> Option<Target> {
        let mut spelled = spelled.to_vec();
        for _ in 0..MAX_LINKS {
            if let Some((number, [])) = descriptor_in(&spelled) {
                let file =
                    rustix::fs::open(format!("/proc/{thread}/fd/{number}"), PATH_ONLY, Mode::empty()).ok()?;
                let found = rustix::fs::fstat(&file).ok()?;
                if found.st_nlink == 0 {
                    return FileType::from_raw_mode(found.st_mode).is_file().then_some(Target::Unnamed(file));
                }
                spelled = path_of_descriptor(thread, number)?;
            }
            let place = self.place(thread, &spelled).filter(|place| !place.has_slash())?;
            if place.kind != Some(FileType::Symlink) {
                return Some(Target::Named(place));
            }
            let target = rustix::fs::readlinkat(&place.folder, &place.name, Vec::new()).ok()?;
            spelled =
                place.path.parent()?.join(OsStr::from_bytes(target.as_bytes())).into_os_string().into_vec();
        }
        None
    }

    fn place_at(&self, spelled: &[u8]) -> Option<Place> {
        let end = spelled.iter().rposition(|byte| *byte != b'/')? + 1;
        let start = spelled[..end].iter().rposition(|byte| *byte == b'/')? + 1;
        let name =
            Some(OsStr::from_bytes(&spelled[start..end])).filter(|name| *name != "." && *name != "..")?;
        let folder = self.open_folder(&spelled[..start])?;
        let found = match examine(&folder, name) {
            Err(Errno::NOENT) => None,
            found => Some(found.ok()?),
        };
        let mount = found.or_else(|| examine(&folder, OsStr::new("")).ok())?.stx_mnt_id;
        Some(Place {
            path: std::fs::read_link(by_descriptor(&folder)).ok()?.join(name),
            folder,
            name: OsStr::from_bytes(&spelled[start..]).to_owned(),
            kind: found.map(|found| FileType::from_raw_mode(found.stx_mode.into())),
            is_mount_point: found.is_some_and(|found| {
                let device = rustix::fs::makedev(found.stx_dev_major, found.stx_dev_minor);
                found.stx_attributes.contains(StatxAttributes::MOUNT_ROOT)
                    || self.mount_points.contains(&(device, found.stx_ino))
            }),
            is_own: self.own_mounts.contains(&mount),
        })
    }

    fn open_folder(&self, path: &[u8]) -> Option<OwnedFd> {
        let (path, inside) =
            (Path::new(OsStr::from_bytes(path)), ResolveFlags::IN_ROOT | ResolveFlags::NO_MAGICLINKS);
        let open =
            |_| rustix::fs::openat2(&self.root, path, PATH_ONLY | OFlags::DIRECTORY, Mode::empty(), inside);
        // A rename anywhere on the computer makes the kernel give up on a path with `..`.
        (0..100).map(open).find(|opened| !matches!(opened, Err(Errno::AGAIN)))?.ok()
    }
}

const PATH_ONLY: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);

pub(super) fn by_descriptor(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn examine(folder: &OwnedFd, name: &OsStr) -> rustix::io::Result<Statx> {
    let flags = AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH;
    rustix::fs::statx(folder, name, flags, StatxFlags::TYPE | StatxFlags::INO | StatxFlags::MNT_ID)
}

/// The number of the program's descriptor that the path starts with, and the rest of the path.
fn descriptor_in(spelled: &[u8]) -> Option<(u32, &[u8])> {
    let rest = OWN_DESCRIPTORS.iter().find_map(|folder| spelled.strip_prefix(folder.as_bytes()))?;
    let (number, rest) = rest.split_at(rest.iter().position(|byte| *byte == b'/').unwrap_or(rest.len()));
    Some((str::from_utf8(number).ok()?.parse().ok()?, rest))
}

/// `None` for a pipe or a socket.
fn path_of_descriptor(thread: u32, number: u32) -> Option<Vec<u8>> {
    let path = std::fs::read_link(format!("/proc/{thread}/fd/{number}")).ok()?;
    path.is_absolute().then(|| path.into_os_string().into_vec())
}
