//! `desktop`, and the offer to start at login.

use std::process::ExitCode;

use plugyard_api::{DesktopChoices, Empty, LanguageChoice, Result, methods};

use super::Context;
use crate::arguments::{DesktopArguments, LanguageName, OnOff};
use crate::render;

pub async fn run(context: &Context, arguments: DesktopArguments) -> Result<ExitCode> {
    let choices = DesktopChoices {
        language: arguments.language.map(|name| match name {
            LanguageName::System => LanguageChoice::System,
            LanguageName::En => LanguageChoice::English,
            LanguageName::ZhCn => LanguageChoice::SimplifiedChinese,
        }),
        notifications: arguments.notifications.map(OnOff::is_on),
        start_at_login: arguments.start_at_login.map(OnOff::is_on),
    };
    context.terminal.show(&context.call::<methods::ChooseDesktop>(&choices).await?, render::desktop)
}

/// Without it, an auto-start plugin waits for something else to start the service.
pub async fn suggest_start_at_login(context: &Context) -> Result<()> {
    if context.terminal.interactive {
        let preferences = context.call::<methods::GetDesktop>(&Empty {}).await?;
        if !preferences.start_at_login && !preferences.login_answered {
            context
                .terminal
                .say("To have it start when you log in, run `plugyard desktop --start-at-login on`.");
        }
    }
    Ok(())
}
