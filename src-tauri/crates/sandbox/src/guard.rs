//! Keeps a running sandbox's mounts in force, and says when only a new sandbox can.

use std::path::PathBuf;

#[derive(Default)]
pub struct Guard {
    #[cfg(target_os = "linux")]
    mounts: Option<std::sync::Arc<crate::linux::Mounts>>,
    #[cfg(target_os = "linux")]
    placeholders: crate::linux::Placeholders,
    /// What the sandbox mounts on, each with the inode number that it had.
    targets: Vec<(PathBuf, Option<u64>)>,
}

#[cfg(unix)]
fn inode(path: &std::path::Path) -> Option<u64> {
    path.symlink_metadata().ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file))
}

#[cfg(not(unix))]
fn inode(_: &std::path::Path) -> Option<u64> {
    None
}

impl Guard {
    /// Whether something that the sandbox was to mount on has gone or been replaced. That fails its start.
    pub fn is_outdated(&self) -> bool {
        self.targets.iter().any(|(path, planned)| planned.is_none() || inode(path) != *planned)
    }

    /// Returns a function that mounts replaced files again at once, which [`Self::broken`] does only a moment later.
    pub fn restorer(&self) -> impl Fn() + Send + Sync + use<> {
        #[cfg(target_os = "linux")]
        let mounts = self.mounts.clone();
        move || {
            // `broken` reports a failure.
            #[cfg(target_os = "linux")]
            let _ = mounts.as_ref().map(|mounts| mounts.restore());
        }
    }

    /// Call once the sandbox has ended, to take its placeholders away.
    pub async fn release(self) {
        #[cfg(target_os = "linux")]
        self.placeholders.release().await;
    }

    /// Returns a path that was replaced and cannot be protected again. The sandbox must then be made anew.
    pub async fn broken(&mut self) -> PathBuf {
        #[cfg(target_os = "linux")]
        if let Some(mounts) = &self.mounts
            && let Ok(path) = linux::first_broken(mounts).await
        {
            return path;
        }
        std::future::pending().await
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::path::PathBuf;
    use std::sync::Arc;

    use tokio::net::unix::pipe::Receiver;

    use super::{Guard, inode};
    use crate::layout::{Layout, Node};
    use crate::linux::{Mounts, Placeholders};

    impl Guard {
        pub(crate) fn over(layout: &Layout, mounts: Option<Arc<Mounts>>, placeholders: Placeholders) -> Self {
            let is_file = |path: &PathBuf, node: &Node| match node {
                Node::Bind { .. } => path.is_file(),
                _ => *node == Node::Hidden { is_folder: false },
            };
            let files = layout.iter().filter(|(path, node)| is_file(path, node));
            Self {
                mounts,
                placeholders,
                targets: files.map(|(path, _)| (path.clone(), inode(path))).collect(),
            }
        }
    }

    pub async fn first_broken(mounts: &Arc<Mounts>) -> io::Result<PathBuf> {
        let events = mounts.events.as_ref().ok_or(io::ErrorKind::NotFound)?;
        // An inotify descriptor reads like a pipe.
        let events = Receiver::from_owned_fd_unchecked(events.try_clone()?)?;
        loop {
            tokio::select! {
                ready = events.readable() => {
                    ready?;
                    // This only clears the readiness. `restore` reads the events.
                    let _ = events.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into()));
                }
                () = mounts.has_broken.notified() => {}
            }
            let mounts = mounts.clone();
            if let Err(path) = tokio::task::spawn_blocking(move || mounts.restore()).await? {
                return Ok(path);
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
        let guard = Guard::over(&layout, None, Default::default());
        assert!(!guard.is_outdated());
        drop(socket);
        assert!(guard.is_outdated());
    }
}
