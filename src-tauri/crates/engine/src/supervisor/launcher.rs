//! Turns an installed plugin into the command that its plan shows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plugyard_api::{Error, ErrorCode, Result, Secret, create_private_folder};
use plugyard_manifest::{Launch, Mode};
use plugyard_sandbox::{Guard, Program};
use tokio::process::Command;

use crate::confinement;
use crate::egress::{Egress, Subject};
use crate::engine::Engine;
use crate::logs::LogWriter;
use crate::missing_settings::check_set_up;
use crate::session::{Setting, User};
use crate::store::Installed;
use crate::sync::step_aside;

/// The reasons not to start that are known without trying.
pub fn check_startable(engine: &Engine, plugin: &Installed) -> Result<()> {
    let name = plugin.name();
    if !plugin.enabled {
        let hint = format!("Switch it on in Plugyard, or with `plugyard enable {name}`.");
        return Err(Error::new(ErrorCode::Disabled, format!("`{name}` is switched off."), hint));
    }
    engine.policies.check_plan(&plugin.plan)?;
    check_set_up(plugin)?;
    engine.secrets.check_readable(plugin.secrets.values())?;
    engine.accounts.check(engine, plugin)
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
    program: Program,
    subject: Subject,
    log: &LogWriter,
) -> Result<Prepared> {
    create_private_folder(plugin.plan.data_folder.as_ref())?;
    let Some(sandbox) = confinement::check_protection(engine, &plugin.plan).await? else {
        return Ok(Prepared { command: program.command(), egress: None, guard: Guard::default() });
    };
    let policy =
        confinement::plugin_policy(engine, &plugin.plan, &plugin.values, &plugin.grants, &plugin.environment);
    confinement::create_missing(&policy);
    let confined = step_aside(|| sandbox.confine(&policy, program)).map_err(|error| {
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

pub fn launch(plugin: &Installed, secrets: &BTreeMap<String, Secret>) -> Launch {
    let mut values = plugin.values.clone();
    values.extend(secrets.iter().map(|(name, Secret(value))| (name.clone(), vec![value.clone()])));
    plugin.plan.launch_in(&values, plugin.plan.data_folder.as_ref())
}

/// A `per-client` process works in its client's folder, unless its command rests on the planned one.
pub fn program(
    engine: &Engine,
    plugin: &Installed,
    argv: Vec<String>,
    env: BTreeMap<String, String>,
    mut cwd: PathBuf,
    setting: &Setting,
) -> Program {
    let is_relative = |argument: &String| {
        argument == "-m"
            || (!argument.is_empty() && Path::new(argument).is_relative() && cwd.join(argument).is_file())
    };
    if let Some(owner) = &setting.owner
        && plugin.plan.manifest.server.cwd.is_none()
        && !argv.iter().any(is_relative)
    {
        match client_folder(engine, plugin, owner) {
            Some(folder) => cwd = folder,
            None => {
                setting.log.note("Its client's working folder is not granted to it, so it works in its own.")
            }
        }
    }
    Program { argv, env: plugin.environment.clone().into_iter().chain(env).collect(), cwd }
}

/// The roots for a plugin whose client cannot be asked: that client's folder, or else the granted ones.
pub fn roots(engine: &Engine, plugin: &Installed, owner: Option<&User>) -> Vec<PathBuf> {
    match owner.and_then(|owner| client_folder(engine, plugin, owner)) {
        Some(folder) => vec![folder],
        None => granted_folders(engine, plugin)
            .filter(|folder| *folder != Path::new(&plugin.plan.root_folder))
            .collect(),
    }
}

/// If the plugin can see it.
fn client_folder(engine: &Engine, plugin: &Installed, client: &User) -> Option<PathBuf> {
    let is_visible = |folder: &PathBuf| match plugin.plan.mode {
        Mode::Host => true,
        Mode::Confined => {
            confinement::can_grant(engine, folder)
                && granted_folders(engine, plugin).any(|granted| folder.starts_with(granted))
        }
        Mode::Container | Mode::Remote => false,
    };
    client.folder.clone().filter(|folder| folder.is_dir() && is_visible(folder))
}

fn granted_folders(engine: &Engine, plugin: &Installed) -> impl Iterator<Item = PathBuf> {
    let is_local = matches!(plugin.plan.mode, Mode::Confined | Mode::Host);
    let paths = plugin.granted().into_iter().filter_map(|permission| permission.path(&engine.user_home));
    paths.filter(move |path| is_local && path.is_dir())
}
