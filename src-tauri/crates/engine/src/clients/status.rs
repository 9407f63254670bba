//! Each client as it is now: its entries, and what it needs from the user.

use std::path::Path;

use plugyard_api::{AiClient, Attention, Connection, Result};
use plugyard_install::reader::import;
use plugyard_state::known_clients::{CLIENTS, Client, Locations};
use plugyard_state::request::Request;

use super::editor::Editor;
use super::file::name_at;
use super::projects::Projects;
use crate::engine::Engine;

pub async fn list(engine: &Engine, request: &Request) -> Result<Vec<AiClient>> {
    let locations = Locations::new(&engine.store, &engine.environment, request).await?;
    let projects = Projects::find(engine, request, &locations);
    let mut views = Vec::new();
    for client in &CLIENTS {
        let mut view = describe(engine, &locations, client);
        for file in locations.files(client).into_iter().chain(projects.files(client)) {
            let mut names = direct_servers(engine, &file);
            if !names.is_empty()
                && let Some(project_file) = projects.open(client, &file).await
            {
                names.retain(|name| project_file.can_adopt(name));
            }
            view.direct.extend(names);
        }
        views.push(view);
    }
    Ok(views)
}

fn direct_servers(engine: &Engine, file: &Path) -> Vec<String> {
    let bytes = plugyard_state::known_clients::read_file(file).ok().flatten().unwrap_or_default();
    let around = import::surroundings(&engine.paths.user_home);
    let servers =
        plugyard_import::import_config(&file.to_string_lossy(), &bytes, around).unwrap_or_default().servers;
    servers.into_iter().filter(|server| server.enabled).map(|server| server.name).collect()
}

fn describe(engine: &Engine, locations: &Locations, client: &'static Client) -> AiClient {
    let mut view = AiClient {
        id: client.id.to_owned(),
        title: client.title.to_owned(),
        found: locations.is_installed(client),
        file: locations.main_file(client).display().to_string(),
        problem: None,
        entries: Vec::new(),
        profile: None,
        backups: Vec::new(),
        direct: Vec::new(),
        tool_count: 0,
        attention: Vec::new(),
    };
    for file in locations.files(client) {
        match Editor::open(engine, locations, client, &file) {
            Ok(editor) => {
                view.entries.extend(connections(&editor));
                view.backups.extend(editor.backups.iter().map(|record| name_at(&record.path).to_owned()));
                view.profile =
                    view.profile.take().or_else(|| editor.profile().filter(|_| !editor.is_in_project));
                view.tool_count = view.tool_count.max(tool_count(&editor));
            }
            Err(error) => view.problem = Some(error.message),
        }
    }
    let is_stale = !client.refreshes_tools
        && engine.gateway.last_listed.is_stale(
            &engine.gateway.offers,
            &engine.store,
            client.introduces_itself_as,
        );
    let restart = is_stale.then(|| {
        format!("Restart {}: its tools have changed, and it has not asked for them again.", client.title)
    });
    let notices = [("restart", restart), ("tool-limit", over_limit(client, view.tool_count))];
    view.attention = notices
        .into_iter()
        .filter_map(|(kind, message)| Some(Attention { kind: kind.to_owned(), message: message? }))
        .collect();
    view
}

fn connections(editor: &Editor<'_>) -> Vec<Connection> {
    let drift = editor.drift();
    let sound = editor
        .own_entries()
        .into_iter()
        .rev()
        .filter(|(path, _)| drift.iter().all(|drift| drift.path != *path));
    let sound = sound.map(|(path, entry)| (path, entry.scope, entry.profile, None));
    let drifted = drift.iter().map(|drift| {
        (drift.path.clone(), drift.scope.clone(), drift.profile.clone(), Some(drift.reason.clone()))
    });
    let connection = |(path, scope, profile, drift): (Vec<String>, _, _, _)| Connection {
        name: name_at(&path).to_owned(),
        file: editor.file.path.display().to_string(),
        scope,
        profile,
        adopted: editor.is_adopted(&path),
        drift,
    };
    sound.chain(drifted).map(connection).collect()
}

pub fn tool_count(editor: &Editor<'_>) -> u32 {
    let engine = editor.engine;
    let offers = editor
        .own_entries()
        .into_iter()
        .filter_map(|(_, entry)| engine.gateway.offers.get(&engine.store, &entry.served()).ok());
    offers.map(|offer| offer.served().tool_count).sum()
}

pub fn over_limit(client: &Client, tool_count: u32) -> Option<String> {
    let limit = client.tool_limit.filter(|limit| tool_count > *limit)?;
    Some(format!(
        "{tool_count} tools is over {}'s limit of {limit}. Give it a profile with fewer, or a compact one.",
        client.title
    ))
}
