//! What the tray's menu says and offers. Of a plugin's own text it shows only the name, which is plain.

use plugyard_api::{Language, PluginState, PluginSummary};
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
    need: Option<&'static str>,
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
            need: need(plugin).map(|(english, chinese)| language.pick(english, chinese)),
        };
        Self { language, plugins: Some(plugins.iter().map(row).collect()) }
    }

    pub fn needs_user(&self) -> bool {
        self.rows().any(|row| row.need.is_some())
    }

    pub fn headline(&self) -> String {
        let available = self.rows().filter(|row| row.enabled).count();
        let running = self.rows().filter(|row| row.running).count();
        match self.plugins.as_deref() {
            None => self.language.pick("The service is not running", "服务未运行").to_owned(),
            Some([]) => self.language.pick("No plugins yet", "还没有插件").to_owned(),
            Some(_) => self.language.pick(
                format!("{available} available, {running} running"),
                format!("{available} 个可用，{running} 个运行中"),
            ),
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.plugins.iter().flatten()
    }
}

/// The most pressing thing that it waits for, in English and in Chinese.
fn need(plugin: &PluginSummary) -> Option<(&'static str, &'static str)> {
    let has = |kind: &str| plugin.attention.iter().any(|attention| attention.kind == kind);
    Some(match plugin.state {
        PluginState::Disabled => return None,
        PluginState::Failed => ("Failed", "失败"),
        PluginState::NeedsSetup => ("Needs setup", "待设置"),
        PluginState::Locked => ("Secrets locked", "凭据已锁定"),
        state if state == PluginState::NeedsSignIn || has("sign-in") => ("Needs sign-in", "待登录"),
        _ if has("blocked-host") => ("Wants to reach a host", "请求访问主机"),
        _ if has("blocked-file") => ("Wants to use a file", "请求访问文件"),
        _ if has("blocked-port") => ("Wants to open a port", "请求开放端口"),
        _ if has("tools-changed") => ("Tools changed", "工具已更改"),
        _ if has("withdrawn") => ("Withdrawn", "已下架"),
        _ if has("update") => ("Update available", "有可用更新"),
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
    let language = status.language;
    let mut menu = MenuBuilder::new(app).item(&MenuItem::new(app, status.headline(), false, None::<&str>)?);
    for (name, need) in status.rows().filter_map(|row| Some((&row.name, row.need?))).take(NEEDS_LISTED) {
        menu = menu.text(format!("show:{name}"), format!("{name}{}{need}", language.pick(": ", "：")));
    }
    match status.plugins.as_deref() {
        None => menu = menu.text("start", language.pick("Start the service", "启动服务")),
        Some([]) => {}
        Some(rows) => {
            let mut switches =
                SubmenuBuilder::new(app, language.pick("Available to clients", "对客户端可用"));
            for Row { name, enabled, .. } in rows {
                let id = format!("{}:{name}", if *enabled { "disable" } else { "enable" });
                switches =
                    switches.item(&CheckMenuItem::with_id(app, id, name, true, *enabled, None::<&str>)?);
            }
            menu = menu.separator().item(&switches.build()?);
        }
    }
    menu.separator()
        .text("open", language.pick("Open Plugyard", "打开 Plugyard"))
        .text("quit", language.pick("Quit (plugins keep running)", "退出（插件继续运行）"))
        .build()
}
