//! What the tray's menu says and offers. Of a plugin's own text it shows only the name, which is plain.

use plugyard_api::{AttentionKind, Language, Message, PluginState, PluginSummary, message};
use tauri::menu::{CheckMenuItem, Menu, MenuBuilder, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Wry};

const NEEDS_LISTED: usize = 8;

#[derive(PartialEq)]
pub struct Status {
    pub language: Language,
    /// `None` while the service is not running.
    plugins: Option<Vec<Row>>,
}

#[derive(PartialEq)]
struct Row {
    name: String,
    enabled: bool,
    running: bool,
    need: Option<Message>,
}

impl Status {
    pub fn stopped(language: Language) -> Self {
        Self { language, plugins: None }
    }

    pub fn of(plugins: &[PluginSummary], language: Language) -> Self {
        let row = |plugin: &PluginSummary| Row {
            name: plugin.name.clone(),
            enabled: plugin.enabled,
            running: plugin.state == PluginState::Running,
            need: need(plugin),
        };
        Self { language, plugins: Some(plugins.iter().map(row).collect()) }
    }

    pub fn needs_user(&self) -> bool {
        self.rows().any(|row| row.need.is_some())
    }

    pub fn headline(&self) -> String {
        let available = self.rows().filter(|row| row.enabled).count();
        let running = self.rows().filter(|row| row.running).count();
        let headline = match self.plugins.as_deref() {
            None => message!(tray_service_stopped),
            Some([]) => message!(tray_no_plugins),
            Some(_) => message!(tray_counts(available, running)),
        };
        headline.in_language(self.language)
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.plugins.iter().flatten()
    }
}

/// The most pressing thing that a plugin needs from the user.
fn need(summary: &PluginSummary) -> Option<Message> {
    let plugin = &summary.name;
    let has = |kind: AttentionKind| summary.attention.iter().any(|attention| attention.kind == kind);
    Some(match summary.state {
        PluginState::Disabled => return None,
        PluginState::Failed => message!(tray_failed(plugin)),
        PluginState::NeedsSetup => message!(tray_needs_setup(plugin)),
        PluginState::Locked => message!(tray_locked(plugin)),
        PluginState::NeedsSignIn => message!(tray_needs_sign_in(plugin)),
        _ if has(AttentionKind::SignIn) => message!(tray_needs_sign_in(plugin)),
        _ if has(AttentionKind::BlockedHost) => message!(tray_blocked_host(plugin)),
        _ if has(AttentionKind::BlockedFile) => message!(tray_blocked_file(plugin)),
        _ if has(AttentionKind::BlockedPort) => message!(tray_blocked_port(plugin)),
        _ if has(AttentionKind::ToolsChanged) => message!(tray_tools_changed(plugin)),
        _ if has(AttentionKind::Withdrawn) => message!(tray_withdrawn(plugin)),
        _ if has(AttentionKind::Update) => message!(tray_update(plugin)),
        _ => return None,
    })
}

pub enum Action {
    Open,
    Show(String),
    Switch { name: String, on: bool },
    StartService,
    Quit,
}

impl Action {
    pub fn from_id(id: &str) -> Option<Self> {
        Some(match id.split_once(':').unwrap_or((id, "")) {
            ("open", _) => Self::Open,
            ("show", name) => Self::Show(name.to_owned()),
            (verb @ ("enable" | "disable"), name) => {
                Self::Switch { name: name.to_owned(), on: verb == "enable" }
            }
            ("start", _) => Self::StartService,
            ("quit", _) => Self::Quit,
            _ => return None,
        })
    }
}

pub fn build(app: &AppHandle, status: &Status) -> tauri::Result<Menu<Wry>> {
    let say = |message: Message| message.in_language(status.language);
    let mut menu = MenuBuilder::new(app).item(&MenuItem::new(app, status.headline(), false, None::<&str>)?);
    for (name, need) in
        status.rows().filter_map(|row| Some((&row.name, row.need.clone()?))).take(NEEDS_LISTED)
    {
        menu = menu.text(format!("show:{name}"), say(need));
    }
    match status.plugins.as_deref() {
        None => menu = menu.text("start", say(message!(tray_start_service))),
        Some([]) => {}
        Some(rows) => {
            let mut switches = SubmenuBuilder::new(app, say(message!(tray_switches)));
            for Row { name, enabled, .. } in rows {
                let id = format!("{}:{name}", if *enabled { "disable" } else { "enable" });
                switches =
                    switches.item(&CheckMenuItem::with_id(app, id, name, true, *enabled, None::<&str>)?);
            }
            menu = menu.separator().item(&switches.build()?);
        }
    }
    menu.separator().text("open", say(message!(tray_open))).text("quit", say(message!(tray_quit))).build()
}
