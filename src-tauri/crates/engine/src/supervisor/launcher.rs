//! Turns an installed plugin into the command that its plan shows.

use std::collections::BTreeMap;

use plugyard_api::{Error, ErrorCode, Result, Secret, create_private_folder};
use plugyard_manifest::Launch;
use tokio::process::Command;

use crate::engine::Engine;
use crate::store::Installed;

/// The reasons not to start that are known without trying.
pub fn check_startable(engine: &Engine, plugin: &Installed) -> Result<()> {
    let name = plugin.name();
    if !plugin.enabled {
        let hint = format!("Switch it on in Plugyard, or with `plugyard enable {name}`.");
        return Err(Error::new(ErrorCode::Disabled, format!("`{name}` is switched off."), hint));
    }
    let missing = plugin.missing_settings();
    if let Some(first) = missing.first() {
        let names: Vec<_> = missing.iter().map(|setting| setting.name.as_str()).collect();
        let flag = if first.secret {
            format!("--secret {}", first.name)
        } else {
            format!("--set {}=VALUE", first.name)
        };
        return Err(Error::new(
            ErrorCode::NeedsSetup,
            format!("`{name}` needs a value for {}.", names.join(", ")),
            format!("Fill in its settings in Plugyard, or run `plugyard config {name} {flag}`."),
        ));
    }
    engine.secrets.check_readable(&plugin.secrets)
}

pub fn command(plugin: &Installed, secrets: &BTreeMap<String, Secret>) -> Result<Command> {
    let mut values = plugin.values.clone();
    values.extend(secrets.iter().map(|(name, Secret(value))| (name.clone(), vec![value.clone()])));
    let Launch::Process { command: argv, env, cwd } = plugin.plan.launch(&values) else {
        return Err(Error::internal("a remote plugin has no process"));
    };
    let (program, arguments) =
        argv.split_first().ok_or_else(|| Error::internal("the plan has no command"))?;
    create_private_folder(plugin.plan.data_folder.as_ref())?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(cwd).env_clear().envs(&plugin.environment).envs(env);
    Ok(command)
}
