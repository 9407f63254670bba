//! The graphical session that the user was last seen in. An AI client may have started the service outside it.

use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::Language;
use plugyard_api::wire::Caller;

use crate::environment::{SESSION_BUS, Variables, only};
use crate::sync::lock;

const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
/// The first that is set wins.
const LOCALES: [&str; 4] = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];
const OTHERS: [&str; 3] = [SESSION_BUS, "XAUTHORITY", "GTK_THEME"];
const SYSTEMD_LIMIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct DesktopSession(Mutex<Variables>);

impl DesktopSession {
    pub fn learn(&self, caller: &Caller) {
        self.keep(&caller.env);
    }

    fn keep(&self, variables: &Variables) {
        if DISPLAYS.iter().any(|name| variables.contains_key(*name)) {
            let known = [&DISPLAYS[..], &LOCALES, &OTHERS].concat();
            *lock(&self.0) = only(variables, |name| name.starts_with("XDG_") || known.contains(&name));
        }
    }

    /// What a window needs besides the service's own variables.
    pub(super) async fn variables(&self, bus: Option<String>) -> Variables {
        if lock(&self.0).is_empty() {
            self.keep(&ask_systemd(bus).await.unwrap_or_default());
        }
        lock(&self.0).clone()
    }

    pub(super) fn language(&self) -> Language {
        let variables = lock(&self.0);
        let locale = LOCALES.iter().filter_map(|name| variables.get(*name)).find(|value| !value.is_empty());
        locale.map_or_else(Language::of_system, |locale| Language::of_locale(locale))
    }
}

/// Most Linux desktops tell the user's systemd about their display.
async fn ask_systemd(bus: Option<String>) -> Option<Variables> {
    let mut command = tokio::process::Command::new("systemctl");
    command.args(["--user", "show-environment"]).envs(bus.map(|bus| (SESSION_BUS, bus))).kill_on_drop(true);
    let printed = tokio::time::timeout(SYSTEMD_LIMIT, command.output()).await.ok()?.ok()?.stdout;
    let printed = String::from_utf8_lossy(&printed);
    let pairs = printed.lines().filter_map(|line| line.split_once('='));
    Some(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}
