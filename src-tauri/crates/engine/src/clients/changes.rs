//! Turns a change that the user asks for into edits of the clients' files.

use std::path::PathBuf;

use plugyard_api::{
    ApplyChange, ClientChange, ClientEdits, Error, ErrorCode, Profile, Result, Scope, Skipped,
};

use super::editor::Editor;
use super::eject;
use super::entry::{GATEWAY_ENTRY, entry_name};
use super::file::name_at;
use super::known::{self, CLIENTS, Client};
use super::planned::Planned;
use crate::engine::{Engine, Request};
use crate::store::BACKUP_KEY_OWNER;

pub async fn preview(engine: &Engine, request: &Request, change: &ClientChange) -> Result<ClientEdits> {
    Ok(plan(engine, request, change).await?.describe())
}

pub async fn apply(
    engine: &Engine,
    request: &Request,
    ApplyChange { change, digest }: ApplyChange,
) -> Result<ClientEdits> {
    let _turn = take_turn(engine).await;
    let planned = plan(engine, request, &change).await?;
    if digest.is_some_and(|digest| digest != planned.describe().digest) {
        let message = "A client's entries have changed since the edit was shown, so nothing was written.";
        return Err(Error::new(ErrorCode::ClientChanged, message, "Look at the edit again."));
    }
    planned.write().await
}

/// For a plugin that has just been removed. A file that cannot be edited is reported, and `doctor` finds it later.
pub async fn drop_plugin(engine: &Engine, request: &Request, name: &str) -> ClientEdits {
    let dropped = async {
        let _turn = take_turn(engine).await;
        let mut planned = Planned::new(engine, request).await?;
        let scope = Scope::Plugin(name.to_owned());
        planned.open_all(CLIENTS.iter());
        let is_concerned = |skipped: &Skipped| {
            planned
                .locations
                .records
                .iter()
                .any(|record| record.scope == scope && record.client == skipped.name)
        };
        planned.outcome.skipped.retain(is_concerned);
        for editor in &mut planned.editors {
            for (path, _) in editor.own_entries().iter().filter(|(_, entry)| entry.scope == scope) {
                editor.disconnect(path)?;
            }
            editor.records.retain(|record| record.scope != scope);
        }
        planned.write().await
    };
    dropped.await.unwrap_or_else(|error| ClientEdits {
        skipped: vec![Skipped::failed(name, error)],
        ..ClientEdits::default()
    })
}

/// Edits take turns, also with the sweep that deletes unused secrets.
pub async fn take_turn(engine: &Engine) -> impl Send + use<> {
    engine.lock_plugin(BACKUP_KEY_OWNER).await
}

async fn plan<'a>(engine: &'a Engine, request: &Request, change: &ClientChange) -> Result<Planned<'a>> {
    let mut planned = Planned::new(engine, request).await?;
    match change {
        ClientChange::Add { client, scope, per_plugin, file } => {
            let file = file.as_ref().map(|typed| request.absolute_path(typed, &engine.user_home));
            let client = known::client(client)?;
            if let Some(file) = &file {
                planned.check_writable(client, file).await?;
            }
            planned.add(client, scope, *per_plugin, file)?;
        }
        ClientChange::Remove { client, entry } => {
            planned.open_all([known::client(client)?].into_iter());
            planned.take_out(entry.as_slice(), false).await?;
        }
        ClientChange::Undo { clients, names } => {
            planned.open_all(known::clients(clients)?.into_iter());
            planned.take_out(names, true).await?;
        }
        ClientChange::Eject { clients, without_secrets } => {
            planned.open_all(known::clients(clients)?.into_iter());
            for editor in &mut planned.editors {
                eject::eject(editor, *without_secrets, &mut planned.outcome).await?;
            }
        }
        ClientChange::Repair => {
            planned.open_all(CLIENTS.iter());
            for mut editor in std::mem::take(&mut planned.editors) {
                let client = editor.file.client;
                if editor.needs_new_entry()
                    && let Err(error) = planned.check_writable(client, &editor.file.path).await
                {
                    planned.outcome.skipped.push(Skipped::failed(client.id, error));
                    continue;
                }
                editor.repair()?;
                planned.editors.push(editor);
            }
        }
    }
    Ok(planned)
}

impl Planned<'_> {
    fn add(
        &mut self,
        client: &'static Client,
        scope: &Scope,
        per_plugin: bool,
        file: Option<PathBuf>,
    ) -> Result<()> {
        let engine = self.engine;
        if let Scope::Plugin(name) = scope {
            engine.store.plugin(name)?;
        }
        let offer = engine.offers.get(&engine.store, scope)?;
        let Profile { name, only_tools, hidden_tools, read_only, .. } = &offer.profile;
        if per_plugin && (*read_only || !only_tools.is_empty() || !hidden_tools.is_empty()) {
            let message = format!(
                "A plugin's own entry has every tool of it, and the profile `{name}` leaves some out."
            );
            return Err(Error::new(ErrorCode::Usage, message, "Use one entry for that profile."));
        }
        let offered = offer.enabled_plugins();
        let scopes: Vec<_> = if per_plugin {
            offered.iter().cloned().map(Scope::Plugin).collect()
        } else {
            vec![scope.clone()]
        };
        let file = file.unwrap_or_else(|| self.locations.main_file(client));
        let mut editor = Editor::open(engine, &self.locations, client, &file)?;

        // One entry for all and one for each would give the client every tool twice.
        let is_gateway = |scope: &Scope| !matches!(scope, Scope::Plugin(_));
        let adds_gateway = scopes.iter().any(is_gateway);
        let mut own = editor.own_entries();
        own.retain(|(path, _)| path.starts_with(&editor.file.section()));
        for (path, entry) in &own {
            let is_replaced =
                if is_gateway(&entry.scope) { per_plugin && !scopes.is_empty() } else { adds_gateway };
            if is_replaced && !editor.is_adopted(path) {
                editor.disconnect(path)?;
            } else if is_replaced && offered.iter().any(|name| entry.scope == Scope::Plugin(name.clone())) {
                let name = name_at(path);
                self.outcome.notes.push(format!("{} also has `{name}` by itself, and so gets its tools twice. A profile can leave it out.", client.title));
            }
        }
        for scope in &scopes {
            let serves_it = |other: &Scope| other == scope || (is_gateway(other) && is_gateway(scope));
            let existing =
                own.iter().find(|(_, entry)| serves_it(&entry.scope)).map(|(path, _)| path.clone());
            let path = existing
                .clone()
                .unwrap_or_else(|| [editor.file.section(), vec![entry_name(scope).to_owned()]].concat());
            if existing.is_some() || editor.file.get(&path).is_none() {
                editor.connect(&path, scope)?;
                continue;
            }
            let message = format!("{} has an entry `{}` of its own.", client.title, entry_name(scope));
            let hint = if entry_name(scope) == GATEWAY_ENTRY {
                "Rename or remove that entry."
            } else {
                "Bring it in with `plugyard adopt`, or remove it."
            };
            let error = Error::new(ErrorCode::NameTaken, message, hint);
            if !per_plugin {
                return Err(error);
            }
            self.outcome.skipped.push(Skipped::failed(entry_name(scope), error));
        }
        if scopes.is_empty() {
            self.outcome.notes.push("No plugin is switched on, so there is no entry to add.".to_owned());
        }
        if !editor.client_is_found {
            self.outcome.notes.push(format!(
                "{} was not found on this computer. It will read this file once it is installed.",
                client.title
            ));
        }
        self.editors.push(editor);
        Ok(())
    }

    /// `names` are entries' or plugins'; none means all.
    async fn take_out(&mut self, names: &[String], only_adopted: bool) -> Result<()> {
        let mut unknown = names.to_vec();
        for editor in &mut self.editors {
            let own = editor.own_entries().into_iter().map(|(path, entry)| (path, entry.scope, true));
            let mut entries: Vec<_> = own.collect();
            let lost =
                editor.records.iter().filter(|record| entries.iter().all(|(path, ..)| *path != record.path));
            entries.extend(
                lost.map(|record| (record.path.clone(), record.scope.clone(), false)).collect::<Vec<_>>(),
            );
            for (path, scope, is_there) in entries {
                let (name, is_adopted) = (name_at(&path).to_owned(), editor.is_adopted(&path));
                let is_named = |wanted: &String| *wanted == name || scope == Scope::Plugin(wanted.clone());
                if (only_adopted && !is_adopted) || !(names.is_empty() || names.iter().any(is_named)) {
                    continue;
                }
                unknown.retain(|wanted| !is_named(wanted));
                match (is_there, is_adopted) {
                    (true, true) => editor.restore(&path).await?,
                    (true, false) => editor.disconnect(&path)?,
                    (false, _) => {
                        let reason = format!(
                            "It has been changed or removed in {} since, and stays so.",
                            editor.file.client.title
                        );
                        self.outcome.skipped.push(Skipped::because(name, reason));
                        editor.forget(&path);
                    }
                }
            }
        }
        match unknown.first().filter(|_| self.outcome.skipped.is_empty()) {
            Some(name) => {
                let message = format!(
                    "No {}entry of Plugyard's is named `{name}`.",
                    if only_adopted { "adopted " } else { "" }
                );
                Err(Error::new(ErrorCode::NotFound, message, "See the entries with `plugyard client list`."))
            }
            None => Ok(()),
        }
    }
}
