//! A child process together with everything that it starts.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::strays;
use crate::watchdog::{Watchdog, owner_tag};

const GRACE_AFTER_EOF: Duration = Duration::from_millis(750);
#[cfg(unix)]
const GRACE_AFTER_SIGTERM: Duration = Duration::from_secs(5);

type Spawned = (ProcessTree, ChildStdin, ChildStdout, ChildStderr);

#[derive(Clone)]
pub struct Spawner(Arc<Watchdog>);

impl Spawner {
    /// `watchdog` must be a command that calls [`run_watchdog`](crate::run_watchdog).
    pub fn start(watchdog: Command) -> io::Result<Self> {
        Watchdog::start(watchdog).map(|watchdog| Self(Arc::new(watchdog)))
    }

    /// Like [`Self::spawn`], for an unconfined program that may start others outside its process group.
    pub fn spawn_tagged(&self, mut command: Command) -> io::Result<Spawned> {
        static TREES: AtomicU64 = AtomicU64::new(0);
        let tag = format!("{}{}.", owner_tag(), TREES.fetch_add(1, Ordering::Relaxed));
        command.env(strays::VARIABLE, &tag);
        let mut spawned = self.spawn(command)?;
        spawned.0.tag = Some(tag);
        Ok(spawned)
    }

    /// Starts `command` in a session of its own, or a job object, with all three streams piped.
    pub fn spawn(&self, mut command: Command) -> io::Result<Spawned> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;

        let streams = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (Some(id), (Some(stdin), Some(stdout), Some(stderr))) = (child.id(), streams) else {
            return Err(io::Error::other("the process has no standard streams"));
        };
        self.0.watch(id);
        Ok((
            ProcessTree { child, id, watchdog: self.0.clone(), tag: None, killed: false },
            stdin,
            stdout,
            stderr,
        ))
    }
}

/// Dropping this kills the whole tree.
pub struct ProcessTree {
    child: Box<dyn ChildWrapper>,
    id: u32,
    watchdog: Arc<Watchdog>,
    tag: Option<String>,
    killed: bool,
}

impl ProcessTree {
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Waits for the first process to end, then kills whatever it left behind.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.inner_mut().wait().await;
        self.kill();
        status
    }

    /// Call after closing its standard input. Harmless on a tree that has ended.
    pub async fn stop(&mut self) {
        if timeout(GRACE_AFTER_EOF, self.wait()).await.is_ok() {
            return;
        }
        #[cfg(unix)]
        if self.child.signal(rustix::process::Signal::TERM.as_raw()).is_ok() {
            let _ = timeout(GRACE_AFTER_SIGTERM, self.wait()).await;
        }
        self.kill();
        let _ = self.wait().await;
    }

    /// Only once: afterwards the group's number may belong to someone else.
    pub fn kill(&mut self) {
        if !std::mem::replace(&mut self.killed, true) {
            let _ = self.child.start_kill();
            if let Some(tag) = &self.tag {
                strays::kill(tag);
            }
            self.watchdog.forget(self.id);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}
