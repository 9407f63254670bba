//! A layout as bubblewrap's arguments.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::{CWD, MemfdFlags, Mode, OFlags, ResolveFlags};

use crate::Access;
use crate::layout::{Layout, Node};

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
        Node::File(text) => Ok(["--ro-bind-data".into(), keep(in_memory(text.as_bytes())?)]),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    })?;
    Ok((arguments, descriptors))
}

/// The same arguments with paths in place of descriptors.
pub(super) fn describe(layout: &Layout) -> Vec<String> {
    let arguments = arguments(layout, |node| match node {
        Node::Bind { source, access: Access::Write } => Ok(["--bind".into(), source.into()]),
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
            Node::Bind { .. } | Node::File(_) => arguments.extend(source(node)?),
            Node::Private => arguments.push("--tmpfs".into()),
            Node::Hidden { is_folder: true } => {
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

pub(super) fn open_without_links(path: &Path) -> io::Result<OwnedFd> {
    rustix::fs::openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        .map_err(|cause| {
            io::Error::new(cause.kind(), format!("{} cannot be opened: {cause}", path.display()))
        })
}

fn open_source(path: &Path) -> io::Result<OwnedFd> {
    // A repository without hooks gets an empty folder for them, which is then kept read-only.
    if let Some(git) = path.parent().filter(|_| path.ends_with(".git/hooks")) {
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
