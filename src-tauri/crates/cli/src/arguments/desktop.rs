//! The flags of `desktop`.

use clap::{Args, ValueEnum};

use super::OnOff;

#[derive(Args)]
pub struct DesktopArguments {
    /// The language of the window, the tray and notifications
    #[arg(long)]
    pub language: Option<LanguageName>,
    /// Notify you of what waits for a decision. A widening of permissions always is notified
    #[arg(long)]
    pub notifications: Option<OnOff>,
    /// Start the service, and with it the auto-start plugins, when you log in
    #[arg(long)]
    pub start_at_login: Option<OnOff>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LanguageName {
    System,
    En,
    #[value(name = "zh-CN")]
    ZhCn,
}
