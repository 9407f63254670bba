//! Entries that work without Plugyard, for someone who is leaving it.

use std::collections::BTreeSet;

use plugyard_api::{ClientEdits, Error, ErrorCode, Result, Scope, Secret, Skipped};
use plugyard_manifest::{Code, Ecosystem, Launch, Plan, Transport, Values, sha256};
use plugyard_state::known_clients::Client;
use plugyard_state::mask::Mask;
use plugyard_state::store::Installed;
use serde_json::{Value, json};

use super::editor::Editor;
use super::file::{ConfigFile, name_at};
use super::masking::Masking;
use super::{backups, entry, git, originals};
use crate::engine::Engine;
use crate::saved_data;

const PLACEHOLDER: &str = "YOUR_NAME_HERE";

/// Changes whenever anything does that the original entry would not know of.
pub fn state_of(plugin: &Installed) -> String {
    let secrets: Vec<_> = plugin.secrets.values().map(|entry| &entry.account).collect();
    sha256(json!([plugin.plan.manifest_text, plugin.values, secrets]).to_string())
}

pub async fn eject(editor: &mut Editor<'_>, without_secrets: bool, outcome: &mut ClientEdits) -> Result<()> {
    let engine = editor.engine;
    let mut own = editor.own_entries();
    // A plugin that has an entry of its own gets no second one for the gateway's.
    own.sort_by_key(|(_, entry)| !matches!(entry.scope, Scope::Plugin(_)));
    let mut done = BTreeSet::new();
    for (path, entry) in own {
        let section = &path[..path.len() - 1];
        if entry.profile.is_some() {
            outcome.add_notes([format!(
                "{} gets every tool of its profile's plugins.",
                editor.file.client.title
            )]);
        }
        let targets = match &entry.scope {
            Scope::Plugin(name) => vec![(name.clone(), path.clone())],
            scope => {
                let offered = engine
                    .gateway
                    .offers
                    .get(&engine.store, scope)
                    .map(|offer| offer.enabled_plugins())
                    .unwrap_or_default();
                editor.disconnect(&path)?;
                offered.into_iter().map(|name| (name.clone(), [section, &[name]].concat())).collect()
            }
        };
        for (name, target) in targets {
            let is_new = done.insert((section.to_vec(), name.clone()));
            match engine.store.find_plugin(&name) {
                None => editor.disconnect(&target)?,
                Some(_) if target != path && !is_new => {}
                Some(_) if target != path && editor.file.get(&target).is_some() => {
                    let reason = format!("{} has an entry of that name already.", editor.file.client.title);
                    outcome.skipped.push(Skipped::because(name, reason));
                }
                Some(plugin) => match replace(editor, &target, &plugin, without_secrets, outcome).await {
                    Err(error) if error.code == ErrorCode::Unsupported => {
                        outcome.skipped.push(Skipped::failed(name, error))
                    }
                    replaced => replaced?,
                },
            }
        }
    }
    let own = editor.own_entries();
    for record in
        editor.records.clone().iter().filter(|record| own.iter().all(|(path, _)| *path != record.path))
    {
        editor.keep_only_backup(&record.path);
    }
    Ok(())
}

async fn replace(
    editor: &mut Editor<'_>,
    path: &[String],
    plugin: &Installed,
    without_secrets: bool,
    outcome: &mut ClientEdits,
) -> Result<()> {
    let has_secrets = !plugin.secrets.is_empty();
    let is_as_adopted = editor.record(path).is_some_and(|record| record.adopted_as == Some(state_of(plugin)));
    name_data(editor.engine, plugin, outcome);
    if is_as_adopted && !(has_secrets && without_secrets) {
        let Some(backup) = editor.record(path).and_then(|record| record.backup.as_ref()) else {
            // It only overrides a project's entry, which applies again.
            return editor.disconnect(path);
        };
        // A backup that cannot be opened is no reason to stay.
        if let Ok(original) = backups::open(editor.engine, backup).await
            && !originals::would_leak(editor, path, &original, &[]).await
        {
            outcome.writes_secrets |= has_secrets;
            return editor.put_back(path, original);
        }
    }
    let has_plain_secrets = write_direct(editor, path, plugin, without_secrets, outcome).await?;
    outcome.writes_secrets |= has_plain_secrets;
    Ok(())
}

/// For a plugin that a client stops using.
pub(super) fn name_data(engine: &Engine, Installed { plan, .. }: &Installed, outcome: &mut ClientEdits) {
    if outcome.data.iter().all(|data| data.plugin != plan.name) {
        outcome.data.extend(saved_data::in_data_folder(plan, false));
        outcome.data.extend(saved_data::beside_code(&engine.store, plan, false));
    }
}

/// Writes an entry that starts `plugin` as it is set up now. Returns whether its secrets are in that as plain text.
pub(super) async fn write_direct(
    editor: &mut Editor<'_>,
    path: &[String],
    plugin: &Installed,
    without_secrets: bool,
    outcome: &mut ClientEdits,
) -> Result<bool> {
    let (engine, client, file) = (editor.engine, editor.file.client, &editor.file.path);
    let secrets = secret_names(plugin);
    let has_secrets = !secrets.is_empty();
    let is_shared = has_secrets
        && !without_secrets
        && (git::is_tracked(engine, &editor.variables, file).await
            || (editor.is_in_project && git::would_be_added(engine, &editor.variables, file).await));
    let stand_in = match client.shape.variable {
        Some(reference) if is_shared => Some(reference),
        _ => (is_shared || without_secrets).then_some(PLACEHOLDER),
    };
    let (values, masking) = values_to_write(engine, plugin, stand_in).await?;
    let project = project_in(&editor.file, &plugin.plan);
    let launch = plugin.plan.launch_in(&values, project.as_ref());
    let direct = direct_entry(editor.file.client, name_at(path), plugin, launch, project)?;

    let plugin_name = plugin.name();
    let needs_home =
        direct.to_string().contains(json!(editor.engine.paths.home.root()).to_string().trim_matches('"'));
    let notes = [
        (
            needs_home,
            format!(
                "`{plugin_name}` still uses files in {}, so keep that folder.",
                editor.engine.paths.home.root().display()
            ),
        ),
        (
            is_shared,
            format!(
                "{} can be committed to git, so the secrets of `{plugin_name}` are not written there.",
                file.display()
            ),
        ),
        (
            is_shared && stand_in != Some(PLACEHOLDER),
            format!("Set {} in the environment that {} starts in.", secrets.join(", "), client.title),
        ),
        (
            has_secrets && stand_in == Some(PLACEHOLDER),
            format!("Fill in the keys of `{plugin_name}` where it says YOUR_…_HERE."),
        ),
        (
            editor.engine.accounts.describe(plugin).is_some(),
            format!("`{plugin_name}` must be signed in again, in each client."),
        ),
    ];
    outcome.add_notes(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note));
    editor.put(path, &direct, &masking).map(|()| has_secrets && stand_in.is_none())
}

/// How an entry in `file` names the project that its client has open.
fn project_in<'a>(file: &ConfigFile, plan: &'a Plan) -> &'a str {
    match file.client.id {
        _ if plugyard_import::Scope::of_file(&file.path) == plugyard_import::Scope::NoProject => {
            &plan.data_folder
        }
        "vscode" | "cursor" => "${workspaceFolder}",
        _ => ".",
    }
}

/// Also those that have not been moved to the keychain yet.
fn secret_names(Installed { plan, values, secrets, .. }: &Installed) -> Vec<String> {
    let unmoved = plan
        .manifest
        .config
        .iter()
        .filter(|setting| plan.is_secret(setting) && values.contains_key(&setting.name));
    secrets.keys().chain(unmoved.map(|setting| &setting.name)).cloned().collect()
}

/// Its settings, with a placeholder for each that is missing. `stand_in` takes each secret's place, with its name for `NAME`.
async fn values_to_write(
    engine: &Engine,
    plugin: &Installed,
    stand_in: Option<&str>,
) -> Result<(Values, Masking)> {
    let written_as = |form: &str, name: &String| {
        let spelled = if form == PLACEHOLDER { name.to_uppercase() } else { name.clone() };
        (name.clone(), form.replace("NAME", &spelled))
    };
    let mut placeholders: Vec<_> =
        plugin.missing_settings().iter().map(|setting| written_as(PLACEHOLDER, &setting.name)).collect();
    let mut secrets = Vec::new();
    if let Some(form) = stand_in {
        placeholders.extend(secret_names(plugin).iter().map(|name| written_as(form, name)));
    } else {
        let read = engine.secrets.read(&plugin.secrets).await?;
        secrets.extend(read.into_iter().map(|(name, Secret(value))| (name, value)));
    }
    let mask_of = |named: &[(String, String)]| Mask::new(named.iter().map(|(_, value)| value.as_str()));
    let masking = Masking { secrets: mask_of(&secrets), placeholders: mask_of(&placeholders) };
    let mut values = plugin.values.clone();
    values.extend(placeholders.into_iter().chain(secrets).map(|(name, value)| (name, vec![value])));
    Ok((values, masking))
}

fn direct_entry(
    client: &Client,
    name: &str,
    plugin: &Installed,
    launch: Launch,
    project: &str,
) -> Result<Value> {
    let (shape, plan) = (&client.shape, &plugin.plan);
    match launch {
        Launch::Process { .. } if plan.manifest.server.url.is_some() => Err(Error::new(
            ErrorCode::Unsupported,
            format!("{} cannot start a server that listens on a local port.", client.title),
            "Use it through Plugyard, or start it yourself and give the client its address.",
        )),
        Launch::Process { mut command, mut env, cwd } => {
            let needs_cwd = cwd != plan.data_folder && cwd != project;
            if let Some(mut package) = plan.pinned_command() {
                let needs_option = needs_cwd && !shape.has_cwd && package.ecosystem == Ecosystem::Pypi;
                package.options.directory = needs_option.then(|| cwd.clone());
                // The launch has these among its variables.
                package.options.node_options = None;
                // The rest of the launch is the server's own arguments.
                let installed = command
                    .iter()
                    .position(|word| word.starts_with(&plan.install_folder))
                    .map_or(0, |index| index + 1);
                command.splice(
                    ..installed,
                    plugyard_manifest::PackageCommand { args: Vec::new(), ..package }.to_words(),
                );
            }
            command.retain(|word| word != "--pull=never" && !word.starts_with("--label=plugyard."));
            // Only the sandbox kept `uv run` from updating its project's environment.
            command.retain(|word| word != "--no-sync" || plan.manifest.server.args.contains(word));
            if !matches!(plan.code, Code::Files { .. }) {
                env.retain(|name, _| !["PLUGIN_ROOT", "PLUGIN_DATA"].contains(&name.as_str()));
            }
            if needs_cwd && !shape.has_cwd {
                // It cannot be told where to start, so what is relative to that is written out.
                for word in command.iter_mut().filter(|word| !word.is_empty() && !word.starts_with('-')) {
                    let whole = std::path::Path::new(&cwd).join(word.trim_start_matches("./"));
                    if whole.is_file() {
                        *word = whole.display().to_string();
                    }
                }
            }
            let mut direct = entry::local(shape, name, command);
            if !env.is_empty() {
                direct[shape.env] = json!(env);
            }
            if needs_cwd && shape.has_cwd {
                direct["cwd"] = cwd.into();
            }
            Ok(direct)
        }
        Launch::Remote { url, transport, headers } => {
            let kind = match transport {
                Transport::Websocket if shape.websocket_type.is_none() => {
                    let message = format!("{} cannot reach a server over WebSocket.", client.title);
                    return Err(Error::new(
                        ErrorCode::Unsupported,
                        message,
                        "Use it through Plugyard, or in another client.",
                    ));
                }
                Transport::Websocket => shape.websocket_type,
                Transport::Sse => shape.sse_type,
                Transport::Http | Transport::Stdio => shape.http_type,
            };
            let Some(url_key) = shape.url.filter(|_| shape.takes_sse || transport != Transport::Sse) else {
                let headers = headers
                    .iter()
                    .flat_map(|(name, value)| ["--header".to_owned(), format!("{name}:{value}")]);
                let bridge = ["npx", "-y", "mcp-remote", &url].map(str::to_owned);
                return Ok(entry::local(shape, name, bridge.into_iter().chain(headers).collect()));
            };
            let mut direct = entry::start(shape, name, kind);
            direct[url_key] = url.into();
            if !headers.is_empty() {
                direct[shape.headers] = json!(headers);
            }
            Ok(direct)
        }
    }
}
