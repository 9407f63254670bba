//! The user's desktop: its browser, notifications and login, and the choices about them.

mod browser;
mod login;
mod notifications;
mod session;

pub use browser::{open_browser, run_browser_helper};
pub use notifications::{Notice, escape_markup, notify, run_notification_helper};
use plugyard_api::{DesktopChoices, DesktopPreferences, Event, Result};
pub use session::Session;

use self::login::LoginEntry;
use crate::engine::{Engine, Request};
use crate::store::DesktopPreference;

pub fn preferences(engine: &Engine, request: &Request) -> Result<DesktopPreferences> {
    let DesktopPreference { language, notifications, login_answered } = engine.store.preference()?;
    // The entry itself is the record, since the desktop's own settings can switch it off.
    let start_at_login = LoginEntry::new(engine, &request.caller).is_on();
    Ok(DesktopPreferences { language, notifications, start_at_login, login_answered })
}

pub fn choose(engine: &Engine, request: &Request, choices: DesktopChoices) -> Result<DesktopPreferences> {
    if let Some(on) = choices.start_at_login {
        LoginEntry::new(engine, &request.caller).switch(on)?;
    }
    let before: DesktopPreference = engine.store.preference()?;
    engine.store.save_preference(&DesktopPreference {
        language: choices.language.unwrap_or(before.language),
        notifications: choices.notifications.unwrap_or(before.notifications),
        login_answered: before.login_answered || choices.start_at_login.is_some(),
    })?;
    engine.announce(Event::PreferencesChanged);
    preferences(engine, request)
}

/// The command that starts the window on this home. `None` where only the command line is installed.
fn app_command(engine: &Engine) -> Option<Vec<String>> {
    let app = engine.program.with_file_name(format!("plugyard-app{}", std::env::consts::EXE_SUFFIX));
    app.is_file().then(|| [vec![app.display().to_string()], engine.home.arguments()].concat())
}
