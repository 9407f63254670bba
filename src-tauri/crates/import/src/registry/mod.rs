//! The MCP Registry's `server.json` of every schema date: bare, as a row of its API, or as a page of rows.

mod inputs;
mod local_port;
mod packages;

use plugyard_manifest::document::Node;
use plugyard_manifest::{Transport, Warning, WarningCode};
use plugyard_messages::{Message, message};

use crate::draft::Draft;
use crate::naming::GENERIC_LABELS;
use crate::{Import, InstallOption, Surroundings, Target, entry};

const OFFICIAL: &str = "io.modelcontextprotocol.registry/official";
/// Install options, by how little each can do on this computer. Any other comes last.
const SAFEST_FIRST: [&str; 9] =
    ["remote", "sse", "npm", "pypi", "npm-http", "pypi-http", "mcpb", "oci", "nuget"];

pub fn read(root: &Node, around: Surroundings<'_>) -> Option<Import> {
    let rows = match &root.value {
        plugyard_manifest::document::Value::List(rows) => rows,
        _ if server_of(root).is_some() => std::slice::from_ref(root),
        _ => root.items_of("servers"),
    };
    rows.iter().find_map(server_of)?;
    let mut import = Import::default();
    for (index, row) in rows.iter().enumerate() {
        let Some(server) = server_of(row) else {
            import.skip(&format!("row {}", index + 1), message!(import_row_unreadable));
            continue;
        };
        let name = server.text("name").unwrap_or_default();
        let official = row.child("_meta").and_then(|meta| meta.child(OFFICIAL));
        let status = official.and_then(|official| official.text("status")).or(server.text("status"));
        let is_superseded = official.and_then(|official| official.flag("isLatest|is_latest")) == Some(false)
            && rows.iter().any(|other| is_latest_of(name, other));
        if status == Some("deleted") {
            import.skip(name, message!(import_row_deleted));
        } else if is_superseded {
            let version = server.text("version").unwrap_or_default();
            import.skip(name, message!(import_row_superseded(version)));
        } else {
            import.add(name, Vec::new(), true, install_options(server, status == Some("deprecated"), around));
        }
    }
    Some(import)
}

fn server_of(row: &Node) -> Option<&Node> {
    [row.child("server"), Some(row)].into_iter().flatten().find(|server| {
        let is_namespaced =
            server.text("name").is_some_and(|name| name.contains('/') && !name.starts_with('@'));
        let has_schema = server
            .text("$schema")
            .is_some_and(|schema| schema.contains("server.schema") || schema.ends_with("server.json"));
        let has_options =
            server.items_of("packages").iter().chain(server.items_of("remotes")).any(Node::is_map);
        server.text("name").is_some()
            && server.child("server").is_none()
            && !entry::is_entry(server)
            && (has_options
                || has_schema
                || (is_namespaced && server.get("version|version_detail").is_some()))
    })
}

fn is_latest_of(name: &str, row: &Node) -> bool {
    server_of(row).and_then(|server| server.text("name")) == Some(name)
        && row.child("_meta").and_then(|meta| meta.child(OFFICIAL)?.flag("isLatest|is_latest")) == Some(true)
}

fn install_options(
    server: &Node,
    is_deprecated: bool,
    around: Surroundings<'_>,
) -> Result<Vec<InstallOption>, Message> {
    let draft = || {
        let name = server.text("name").unwrap_or_default();
        let mut draft =
            Draft::new(&short_name(name), Surroundings { project: None, package: None, ..around });
        draft.manifest.title = Some(name.to_owned());
        draft.describe(server);
        if let Some(detail) = server.child("version_detail") {
            draft.set_version(detail.text("version"));
        }
        if is_deprecated {
            draft.warn(WarningCode::Deprecated, message!(import_note_deprecated));
        }
        draft
    };
    let remotes = server.items_of("remotes").iter().map(|node| remote(draft(), node));
    let (mut options, mut refusals) = (Vec::new(), Vec::new());
    for option in remotes.chain(server.items_of("packages").iter().map(|node| packages::read(draft(), node)))
    {
        match option {
            Ok(option) => options.push(option),
            Err(reason) if !refusals.contains(&reason) => refusals.push(reason),
            Err(_) => {}
        }
    }
    if options.is_empty() {
        let causes = refusals.into_iter().reduce(|first, second| message!(import_two_causes(first, second)));
        return Err(causes.unwrap_or_else(|| message!(import_row_empty)));
    }
    options.sort_by_key(|option| {
        SAFEST_FIRST.iter().position(|id| *id == option.id).unwrap_or(SAFEST_FIRST.len())
    });
    let ids: Vec<_> = options.iter().map(|option| option.id.clone()).collect();
    for (index, option) in options.iter_mut().enumerate() {
        let earlier = ids[..index].iter().filter(|id| **id == option.id).count();
        if earlier > 0 {
            option.id = format!("{}-{}", option.id, earlier + 1);
        }
        if let Target::Manifest(derived) = &mut option.target {
            let causes = refusals.iter().map(|cause| cause.clone().map_text(&crate::redact));
            let notes = causes.map(|cause| message!(import_note_not_offered(cause)));
            derived.notes.extend(notes.map(|note| Warning::new(WarningCode::Imported, note)));
        }
    }
    Ok(options)
}

/// `com.acme/mcp` is known by its namespace, and `com.acme/weather` by its own name.
pub fn short_name(name: &str) -> String {
    let (namespace, own) = name.rsplit_once('/').unwrap_or(("", name));
    match namespace.rsplit('.').find(|label| !GENERIC_LABELS.contains(label)) {
        Some(owner) if plugyard_manifest::telling_name(name) == name && !owner.is_empty() => {
            format!("{owner}-{own}")
        }
        _ => own.to_owned(),
    }
}

fn remote(mut draft: Draft<'_>, remote: &Node) -> Result<InstallOption, Message> {
    let word = remote.text("type|transport_type|transport").unwrap_or("http");
    let transport = entry::named_transport(word).filter(|transport| *transport != Transport::Stdio);
    draft.manifest.server.transport = transport.ok_or_else(|| message!(import_remote_unknown_type(word)))?;
    let address = remote.text("url").ok_or_else(|| message!(import_remote_no_url))?;
    draft.manifest.server.url = Some(inputs::fill(&mut draft, address, remote, true));
    inputs::headers(&mut draft, remote)?;
    let id = match transport {
        _ if address.starts_with("http://") => "http",
        Some(Transport::Sse) => "sse",
        _ => "remote",
    };
    let derived = draft.finish()?;
    let label =
        message!(import_option_remote(url = derived.read.manifest.server.url.as_deref().unwrap_or_default()));
    Ok(InstallOption::new(id, label, derived))
}
