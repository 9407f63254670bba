//! One process per state folder: a second launch hands over what it was given, and an upgrade replaces it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plugyard_api::{Home, Result};
use tauri::{AppHandle, Manager};

use crate::arguments::Arguments;
use crate::bridge::Calls;
use crate::service::Service;
use crate::{tray, window};

/// This program's file as it was at the start. Once an upgrade has replaced it, the system forgets its path.
pub struct Executable {
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl Executable {
    pub fn current() -> Self {
        let path = std::env::current_exe().unwrap_or_default();
        Self { modified: modified(&path), path }
    }

    pub fn is_replaced(&self) -> bool {
        modified(&self.path).is_some_and(|now| Some(now) != self.modified)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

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

#[tauri::command]
pub fn restart(app: AppHandle) -> Result<()> {
    relaunch(&app, &[], Path::new("."))
}

/// Tauri's own restart would open this launch's files a second time.
pub fn relaunch(app: &AppHandle, arguments: &[String], folder: &Path) -> Result<()> {
    let mut command = std::process::Command::new(&app.state::<Executable>().path);
    command.args(app.state::<Service>().connector()?.home().arguments()).args(arguments).current_dir(folder);
    let handle = app.clone();
    // On a thread of its own: giving up the name waits for the bus, which may be what called this.
    std::thread::spawn(move || {
        tauri_plugin_single_instance::destroy(&handle);
        handle.exit(i32::from(command.spawn().is_err()));
    });
    Ok(())
}

/// Lets an install or a sign-in finish. Then only a tray that can be seen is a reason to stay.
pub async fn exit_unless_needed(app: AppHandle) {
    app.state::<Calls>().finished().await;
    if !tray::is_shown(&app).await && !window::is_open(&app) {
        app.exit(0);
    }
}
