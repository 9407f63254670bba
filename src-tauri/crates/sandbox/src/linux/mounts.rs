//! A layout as bubblewrap's arguments.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags, ResolveFlags, StatxAttributes, StatxFlags};

use crate::layout::{Layout, Node};
use crate::own_folder::{self, Entry};
use crate::{Access, protected};

/// The arguments, and the descriptors that they name.
///
/// Sources are passed open, so a link that appears between the check and the mount changes nothing.
pub(super) fn open(layout: &Layout) -> io::Result<(Vec<OsString>, Vec<OwnedFd>)> {
    let mut descriptors = Vec::new();
    let mut keep = |descriptor: OwnedFd| {
        let number = OsString::from(descriptor.as_raw_fd().to_string());
        descriptors.push(descriptor);
        number
    };
    let arguments = arguments(layout, |node| match node {
        Node::Bind { source, access } => {
            let option = if *access == Access::Write { "--bind-fd" } else { "--ro-bind-fd" };
            Ok([option.into(), keep(open_source(source)?)])
        }
        Node::Own { source } => Ok(["--bind-fd".into(), keep(open_without_links(source)?)]),
        Node::File(text) => Ok(["--ro-bind-data".into(), keep(in_memory(text.as_bytes())?)]),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    })?;
    Ok((arguments, descriptors))
}

/// The same arguments with paths in place of descriptors.
pub(super) fn describe(layout: &Layout) -> Vec<String> {
    let arguments = arguments(layout, |node| match node {
        Node::Bind { source, access: Access::Write } | Node::Own { source } => {
            Ok(["--bind".into(), source.into()])
        }
        Node::Bind { source, access: Access::Read } => Ok(["--ro-bind".into(), source.into()]),
        _ => Ok(["--ro-bind-data".into(), "(generated)".into()]),
    });
    arguments.into_iter().flatten().map(|argument| argument.to_string_lossy().into_owned()).collect()
}

fn arguments(
    layout: &Layout,
    mut source: impl FnMut(&Node) -> io::Result<[OsString; 2]>,
) -> io::Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = Vec::new();
    // Sealed last, once the mount points inside them exist.
    let mut sealed = vec![Path::new("/")];
    for (path, node) in layout {
        match node {
            Node::Link(_) if own_folder_around(layout, path).is_some() => continue,
            Node::Bind { .. } | Node::Own { .. } | Node::File(_) => arguments.extend(source(node)?),
            Node::Private => arguments.push("--tmpfs".into()),
            Node::Hidden { is_folder: true } | Node::Empty => {
                arguments.push("--tmpfs".into());
                sealed.push(path);
            }
            Node::Hidden { is_folder: false } => arguments.extend(["--ro-bind".into(), "/dev/null".into()]),
            Node::Link(target) => arguments.extend(["--symlink".into(), target.into()]),
            Node::Proc => {
                arguments.push("--proc".into());
                // Root needs no capability to change /proc/sys, and bubblewrap does not always cover it.
                sealed.push(path);
            }
            Node::Dev => arguments.push("--dev".into()),
        }
        arguments.push(path.into());
    }
    arguments.extend(sealed.into_iter().flat_map(|path| ["--remount-ro".into(), path.into()]));
    Ok(arguments)
}

/// If `path` is directly in a folder of the program's own: where that folder is kept, and the path below it.
fn own_folder_around<'a>(layout: &'a Layout, path: &'a Path) -> Option<(&'a Path, &'a Path)> {
    let (folder, Node::Own { source }) =
        path.ancestors().skip(1).find_map(|parent| layout.get_key_value(parent))?
    else {
        return None;
    };
    Some((source, path.strip_prefix(folder).ok()?))
}

/// The files on which something is mounted in the program's own folders. Its data folder shows them uncovered.
pub(super) fn own_mount_points(layout: &Layout) -> Vec<(u64, u64)> {
    let mounts = layout.iter().filter(|(_, node)| !matches!(node, Node::Link(_)));
    let kept = mounts.filter_map(|(path, _)| own_folder_around(layout, path));
    kept.filter_map(|(kept, rest)| identity(&open_without_links(&kept.join(rest)).ok()?).ok()).collect()
}

/// Makes the mount points in the program's own folders, where bubblewrap would follow a link that an earlier run has left.
pub(super) fn make_mount_points(layout: &Layout) -> io::Result<()> {
    for (path, node) in layout {
        let Some((kept, rest)) = own_folder_around(layout, path) else { continue };
        let entry = match node {
            Node::Link(target) => Entry::Link(target),
            Node::Bind { source, .. } if !source.is_dir() => Entry::File,
            Node::File(_) | Node::Hidden { is_folder: false } => Entry::File,
            _ => Entry::Folder,
        };
        // From the folder above, since the program can replace the kept folder itself.
        let root = kept
            .ancestors()
            .find(|folder| layout.get(*folder).is_some_and(Node::is_writable))
            .unwrap_or(kept);
        own_folder::make(root, &kept.strip_prefix(root).unwrap_or(rest).join(rest), entry)?;
    }
    Ok(())
}

/// A mount, with the file that it must show if it is one of the user's.
pub(super) type Expected = (PathBuf, Option<(u64, u64)>);

/// The mounts below the program's own folders. Another of its processes could move those while they are made.
pub(super) fn expected(layout: &Layout) -> io::Result<Vec<Expected>> {
    let is_own = |folder: &Path| matches!(layout.get(folder), Some(Node::Own { .. }));
    let mounts =
        layout.iter().filter(|(path, node)| !matches!(node, Node::Link(_)) && path.ancestors().any(is_own));
    let expect = |(path, node): (&PathBuf, &Node)| match node {
        Node::Bind { source, .. } if source.is_dir() => {
            Ok((path.clone(), Some(identity(&open_source(source)?)?)))
        }
        _ => Ok((path.clone(), None)),
    };
    mounts.map(expect).collect()
}

/// Runs inside the sandbox. Each mount is opened from the one around it, so that none can be swapped between two checks.
pub(super) fn verify(expected: &[Expected]) -> io::Result<()> {
    let mut around = vec![(Path::new("/"), open_without_links(Path::new("/"))?)];
    for (path, file) in expected {
        around.retain(|(folder, _)| path.starts_with(folder));
        let moved = || io::Error::other(format!("{} was moved while the sandbox was set up", path.display()));
        let (folder, opened) = around.last().ok_or_else(moved)?;
        let (rest, flags) = (path.strip_prefix(folder).unwrap_or(path), OFlags::PATH | OFlags::CLOEXEC);
        let mount = rustix::fs::openat2(opened, rest, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
            .map_err(|_| moved())?;
        if !is_mount_point(&mount)? || file.is_some_and(|file| identity(&mount).ok() != Some(file)) {
            return Err(moved());
        }
        around.push((path, mount));
    }
    Ok(())
}

/// A kernel before 5.8 cannot tell, and counts everything as one.
pub(super) fn is_mount_point(file: &OwnedFd) -> io::Result<bool> {
    let found = rustix::fs::statx(file, "", AtFlags::EMPTY_PATH, StatxFlags::empty())?;
    let is_set = |attributes: StatxAttributes| attributes.contains(StatxAttributes::MOUNT_ROOT);
    Ok(is_set(found.stx_attributes) || !is_set(found.stx_attributes_mask))
}

pub(super) fn identity(file: &OwnedFd) -> io::Result<(u64, u64)> {
    Ok(rustix::fs::fstat(file).map(|found| (found.st_dev, found.st_ino))?)
}

pub(super) fn open_without_links(path: &Path) -> io::Result<OwnedFd> {
    rustix::fs::openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        .map_err(|cause| {
            io::Error::new(cause.kind(), format!("{} cannot be opened: {cause}", path.display()))
        })
}

fn open_source(path: &Path) -> io::Result<OwnedFd> {
    // A repository without hooks gets an empty folder for them, which is then kept read-only.
    if let Some(git) = path.parent().filter(|git| path.ends_with("hooks") && protected::is_git_folder(git)) {
        let _ = rustix::fs::mkdirat(open_without_links(git)?, "hooks", Mode::from_raw_mode(0o755));
    }
    open_without_links(path)
}

pub(super) fn in_memory(content: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(rustix::fs::memfd_create("plugyard", MemfdFlags::CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file.into())
}
