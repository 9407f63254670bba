//! Gathers settings from flags, standard input and prompts.

use plugyard_api::{Result, Secret, SettingChanges};
use plugyard_manifest::{PlanView, SettingView, Values};

use crate::arguments::SettingArguments;
use crate::terminal::{Terminal, usage};

pub fn values(assignments: &[(String, String)]) -> Values {
    let mut values = Values::new();
    for (name, value) in assignments {
        values.entry(name.clone()).or_default().push(value.clone());
    }
    values
}

pub fn changes(terminal: Terminal, arguments: &SettingArguments) -> Result<SettingChanges> {
    let mut changes = SettingChanges {
        values: values(&arguments.set),
        from_environment: arguments.from_env.clone(),
        make_secret: arguments.make_secret.clone(),
        ..SettingChanges::default()
    };
    for name in &arguments.secret {
        changes.secrets.insert(name.clone(), read_secret(terminal, "--secret", name)?);
    }
    Ok(changes)
}

/// `name` is what the user wrote after `flag`.
pub fn read_secret(terminal: Terminal, flag: &str, name: &str) -> Result<Secret> {
    let Some((name, _)) = name.split_once('=') else { return terminal.secret(name) };
    Err(usage(
        format!("`{flag}` takes a name only, since other programs can read a command line."),
        format!("Pass `{flag} {name}`, and type or pipe the value."),
    ))
}

/// Asks for each required setting that has no value yet. An empty answer leaves it for later.
pub fn ask_for_missing(
    terminal: Terminal,
    plan: &PlanView,
    is_one_of_several: bool,
    changes: &mut SettingChanges,
) -> Result<()> {
    for SettingView { setting, is_set, in_environment, .. } in &plan.config {
        let full_name = format!("{}.{}", plan.name, setting.name);
        let name = if is_one_of_several { &full_name } else { &setting.name };
        let given = [&full_name, &setting.name].into_iter().any(|key| {
            changes.values.contains_key(key)
                || changes.secrets.contains_key(key)
                || changes.from_environment.contains(key)
        });
        if given || *is_set || !setting.required || !setting.default.is_empty() {
            continue;
        }
        if *in_environment && terminal.agrees(&format!("Fill {name} from your environment?"))? {
            changes.from_environment.push(name.clone());
        } else if setting.secret || changes.make_secret.contains(name) {
            changes.secrets.insert(name.clone(), terminal.secret(name)?);
        } else {
            changes.values.insert(name.clone(), vec![terminal.ask(&format!("{name}:"))?]);
        }
    }
    Ok(())
}
