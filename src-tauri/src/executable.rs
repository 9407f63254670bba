//! This program's file, and starting it afresh after an upgrade.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plugyard_api::Result;
use tauri::{AppHandle, Manager};

use crate::service::Service;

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
