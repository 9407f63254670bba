//! The user's browser and notifications.
//!
//! A helper process reaches them, since it can be given a session that the service was not started in.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use plugyard_api::wire::Caller;
use tokio::time::timeout;

use crate::engine::{Engine, helper};
use crate::environment::SESSION_BUS;
use crate::helper_commands;

/// A helper that takes longer has started a browser that stays in front of it.
const HELPER_LIMIT: Duration = Duration::from_secs(5);

/// Returns whether one seems to have opened.
pub async fn open_browser(engine: &Engine, caller: &Caller, url: &str) -> bool {
    let has_screen = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]
        .iter()
        .any(|name| caller.env.get(*name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_screen {
        return false;
    }
    let mut command = helper(&engine.program, helper_commands::BROWSER);
    command
        .arg(url)
        .env_clear()
        .envs(&caller.env)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    timeout(HELPER_LIMIT, command.status())
        .await
        .map_or(true, |status| status.is_ok_and(|status| status.success()))
}

pub fn run_browser_helper(url: &str) -> io::Result<()> {
    webbrowser::open(url)
}

/// Does not wait, and does nothing where there is no desktop.
pub fn notify(engine: &Engine, message: &str) {
    let mut command = helper(&engine.program, helper_commands::NOTIFICATION);
    command
        .arg(plugyard_manifest::visible(message))
        .envs(engine.secrets.session_bus().map(|bus| (SESSION_BUS, bus)));
    if let Ok((mut helper, ..)) = engine.spawner.spawn(command) {
        tokio::spawn(async move { timeout(HELPER_LIMIT, helper.wait()).await });
    }
}

#[cfg(not(target_os = "macos"))]
pub fn run_notification_helper(message: &str) -> io::Result<()> {
    let body = if cfg!(windows) { message.to_owned() } else { escape_markup(message) };
    notify_rust::Notification::new()
        .appname("Plugyard")
        .summary("Plugyard")
        .body(&body)
        .show()
        .map(drop)
        .map_err(io::Error::other)
}

/// Not yet run on macOS. The message is an argument, so it is never read as script.
#[cfg(target_os = "macos")]
pub fn run_notification_helper(message: &str) -> io::Result<()> {
    let script = ["on run argv", "display notification (item 1 of argv) with title \"Plugyard\"", "end run"];
    let mut command = std::process::Command::new("/usr/bin/osascript");
    command.args(script.iter().flat_map(|line| ["-e", line])).args(["--", message]).status().map(drop)
}

pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
