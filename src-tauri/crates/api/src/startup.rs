//! Starting the service so that it outlives whoever asked for it.

use std::io;
use std::path::Path;
use std::process::{Output, Stdio};

use tokio::process::Command;
use tokio::task::JoinHandle;

use crate::{Home, Result, failure};

/// Holds what the service prints, which is nothing unless it fails to start.
pub(crate) struct StartedService(JoinHandle<io::Result<Output>>);

impl StartedService {
    pub(crate) fn spawn(program: &Path, home: &Home) -> Result<Self> {
        let mut command = Command::new(program);
        command
            .arg("--home")
            .arg(home.root())
            .args(["--json", "service", "run", "--detach"])
            .current_dir(home.root())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x800_0000;
            command.creation_flags(CREATE_NO_WINDOW);
        }
        command.spawn().map(|child| Self(tokio::spawn(child.wait_with_output()))).map_err(|error| {
            failure!(ServiceUnavailable, service_not_started(program, error), next_install_plugyard)
        })
    }

    /// `None` while it runs. It ends without an error when another service got there first.
    pub(crate) async fn outcome(&mut self) -> Option<Result<()>> {
        if !self.0.is_finished() {
            return None;
        }
        let printed = (&mut self.0).await.ok().and_then(Result::ok).map(|output| output.stdout);
        let failure = serde_json::from_slice::<serde_json::Value>(&printed.unwrap_or_default())
            .and_then(|mut failure| serde_json::from_value(failure["error"].take()));
        Some(failure.map_or(Ok(()), Err))
    }
}

impl Drop for StartedService {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The system releases the lock when the service ends, however it ends.
pub(crate) fn service_holds_lock(home: &Home) -> bool {
    std::fs::File::open(home.service_lock()).is_ok_and(|lock| lock.try_lock_shared().is_err())
}
