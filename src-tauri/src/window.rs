//! The one window. Closing it frees the web view, and stops nothing.

use plugyard_api::Language;
use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, DragDropEvent, Manager, Url, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::opened::{Item, Opened};
use crate::watcher::Watcher;

const LABEL: &str = "main";
pub const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::MAXIMIZED);

pub fn is_open(app: &AppHandle) -> bool {
    app.get_webview_window(LABEL).is_some()
}

/// Brings the window to the front with `items`, and makes it if need be.
pub fn show(app: &AppHandle, items: impl IntoIterator<Item = Item>) {
    app.state::<Opened>().add(items);
    let handle = app.clone();
    // From another thread, since making a window inside an event handler deadlocks on Windows.
    tauri::async_runtime::spawn_blocking(move || match handle.get_webview_window(LABEL) {
        // A window manager may refuse; the review is waiting either way.
        Some(window) => drop((window.unminimize(), window.set_focus())),
        None => create(&handle).unwrap_or_else(|error| eprintln!("plugyard-app: {error}")),
    });
}

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let language = Language::of_system().tag();
    WebviewWindowBuilder::from_config(app, &app.config().app.windows[0])?
        .initialization_script(format!("window.__PLUGYARD__ = {{ systemLanguage: '{language}' }};"))
        // A content security policy stops neither of these.
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()
        .map(drop)
}

fn is_own_page(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == own && url.port().is_none()
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            window.state::<Opened>().add(paths.iter().cloned().map(Item::file));
        }
        // Now, since a process that stays in the tray may end with the session.
        WindowEvent::CloseRequested { .. } => drop(window.app_handle().save_window_state(REMEMBERED)),
        WindowEvent::Destroyed => {
            window.state::<Opened>().page_closed();
            window.state::<Watcher>().stop();
        }
        _ => {}
    }
}
