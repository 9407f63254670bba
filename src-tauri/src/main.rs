//! The Plugyard window. It holds no rule of its own: everything goes to the service.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod arguments;
mod bridge;
mod instance;
mod opened;
mod service;
mod watcher;

use tauri::{DragDropEvent, Manager, WindowEvent};

use arguments::Arguments;
use opened::Opened;
use service::Service;

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse(std::env::args_os(), &std::env::current_dir().unwrap_or_default());
    let service = Service::locate(arguments.home);
    let opened = Opened::default();
    opened.add(arguments.files);

    let mut context = tauri::generate_context!();
    if let Ok(connector) = service.connector() {
        instance::scope_to_home(&mut context.config_mut().identifier, connector.home());
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(instance::on_second_launch))
        .plugin(tauri_plugin_dialog::init())
        .manage(service)
        .manage(opened)
        .manage(bridge::Calls::default())
        .manage(watcher::Watcher::default())
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::cancel,
            watcher::watch_service,
            opened::watch_opened
        ])
        .on_window_event(|window, event| {
            if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
                window.state::<Opened>().add(paths.iter().cloned());
            }
        })
        .build(context)?;

    app.run(on_run_event);
    Ok(())
}

/// Finder hands over a double-clicked file as an event, not as an argument.
#[cfg(target_os = "macos")]
fn on_run_event(app: &tauri::AppHandle, event: tauri::RunEvent) {
    if let tauri::RunEvent::Opened { urls } = event {
        app.state::<Opened>().add(urls.iter().filter_map(|url| url.to_file_path().ok()));
        instance::bring_to_front(app);
    }
}

#[cfg(not(target_os = "macos"))]
fn on_run_event(_: &tauri::AppHandle, _: tauri::RunEvent) {}
