//! The user's desktop: its browser and its notifications.

mod browser;
mod notifications;
mod session;

use crate::paths::Paths;
pub use browser::{open_browser, run_browser_helper};
pub use notifications::{Notifier, escape_markup, run_notification_helper};
pub use session::DesktopSession;

/// The command that starts the window on this home. `None` where only the command line is installed.
pub fn app_command(paths: &Paths) -> Option<Vec<String>> {
    let app = paths.program.with_file_name(format!("plugyard-app{}", std::env::consts::EXE_SUFFIX));
    app.is_file().then(|| [vec![app.display().to_string()], paths.home.arguments()].concat())
}
