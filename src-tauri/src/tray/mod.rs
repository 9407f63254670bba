//! The tray icon: it follows the service, with or without a window.

mod icon;
mod menu;

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use plugyard_api::{Connector, Empty, ErrorCode, Event, Language, Result, Switch, methods};
use tauri::async_runtime::spawn;
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager};
use tokio::sync::Notify;
use tokio::time::sleep;

use self::menu::{Action, Status};
use crate::bridge::Calls;
use crate::executable::{self, Executable};
use crate::opened::Item;
use crate::service::Service;
use crate::window;

const ID: &str = "plugyard";
/// At login the panel may come up after Plugyard.
const PANEL_PATIENCE: Duration = Duration::from_secs(8);
const FIRST_SCREEN_ALLOWANCE: Duration = Duration::from_secs(1);
/// A burst of changes gives one redraw.
const REST: Duration = Duration::from_millis(300);
const LOOK_FOR_SERVICE_EVERY: Duration = Duration::from_secs(3);

/// Asks for another look at the service.
static STALE: Notify = Notify::const_new();
/// A clicked check item flips by itself, and is wrong if the switch fails or is undone before the next look.
static FLIPPED: AtomicBool = AtomicBool::new(false);

/// Making it takes up the main thread, through which the page's first calls must pass.
pub fn start_soon(app: &AppHandle) {
    let app = app.clone();
    spawn(async move {
        sleep(FIRST_SCREEN_ALLOWANCE).await;
        start(&app);
    });
}

fn start(app: &AppHandle) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let handle = app.clone();
        let _ = app.run_on_main_thread(move || {
            // Tauri panics on a Linux that lacks the indicator library. The window works without a tray.
            if let Ok(Ok(tray)) = catch_unwind(AssertUnwindSafe(|| build(&handle))) {
                spawn(follow_service(tray));
            }
        });
    });
}

pub fn start_alone(app: &AppHandle) {
    start(app);
    let app = app.clone();
    spawn(async move {
        sleep(PANEL_PATIENCE).await;
        exit_unless_needed(app).await;
    });
}

pub async fn is_shown(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && desktop_has_tray().await.unwrap_or(false)
}

/// Stock GNOME has none, and nothing would show that Plugyard is still there.
#[cfg(target_os = "linux")]
async fn desktop_has_tray() -> Option<bool> {
    let bus = zbus::Connection::session().await.ok()?;
    let names = zbus::fdo::DBusProxy::new(&bus).await.ok()?;
    names.name_has_owner("org.kde.StatusNotifierWatcher".try_into().ok()?).await.ok()
}

#[cfg(not(target_os = "linux"))]
async fn desktop_has_tray() -> Option<bool> {
    Some(true)
}

fn build(app: &AppHandle) -> tauri::Result<TrayIcon> {
    let mut tray = TrayIconBuilder::with_id(ID)
        .menu(&menu::build(app, &Status::stopped(Language::of_system()))?)
        .on_menu_event(|app, event| act(app, Action::from_id(event.id().as_ref())));
    if let Some(icon) = icon::draw(app, false) {
        tray = tray.icon(icon);
    }
    tray.build(app)
}

fn act(app: &AppHandle, action: Option<Action>) {
    let connector = app.state::<Service>().connector();
    match action {
        Some(Action::Open) => window::show(app, None),
        Some(Action::Show(name)) => window::show(app, [Item::Plugin { name }]),
        Some(Action::Quit) => app.exit(0),
        Some(Action::StartService) => drop(spawn(async move { connector?.client().await })),
        Some(Action::Switch { name, on }) => drop(spawn(async move {
            FLIPPED.store(true, Ordering::Relaxed);
            let switch =
                async { connector?.client().await?.call::<methods::SetEnabled>(&Switch { name, on }).await };
            // The redraw shows whether it worked.
            let _ = switch.await;
            STALE.notify_one();
        })),
        None => {}
    }
}

/// Never starts the service again by itself, or `plugyard service stop` would not hold.
async fn follow_service(tray: TrayIcon) {
    let app = tray.app_handle().clone();
    let Ok(connector) = app.state::<Service>().connector() else { return };
    let mut shown = Shown { tray, status: None };
    loop {
        let Err(error) = mirror(&connector, &mut shown).await;
        let is_outdated = error.code == ErrorCode::VersionMismatch && app.state::<Executable>().is_replaced();
        if is_outdated && !window::is_open(&app) {
            let _ = executable::relaunch(&app, &["--tray".to_owned()], Path::new("."));
            return;
        }
        let language = shown.status.as_ref().map_or_else(Language::of_system, |status| status.language);
        shown.draw(Status::stopped(language));
        loop {
            sleep(LOOK_FOR_SERVICE_EVERY).await;
            if connector.status().await.is_ok_and(|service| service.running) {
                break;
            }
        }
    }
}

async fn mirror(connector: &Connector, shown: &mut Shown) -> Result<Infallible> {
    let (mut events, mut client) = (connector.events().await?, connector.client().await?);
    let listen = async {
        loop {
            if let Event::PluginsChanged | Event::AccountsChanged | Event::PreferencesChanged =
                events.next().await?
            {
                STALE.notify_one();
            }
        }
    };
    let redraw = async {
        loop {
            let language = client.call::<methods::GetDesktop>(&Empty {}).await?.language;
            let plugins = client.call::<methods::ListPlugins>(&Empty {}).await?;
            shown.draw(Status::of(&plugins, language.or(Language::of_system())));
            sleep(REST).await;
            STALE.notified().await;
        }
    };
    tokio::select! {
        ended = listen => ended,
        ended = redraw => ended,
    }
}

struct Shown {
    tray: TrayIcon,
    status: Option<Status>,
}

impl Shown {
    /// Only on a change, since a new menu closes the one that is open.
    fn draw(&mut self, status: Status) {
        let was_flipped = FLIPPED.swap(false, Ordering::Relaxed);
        if !was_flipped && self.status.as_ref() == Some(&status) {
            return;
        }
        let app = self.tray.app_handle();
        let _ = self.tray.set_menu(menu::build(app, &status).ok());
        let _ = self.tray.set_tooltip(Some(status.headline()));
        if self.status.as_ref().is_some_and(Status::needs_user) != status.needs_user() {
            let _ = self.tray.set_icon(icon::draw(app, status.needs_user()));
        }
        self.status = Some(status);
    }
}

/// Lets an install or a sign-in finish. Then only a tray that can be seen is a reason to stay.
pub async fn exit_unless_needed(app: AppHandle) {
    app.state::<Calls>().finished().await;
    if !is_shown(&app).await && !window::is_open(&app) {
        app.exit(0);
    }
}
