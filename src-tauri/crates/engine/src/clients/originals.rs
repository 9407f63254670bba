//! Gives a client its own entry back. A secret that the user has replaced since is not written, and no secret goes
//! into a file that git tracks.

use plugyard_api::{ClientEdits, Error, ErrorCode, Result, Secret, Skipped};
use plugyard_edit::render;
use plugyard_install::reader::import;
use plugyard_state::store::{ClientRecord, Installed};

use super::backups::{self, Original};
use super::editor::Editor;
use super::file::{keys, name_at};
use super::{eject, git};

/// What becomes of the plugin that an entry leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum PluginFate {
    Stays,
    IsRemoved,
}

/// For an adopted entry. One that cannot be given back is listed as skipped, and keeps its backup.
pub async fn give_back(
    editor: &mut Editor<'_>,
    path: &[String],
    fate: PluginFate,
    outcome: &mut ClientEdits,
) -> Result<()> {
    let Some(record) = editor.record(path).cloned() else { return editor.disconnect(path) };
    let plugin = record.scope.plugin().and_then(|name| editor.engine.store.find_plugin(name));
    if let (Some(plugin), PluginFate::Stays) = (&plugin, fate) {
        eject::name_data(editor.engine, plugin, outcome);
    }
    let Some(backup) = &record.backup else { return editor.disconnect(path) };
    let original = backups::open(editor.engine, backup).await?;
    let changed = plugin.as_deref().filter(|plugin| record.adopted_as != Some(eject::state_of(plugin)));
    let present = match changed {
        Some(plugin) => present_secrets(editor, plugin).await,
        None => None,
    };
    let is_outdated = present
        .as_ref()
        .is_some_and(|present| secrets_in(editor, path, &original).iter().any(|old| !present.contains(old)));
    let would_leak = would_leak(editor, path, &original, present.as_deref().unwrap_or_default()).await;

    // A reference is of no use once the secret has been deleted with its plugin.
    let is_written_anew = if would_leak { fate == PluginFate::Stays } else { is_outdated };
    let name = name_at(path);
    if let Some(plugin) = plugin.as_deref().filter(|_| is_written_anew) {
        match eject::write_direct(editor, path, plugin, false, outcome).await {
            Err(error) if error.code == ErrorCode::Unsupported => {}
            Err(error) => return Err(error),
            Ok(has_plain_secrets) => {
                outcome.add_notes((is_outdated && has_plain_secrets).then(|| {
                    format!("You have changed a secret of `{name}` since it was adopted, so its entry is written anew, with the present one as plain text.")
                }));
                return Ok(());
            }
        }
    }
    if would_leak {
        outcome.skipped.push(Skipped::failed(name, tracked_error(editor, name)));
        return Ok(());
    }
    outcome.add_notes(changed.map(|_| as_adopted(name)));
    editor.put_back(path, original)
}

/// For an original of which only the backup is left. It never takes another entry's place.
pub async fn restore_backup(
    editor: &mut Editor<'_>,
    record: &ClientRecord,
    outcome: &mut ClientEdits,
) -> Result<()> {
    let (path, name, Some(backup)) = (&record.path, name_at(&record.path), &record.backup) else {
        return Ok(());
    };
    if editor.file.get(path).is_some() {
        let reason = format!("{} has an entry of that name already.", editor.file.client.title);
        outcome.skipped.push(Skipped::because(name, reason));
        return Ok(());
    }
    let original = backups::open(editor.engine, backup).await?;
    if would_leak(editor, path, &original, &[]).await {
        outcome.skipped.push(Skipped::failed(name, tracked_error(editor, name)));
        return Ok(());
    }
    outcome.add_notes([as_adopted(name)]);
    editor.backups.retain(|kept| kept.path != *path);
    editor.put_back(path, original)
}

/// Whether writing `original` would put a secret into a file that git tracks. `known` are the plugin's secrets.
pub async fn would_leak(editor: &Editor<'_>, path: &[String], original: &Original, known: &[String]) -> bool {
    let text = original.reversal.text();
    let is_reference = |line: &&str| line.contains("${") || line.contains("{env:");
    let holds_secret = !secrets_in(editor, path, original).is_empty()
        || known.iter().any(|secret| text.contains(secret))
        || text.lines().filter(|line| !is_reference(line)).any(plugyard_import::holds_secret);
    holds_secret && git::is_tracked(editor.engine, &editor.variables, &editor.file.path).await
}

/// Those that it spells out, and not those that it takes from the environment.
fn secrets_in(editor: &Editor<'_>, path: &[String], original: &Original) -> Vec<String> {
    let alone = render(editor.file.client.syntax, &keys(path), original.excerpt.value());
    let around = import::surroundings(&editor.engine.paths.user_home);
    let import =
        plugyard_import::import_config(&editor.file.path.to_string_lossy(), alone.as_bytes(), around)
            .unwrap_or_default();
    let derived = import.servers.iter().filter_map(|server| server.preferred());
    derived.flat_map(|derived| derived.secrets.values().cloned()).collect()
}

/// `None` if they cannot be read, which is no reason to withhold the original.
async fn present_secrets(editor: &Editor<'_>, plugin: &Installed) -> Option<Vec<String>> {
    let secrets = editor.engine.secrets.read(&plugin.secrets).await.ok()?;
    Some(secrets.into_values().map(|Secret(value)| value).collect())
}

fn as_adopted(name: &str) -> String {
    format!(
        "`{name}` comes back as it was when you adopted it, with the settings and secrets that it had then."
    )
}

fn tracked_error(editor: &Editor<'_>, name: &str) -> Error {
    Error::new(
        ErrorCode::ClientConfig,
        format!(
            "Git tracks {}, and the original of `{name}` holds a secret, so it is not written there.",
            editor.file.path.display()
        ),
        "Have git stop tracking that file, and undo again. Plugyard keeps the backup.",
    )
}
