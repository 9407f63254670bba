//! Opens the user's browser, through a helper that gets the caller's session rather than the service's.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use plugyard_api::wire::Caller;
use tokio::time::timeout;

use crate::helpers;
use crate::paths::Paths;

/// A helper that takes longer is waiting for the browser that it has started.
const HELPER_LIMIT: Duration = Duration::from_secs(5);

/// Returns whether a browser seems to have opened.
pub async fn open_browser(paths: &Paths, caller: &Caller, url: &str) -> bool {
    let is_set = |name: &str| caller.env.get(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].into_iter().any(is_set) {
        return false;
    }
    let mut command = helpers::command(&paths.program, helpers::BROWSER);
    command.arg(url).env_clear().envs(&caller.env);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    timeout(HELPER_LIMIT, command.status())
        .await
        .map_or(true, |status| status.is_ok_and(|status| status.success()))
}

pub fn run_browser_helper(url: &str) -> io::Result<()> {
    webbrowser::open(url)
}
