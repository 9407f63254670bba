//! Starting the service so that it outlives whoever asked for it.

use std::path::Path;
use std::process::Stdio;

use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};

use crate::{Error, ErrorCode, Home, Result};

pub(crate) struct StartedService(Child);

impl StartedService {
    pub(crate) fn spawn(program: &Path, home: &Home) -> Result<Self> {
        let mut command = Command::new(program);
        command
            .arg("--home")
            .arg(home.root())
            .args(["--json", "service", "run", "--detached"])
            .current_dir(home.root())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            const CREATE_NO_WINDOW: u32 = 0x800_0000;
            command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
        }
        command.spawn().map(Self).map_err(|error| {
            Error::new(
                ErrorCode::ServiceUnavailable,
                format!("The service could not be started from {}: {error}", program.display()),
                "Install Plugyard again.",
            )
        })
    }

    /// `None` while it runs. It ends well when another service got there first.
    pub(crate) async fn outcome(&mut self) -> Option<Result<()>> {
        let status = self.0.try_wait().ok()??;
        if status.success() {
            return Some(Ok(()));
        }
        let mut printed = String::new();
        if let Some(mut stdout) = self.0.stdout.take() {
            let _ = stdout.read_to_string(&mut printed).await;
        }
        let reported = serde_json::from_str::<serde_json::Value>(&printed)
            .and_then(|mut failure| serde_json::from_value(failure["error"].take()));
        Some(Err(
            reported.unwrap_or_else(|_| Error::internal(format!("the service ended at start with {status}")))
        ))
    }
}

/// The system releases the lock when the service ends, however it ends.
pub(crate) fn service_holds_lock(home: &Home) -> bool {
    std::fs::File::open(home.service_lock()).is_ok_and(|lock| lock.try_lock_shared().is_err())
}
