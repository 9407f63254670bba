//! Reads the entries that could be adopted, from the clients' own files and from projects'.

use std::path::{Path, PathBuf};

use plugyard_api::{AdoptRequest, Error, ErrorCode, Result, Skipped};
use plugyard_import::{ImportedServer, Skip};
use plugyard_install::source::{Place, servers_in};
use plugyard_state::known_clients::{self, Client, Locations};
use plugyard_state::request::Request;
use serde_json::Value;

use crate::clients::{ConfigFile, Projects, Standing};
use crate::engine::Engine;

/// `skipped` gets each server that stays as it is, with a code if that is a failure.
pub async fn read(
    engine: &Engine,
    request: &Request,
    asked: &AdoptRequest,
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<(Place, ImportedServer)>> {
    let (locations, clients) = (
        Locations::new(&engine.store, &engine.environment, request).await?,
        known_clients::clients(&asked.clients)?,
    );
    let projects = Projects::find(engine, request, &locations);
    let files = if asked.files.is_empty() {
        let in_projects = clients
            .iter()
            .flat_map(|client| projects.files(client).into_iter().map(move |file| (*client, file)));
        locations.all_files(clients.clone()).into_iter().chain(in_projects).collect()
    } else {
        let named = asked.files.iter().map(|typed| request.absolute_path(typed));
        named.map(|file| owner_of(file, &clients, &locations)).collect::<Result<Vec<_>>>()?
    };

    let (mut found, mut seen) = (Vec::new(), Vec::new());
    for (client, file) in files {
        // Two clients may share one file through a link.
        let real = plugyard_state::paths::real_path(&file).unwrap_or(file.clone());
        if seen.contains(&real) {
            continue;
        }
        seen.push(real);
        match read_file(engine, &locations, &projects, client, &file, skipped).await {
            Ok(entries) => found.extend(entries),
            Err(error) => skipped.push(Skipped::failed(client.id, error)),
        }
    }
    Ok(found)
}

async fn read_file(
    engine: &Engine,
    locations: &Locations,
    projects: &Projects<'_>,
    client: &'static Client,
    file: &Path,
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<(Place, ImportedServer)>> {
    // Read as the editor would, since nothing that it could not rewire is worth installing.
    let opened = ConfigFile::open(client, file)?;
    let entries = opened.entries();
    let project_file = projects.open(client, file).await;
    let project = project_file.as_ref().map(|opened| opened.project.clone());
    let bytes = opened.original.as_deref().unwrap_or_default();
    let import = servers_in(&engine.paths.user_home, &locations.variables, file, project.as_deref(), bytes)?;

    let standing = |name: &str| project_file.as_ref().map_or(Standing::Editable, |file| file.standing(name));
    for Skip { name, reason, .. } in import.skipped.into_iter().filter(|skip| !skip.is_plugyard) {
        let is_in_use = entries.iter().any(|(path, entry)| path.last() == Some(&name) && is_started(entry))
            && !matches!(standing(&name), Standing::Overridden | Standing::Declined);
        let reason = format!("It stays as it is in {}. {reason}", client.title);
        skipped.push(Skipped {
            code: is_in_use.then_some(ErrorCode::Unsupported),
            ..Skipped::because(name, reason)
        });
    }

    let mut found = Vec::new();
    for server in import.servers {
        if entries.iter().all(|(path, _)| *path != server.path) {
            continue;
        }
        let overridden_in = match if server.enabled { standing(&server.name) } else { Standing::Declined } {
            Standing::Editable => None,
            Standing::Overridable(section) => Some(section),
            Standing::Overridden => continue,
            Standing::Declined => {
                let reason = format!("It is switched off in {}.", client.title);
                skipped.push(Skipped::because(server.name, reason));
                continue;
            }
            Standing::Untouchable(error) => {
                skipped.push(Skipped::failed(server.name, error));
                continue;
            }
        };
        let place = Place {
            client: client.id.to_owned(),
            file: file.to_owned(),
            path: server.path.clone(),
            project: project.clone(),
            overridden_in,
        };
        found.push((place, server));
    }
    Ok(found)
}

/// Whether its client starts or contacts something for it.
fn is_started(entry: &Value) -> bool {
    let keys = ["command", "cmd", "url", "serverUrl", "httpUrl", "uri"];
    keys.iter().any(|key| !entry[key].is_null()) && entry["enabled"] != false && entry["disabled"] != true
}

/// Whose a file is that the user has named: the one client that is asked for, or else by its path or its content.
fn owner_of(
    file: PathBuf,
    clients: &[&'static Client],
    locations: &Locations,
) -> Result<(&'static Client, PathBuf)> {
    if !file.is_file() {
        let message = format!("There is no file {}.", file.display());
        return Err(Error::new(
            ErrorCode::SourceNotFound,
            message,
            "Name an AI client's configuration file.",
        ));
    }
    let is_its_own = |client: &&&Client| clients.len() == 1 || locations.files(client).contains(&file);
    let is_named_so = |client: &&&Client| {
        let names = client.files.iter().filter_map(|template| Some(template.split_once('/')?.1));
        names.chain(client.project_file).any(|name| file.ends_with(name))
    };
    let can_read = |client: &&&'static Client| {
        ConfigFile::open(client, &file).is_ok_and(|opened| !opened.entries().is_empty())
    };
    let owner = clients.iter().find(is_its_own).or(clients.iter().find(is_named_so));
    match owner.or_else(|| clients.iter().find(can_read)) {
        Some(client) => Ok((client, file)),
        None => Err(Error::new(
            ErrorCode::ClientConfig,
            format!("{} names no server in a way that Plugyard can edit.", file.display()),
            "Name an AI client's configuration file.",
        )),
    }
}
