//! One window per state folder: a second launch hands its files to the first.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use plugyard_api::Home;
use tauri::{AppHandle, Manager};

use crate::arguments::Arguments;
use crate::opened::Opened;

/// Instances find each other by identifier. Sharing one across homes would install into the wrong home.
pub fn scope_to_home(identifier: &mut String, home: &Home) {
    if !home.is_default() {
        let mut hasher = DefaultHasher::new();
        home.root().hash(&mut hasher);
        *identifier = format!("{identifier}.home{:x}", hasher.finish());
    }
}

pub fn on_second_launch(app: &AppHandle, argv: Vec<String>, folder: String) {
    app.state::<Opened>().add(Arguments::parse(argv, Path::new(&folder)).files);
    bring_to_front(app);
}

pub fn bring_to_front(app: &AppHandle) {
    if let Some(window) = app.get_webview_window("main") {
        // A window manager may refuse; the review is waiting either way.
        let _ = window.unminimize();
        let _ = window.set_focus();
    }
}
