//! The hidden commands by which the service starts its helpers from its own binary.

use std::path::Path;

use tokio::process::Command;

pub const BROWSER: &str = "browser-helper";
pub const NOTIFICATION: &str = "notification-helper";
pub const KEYCHAIN: &str = "keychain-helper";
pub const WATCHDOG: &str = "watchdog";

/// A command that runs this same binary in one of its helper roles.
pub fn command(program: &Path, role: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(role).env_remove("PLUGYARD_HOME");
    command
}
