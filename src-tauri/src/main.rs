//! The Plugyard window and tray. They hold no rule of their own: everything goes to the service.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod arguments;
mod bridge;
mod executable;
mod instance;
mod opened;
mod service;
mod tray;
mod watcher;
mod window;

use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Manager, RunEvent};

use arguments::Arguments;
use opened::Opened;
use service::Service;

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse(std::env::args_os(), &std::env::current_dir().unwrap_or_default());
    let wants_window = arguments.wants_window();
    let service = Service::locate(arguments.home);
    let opened = Opened::default();
    opened.add(arguments.items);

    let mut context = tauri::generate_context!();
    if let Ok(connector) = service.connector() {
        instance::scope_to_home(&mut context.config_mut().identifier, connector.home());
        // The service gets ready while the web view does. The page reports a failure.
        tauri::async_runtime::spawn(async move { connector.client().await });
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(instance::on_second_launch))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(window::REMEMBERED).build())
        .manage(service)
        .manage(opened)
        .manage(executable::Executable::current())
        .manage(bridge::Calls::default())
        .manage(watcher::Watcher::default())
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::cancel,
            executable::restart,
            watcher::watch_service,
            opened::watch_opened
        ])
        .on_page_load(|page, load| {
            if load.event() == PageLoadEvent::Finished {
                tray::start_soon(page.app_handle());
            }
        })
        .on_window_event(window::on_event)
        .setup(move |app| {
            // The folder of a double-clicked file must not become a plugin's project.
            let _ = std::env::home_dir().map(std::env::set_current_dir);
            if wants_window {
                window::create(app.handle())?;
            } else {
                tray::start_alone(app.handle());
            }
            Ok(())
        })
        .build(context)?;

    app.run(on_run_event);
    Ok(())
}

fn on_run_event(app: &AppHandle, event: RunEvent) {
    match event {
        // With no code, it is the last window that has closed.
        RunEvent::ExitRequested { code: None, api, .. } => {
            api.prevent_exit();
            tauri::async_runtime::spawn(tray::exit_unless_needed(app.clone()));
        }
        // Finder hands over a file or a link as an event, not as an argument.
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => window::show(app, urls.into_iter().filter_map(opened::Item::from_url)),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app, None),
        _ => {}
    }
}
