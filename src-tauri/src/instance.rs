//! One process per state folder: a second launch hands over what it was given, and an upgrade replaces it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use plugyard_api::Home;
use tauri::{AppHandle, Manager};

use crate::arguments::Arguments;
use crate::executable::{Executable, relaunch};
use crate::window;

/// Instances find each other by identifier. Sharing one across homes would install into the wrong home.
pub fn scope_to_home(identifier: &mut String, home: &Home) {
    if !home.is_default() {
        let mut hasher = DefaultHasher::new();
        home.root().hash(&mut hasher);
        *identifier = format!("{identifier}.home{:x}", hasher.finish());
    }
}

pub fn on_second_launch(app: &AppHandle, argv: Vec<String>, folder: String) {
    let arguments = Arguments::parse(&argv, Path::new(&folder));
    let is_outdated = !window::is_open(app) && app.state::<Executable>().is_replaced();
    if is_outdated && relaunch(app, argv.get(1..).unwrap_or_default(), Path::new(&folder)).is_ok() {
        return;
    }
    if arguments.wants_window() {
        window::show(app, arguments.items);
    }
}
