//! Turns an installed plugin into the command that its plan shows.

use std::collections::BTreeMap;

use plugyard_api::{Error, ErrorCode, Result, Secret, create_private_folder};
use plugyard_manifest::Launch;
use plugyard_sandbox::{Guard, Program};
use tokio::process::Command;

use crate::confinement;
use crate::egress::{Egress, Subject};
use crate::engine::Engine;
use crate::logs::LogWriter;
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

/// A command that is ready to spawn.
pub struct Prepared {
    pub command: Command,
    /// Serves its connections, if it is confined.
    pub egress: Option<Egress>,
    pub guard: Guard,
}

pub async fn prepare(
    engine: &Engine,
    plugin: &Installed,
    secrets: &BTreeMap<String, Secret>,
    subject: Subject,
    log: &LogWriter,
) -> Result<Prepared> {
    let program = program(plugin, secrets)?;
    create_private_folder(plugin.plan.data_folder.as_ref())?;
    let Some(sandbox) = confinement::check_protection(engine, &plugin.plan).await? else {
        return Ok(Prepared { command: program.command(), egress: None, guard: Guard::default() });
    };
    let policy =
        confinement::plugin_policy(engine, &plugin.plan, &plugin.values, &plugin.grants, &plugin.environment);
    confinement::create_missing(&policy);
    let confined = sandbox.confine(&policy, program).map_err(|error| {
        let message = format!("The sandbox for `{}` could not be set up: {error}.", plugin.name());
        Error::new(
            ErrorCode::StartFailed,
            message,
            "If its files are gone, install it again; else run `plugyard doctor`.",
        )
    })?;
    for grant in policy.grants.iter().filter(|grant| grant.is_left_out()) {
        log.note(&format!(
            "{} is not available to it: it is missing, or has become a link.",
            grant.path.display()
        ));
    }
    let egress = Egress::serve(engine.handle(), confined.attempts, subject, Some(log.clone()));
    Ok(Prepared { command: confined.command, egress: Some(egress), guard: confined.guard })
}

fn program(plugin: &Installed, secrets: &BTreeMap<String, Secret>) -> Result<Program> {
    let mut values = plugin.values.clone();
    values.extend(secrets.iter().map(|(name, Secret(value))| (name.clone(), vec![value.clone()])));
    let Launch::Process { command: argv, env, cwd } = plugin.plan.launch(&values) else {
        return Err(Error::internal("a remote plugin has no process"));
    };
    Ok(Program { argv, env: plugin.environment.clone().into_iter().chain(env).collect(), cwd: cwd.into() })
}
