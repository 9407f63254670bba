//! Notices when a file that a sandbox keeps read-only is replaced from outside.
//!
//! A mount sits on one file, not on its name. When git or an editor saves by renaming a new file over it,
//! the mount is gone, and the new file would be as writable as the folder around it.

use std::path::PathBuf;

#[derive(Default)]
pub struct Guard {
    #[cfg(target_os = "linux")]
    watch: Option<linux::Watch>,
    #[cfg(target_os = "linux")]
    placeholders: crate::linux::Placeholders,
    covered: Vec<PathBuf>,
}

impl Guard {
    /// Whether something that the sandbox was to cover has gone, as sockets do. That fails its start.
    pub fn is_outdated(&self) -> bool {
        self.covered.iter().any(|path| !path.exists())
    }

    /// Call once the sandbox has ended, to take its placeholders away.
    pub async fn release(self) {
        #[cfg(target_os = "linux")]
        self.placeholders.release().await;
    }

    /// Returns the path once one has been replaced. The sandbox must then be ended and made anew.
    pub async fn broken(&mut self) -> PathBuf {
        #[cfg(target_os = "linux")]
        if let Some(watch) = &mut self.watch
            && let Ok(path) = watch.first_replaced().await
        {
            return path;
        }
        std::future::pending().await
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::os::unix::fs::MetadataExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    use tokio::io::AsyncReadExt;
    use tokio::net::unix::pipe::Receiver;

    use super::Guard;
    use crate::layout::{Layout, Node};
    use crate::linux::Placeholders;

    pub struct Watch {
        /// The inotify descriptor, which reads like a pipe.
        events: Receiver,
        /// Each path with its inode number.
        files: Vec<(PathBuf, Option<u64>)>,
    }

    fn inode(path: &Path) -> Option<u64> {
        path.symlink_metadata().ok().map(|file| file.ino())
    }

    impl Guard {
        /// Watches what is read-only or hidden inside something writable.
        pub(crate) fn over(layout: &Layout, placeholders: Placeholders) -> io::Result<Self> {
            let in_writable = |path: &Path| {
                path.ancestors().skip(1).find_map(|parent| layout.get(parent)).is_some_and(Node::is_writable)
            };
            let guarded = layout.iter().filter(|(path, node)| !node.is_writable() && in_writable(path));
            let files: Vec<_> = guarded.map(|(path, _)| (path.clone(), inode(path))).collect();
            let hidden = layout.iter().filter(|(_, node)| matches!(node, Node::Hidden { is_folder: false }));
            let covered = hidden.map(|(path, _)| path.clone()).collect();
            if files.is_empty() {
                return Ok(Self { watch: None, placeholders, covered });
            }
            let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
            for (path, _) in &files {
                // Losing its last name changes a file's link count, which is an attribute.
                inotify::add_watch(
                    &events,
                    path,
                    WatchFlags::ATTRIB | WatchFlags::MOVE_SELF | WatchFlags::DELETE_SELF,
                )?;
            }
            Ok(Self {
                placeholders,
                covered,
                watch: Some(Watch { events: Receiver::from_owned_fd_unchecked(events)?, files }),
            })
        }
    }

    impl Watch {
        pub async fn first_replaced(&mut self) -> io::Result<PathBuf> {
            loop {
                if let Some((path, _)) = self.files.iter().find(|(path, mounted)| inode(path) != *mounted) {
                    return Ok(path.clone());
                }
                if self.events.read(&mut [0; 4096]).await? == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::layout::{Layout, Node};

    #[test]
    fn it_is_outdated_once_a_covered_socket_has_gone() {
        let socket = tempfile::NamedTempFile::new().unwrap();
        let layout = Layout::from([(socket.path().to_owned(), Node::Hidden { is_folder: false })]);
        let guard = Guard::over(&layout, Default::default()).unwrap();
        assert!(!guard.is_outdated());
        drop(socket);
        assert!(guard.is_outdated());
    }
}
