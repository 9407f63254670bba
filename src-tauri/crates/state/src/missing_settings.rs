//! Says which settings a plugin lacks, and how to give them.

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::Setting;

use crate::store::Installed;

pub fn check_set_up(plugin: &Installed) -> Result<()> {
    let (name, missing) = (plugin.name(), plugin.missing_settings());
    if let Some(first) = missing.first() {
        let names: Vec<_> = missing.iter().map(|setting| setting.name.as_str()).collect();
        return Err(Error::new(
            ErrorCode::NeedsSetup,
            format!("`{name}` needs a value for {}.", names.join(", ")),
            format!("Fill in its settings in Plugyard, or run `{}`.", config_command(name, first)),
        ));
    }
    Ok(())
}

/// The command that gives a setting its value.
pub fn config_command(plugin: &str, setting: &Setting) -> String {
    format!("plugyard config {plugin} {}", setting_flag("", setting))
}

/// `prefix` is `PLUGIN.` where a command takes several plugins.
pub fn setting_flag(prefix: &str, setting: &Setting) -> String {
    let name = &setting.name;
    if setting.secret { format!("--secret {prefix}{name}") } else { format!("--set {prefix}{name}=VALUE") }
}
