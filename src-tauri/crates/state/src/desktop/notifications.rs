//! Tells the user of what waits for a decision, and of every widening.
//!
//! A helper process shows each, since it can be given a session that the service was not started in.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use plugyard_api::{BlockedKind, BlockedRequest, Language};
use plugyard_manifest::{PROJECT, describe_path, visible};
use plugyard_sandbox::Spawner;
use tokio::io::AsyncReadExt;
use tokio::process::Command;
use tokio::time::timeout;

use crate::environment::SESSION_BUS;
use crate::helpers;
use crate::paths::Paths;
use crate::secrets::Secrets;
use crate::store::{DesktopPreference, Preference, Store};

/// For how long a click still opens the window.
const CLICK_LIMIT: Duration = Duration::from_secs(10 * 60);
/// What the helper prints after a click.
const CLICKED: &str = "clicked";

/// Each `&str` that is not named holds one of the service's own sentences, in English.
pub enum Notice<'a> {
    Widened(&'a str),
    Blocked(&'a BlockedRequest),
    UpdateAvailable { version: &'a str },
    UpdateStopped(&'a str),
    ToolsChanged,
    SignInNeeded(&'a str),
    GaveUp,
}

impl Notice<'_> {
    fn text(&self, plugin: &str, language: Language) -> String {
        let (english, chinese) = match self {
            Self::Widened(note) => (format!("{plugin}: {note}"), format!("{plugin} 获得了一项批准：{note}")),
            Self::Blocked(BlockedRequest { kind, target, .. }) => {
                let (place, place_in_chinese) = (describe_path(target), target.replace(PROJECT, "当前项目"));
                let (english, chinese) = match kind {
                    BlockedKind::Host => (format!("reach {target}"), format!("访问 {target}")),
                    BlockedKind::Read => (format!("read {place}"), format!("读取 {place_in_chinese}")),
                    BlockedKind::Write => (format!("change {place}"), format!("修改 {place_in_chinese}")),
                    BlockedKind::Port => (
                        format!("accept connections on port {target}"),
                        format!("在端口 {target} 上接受连接"),
                    ),
                    BlockedKind::Tool => (format!("offer the tool {target}"), format!("提供工具 {target}")),
                };
                (
                    format!("{plugin} wants to {english}. Allow or refuse that in Plugyard."),
                    format!("{plugin} 想{chinese}。请在 Plugyard 中允许或拒绝。"),
                )
            }
            Self::UpdateAvailable { version } => (
                format!("{plugin} {version} is available. Review the update in Plugyard."),
                format!("{plugin} {version} 已发布。请在 Plugyard 中审核此更新。"),
            ),
            Self::UpdateStopped(cause) => {
                ((*cause).to_owned(), format!("{plugin} 的自动更新已停止。请在 Plugyard 中审核此更新。"))
            }
            Self::ToolsChanged => (
                format!(
                    "{plugin}: Its tools have changed. Clients keep the approved ones until you have reviewed that."
                ),
                format!("{plugin} 的工具已更改。在你审核之前，客户端继续使用已批准的工具。"),
            ),
            Self::SignInNeeded(cause) => (
                format!("{cause} Connect it under Accounts in Plugyard."),
                format!("{plugin} 需要重新登录。请在 Plugyard 的“账号”中连接。"),
            ),
            Self::GaveUp => (
                format!("{plugin} keeps failing, so it is no longer restarted. See its log in Plugyard."),
                format!("{plugin} 反复失败，已不再重启。请在 Plugyard 中查看其日志。"),
            ),
        };
        language.pick(english, chinese)
    }
}

#[derive(Clone)]
pub struct Notifier {
    pub(crate) paths: Arc<Paths>,
    pub(crate) store: Arc<Store>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) spawner: Spawner,
    pub session: Arc<super::DesktopSession>,
}

impl Notifier {
    /// The one that the user has chosen, or else that of their desktop.
    pub fn language(&self) -> Language {
        self.store.preference().unwrap_or(DesktopPreference::DEFAULT).language.or(self.session.language())
    }

    /// Does not wait, and does nothing where there is no desktop.
    pub fn notify(&self, plugin: &str, notice: Notice<'_>) {
        let chosen = self.store.preference().unwrap_or(DesktopPreference::DEFAULT);
        // Any program of the user's can make that choice, so it must not hide a widening.
        if !chosen.notifications && !matches!(notice, Notice::Widened(_)) {
            return;
        }
        let language = self.language();
        let mut command = helpers::command(&self.paths.program, helpers::NOTIFICATION);
        command
            .arg(visible(&notice.text(plugin, language)))
            .args(super::app_command(&self.paths).map(|_| language.pick("Open", "打开")))
            .envs(self.secrets.session_bus().map(|bus| (SESSION_BUS, bus)));
        let Ok((helper, _, mut printed, _)) = self.spawner.spawn(command) else { return };
        let (notifier, plugin) = (self.clone(), plugin.to_owned());
        tokio::spawn(async move {
            let mut answer = String::new();
            let _ = timeout(CLICK_LIMIT, printed.read_to_string(&mut answer)).await;
            drop(helper);
            if answer.trim() == CLICKED
                && let Err(error) = notifier.open_page(&plugin).await
            {
                tracing::warn!("the window could not be opened: {error}");
            }
        });
    }

    async fn open_page(&self, plugin: &str) -> io::Result<()> {
        let words = super::app_command(&self.paths).ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .args(["--show", &format!("plugin:{plugin}")])
            .envs(self.secrets.session_bus().map(|bus| (SESSION_BUS, bus)))
            .envs(self.session.variables(self.secrets.session_bus()).await)
            .stdout(std::process::Stdio::null());
        plugyard_sandbox::spawn_detached(command).map(drop)
    }
}

/// With an `action`, it waits for the notification to end, and says if that was by a click.
#[cfg(target_os = "linux")]
pub fn run_notification_helper(message: &str, action: Option<&str>) -> io::Result<()> {
    let mut notification = notify_rust::Notification::new();
    notification
        .appname("Plugyard")
        .summary("Plugyard")
        .icon("plugyard")
        .hint(notify_rust::Hint::DesktopEntry("plugyard".to_owned()))
        .body(&escape_markup(message));
    let Some(label) = action else { return notification.show().map(drop).map_err(io::Error::other) };
    notification.action("default", label).show().map_err(io::Error::other)?.wait_for_action(|taken| {
        if taken == "default" {
            println!("{CLICKED}");
        }
    });
    Ok(())
}

/// Not yet run on Windows.
#[cfg(windows)]
pub fn run_notification_helper(message: &str, _action: Option<&str>) -> io::Result<()> {
    notify_rust::Notification::new()
        .summary("Plugyard")
        .body(message)
        .show()
        .map(drop)
        .map_err(io::Error::other)
}

/// Not yet run on macOS. The message is an argument, so it is never read as script.
#[cfg(target_os = "macos")]
pub fn run_notification_helper(message: &str, _action: Option<&str>) -> io::Result<()> {
    let script = ["on run argv", "display notification (item 1 of argv) with title \"Plugyard\"", "end run"];
    let mut command = std::process::Command::new("/usr/bin/osascript");
    command.args(script.iter().flat_map(|line| ["-e", line])).args(["--", message]).status().map(drop)
}

pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
