//! The graphical session that the user was last seen in. An AI client may have started the service outside it.

use std::sync::Mutex;

use plugyard_api::Language;
use plugyard_api::wire::Caller;

use crate::environment::{SESSION_BUS, Variables};
use crate::sync::lock;

const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
/// The first that is set wins.
const LOCALES: [&str; 4] = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];
const OTHERS: [&str; 3] = [SESSION_BUS, "XAUTHORITY", "GTK_THEME"];

#[derive(Default)]
pub struct Session(Mutex<Variables>);

impl Session {
    pub fn learn(&self, caller: &Caller) {
        if DISPLAYS.iter().any(|name| caller.env.contains_key(*name)) {
            let mut kept = caller.env.clone();
            kept.retain(|name, _| {
                name.starts_with("XDG_")
                    || DISPLAYS.iter().chain(&LOCALES).chain(&OTHERS).any(|known| known == name)
            });
            *lock(&self.0) = kept;
        }
    }

    /// What a window needs besides the service's own variables.
    pub(super) fn variables(&self) -> Variables {
        lock(&self.0).clone()
    }

    pub(super) fn language(&self) -> Language {
        let variables = lock(&self.0);
        let locale = LOCALES.iter().filter_map(|name| variables.get(*name)).find(|value| !value.is_empty());
        locale.map_or_else(Language::of_system, |locale| Language::of_locale(locale))
    }
}
