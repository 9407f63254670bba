//! Edits over several clients' files that are not written yet.

use std::path::Path;

use plugyard_api::{ActivityKind, ClientEdits, Event, Result, Skipped, failure, message};
use plugyard_manifest::sha256;
use plugyard_state::Request;
use plugyard_state::known_clients::{KnownClient, Locations};

use super::editor::Editor;
use super::git::{self, GitStatus};
use super::{backups, status};
use crate::engine::Engine;

pub struct Planned<'a> {
    pub engine: &'a Engine,
    pub locations: Locations,
    pub editors: Vec<Editor<'a>>,
    pub outcome: ClientEdits,
}

impl<'a> Planned<'a> {
    pub async fn new(engine: &'a Engine, request: &Request) -> Result<Self> {
        Ok(Self {
            engine,
            locations: Locations::new(&engine.store, &engine.environment, request).await?,
            editors: Vec::new(),
            outcome: ClientEdits::default(),
        })
    }

    /// Opens every file of `clients`. One that does not parse is listed as skipped.
    pub fn open_all(&mut self, clients: impl Iterator<Item = &'static KnownClient>) {
        for (client, file) in self.locations.all_files(clients) {
            match Editor::open(self.engine, &self.locations, client, &file) {
                Ok(editor) => self.editors.push(editor),
                Err(error) => self.outcome.skipped.push(Skipped::failed(client.id, error)),
            }
        }
    }

    /// Refuses an entry that leads to Plugyard in a project's `file` that git tracks, since it works only here.
    pub async fn check_writable(&mut self, client: &KnownClient, file: &Path) -> Result<()> {
        if self.locations.project_of(client, file).is_none() {
            return Ok(());
        }
        match git::status(self.engine, &self.locations.variables, file).await {
            GitStatus::Tracked => return Err(git::tracked_error(client, file)),
            GitStatus::NotIgnored => self.outcome.add_notes([message!(entry_do_not_commit(file))]),
            GitStatus::Private => {}
        }
        Ok(())
    }

    pub fn describe(&self) -> ClientEdits {
        let mut edits = self.outcome.clone();
        edits.files = self.editors.iter().filter_map(Editor::preview).collect();
        edits.forgets = self.editors.iter().flat_map(|editor| editor.forgets.clone()).collect();
        edits.digest = sha256(serde_json::json!([edits.files, edits.forgets]).to_string());
        for editor in self.editors.iter().filter(|editor| !editor.edits.is_empty()) {
            let client = editor.file.client;
            let restart = (editor.client_is_found && !client.reloads_file)
                .then(|| message!(entry_restart_client(client = client.title)));
            let over_limit = status::over_limit(client, status::tool_count(editor));
            edits.add_notes(editor.left_out_notes().into_iter().chain(restart).chain(over_limit));
        }
        edits
    }

    /// `digest` is that of the preview, if there was one.
    pub fn check_as_shown(&self, digest: Option<&str>) -> Result<()> {
        if digest.is_none_or(|digest| digest == self.describe().digest) {
            return Ok(());
        }
        Err(failure!(ClientChanged, entry_changed_since_preview, next_entry_preview_again))
    }

    /// Fails only if nothing could be written. Otherwise a file that could not is listed as skipped.
    pub async fn write(mut self) -> Result<ClientEdits> {
        let mut failures = Vec::new();
        self.editors.retain(|editor| {
            editor.write().map_err(|error| failures.push((editor.file.client.id, error))).is_ok()
        });
        if let Err(error) = backups::tidy(self.engine).await {
            tracing::warn!("the key of the backups stays until the next start: {error}");
        }
        self.engine.events.announce(Event::ClientsChanged);
        let mut edits = self.describe();
        for file in &edits.files {
            let names: Vec<_> = file.entries.iter().map(|entry| entry.name.as_str()).collect();
            let note = message!(entry_edited(names, client = file.client_title, file = file.file));
            self.engine.activity.note(ActivityKind::Change, None, note);
        }
        if edits.files.is_empty() && !failures.is_empty() {
            return Err(failures.remove(0).1);
        }
        edits.skipped.extend(failures.into_iter().map(|(client, error)| Skipped::failed(client, error)));
        Ok(edits)
    }
}
