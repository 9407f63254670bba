//! Packages for Claude Code, Codex, Agent Plugins and Reasonix. Only their MCP servers are taken.

use plugyard_manifest::document::{Node, is_remark};
use plugyard_manifest::{Problem, Transport};
use plugyard_messages::{Message, message};

use crate::draft::Draft;
use crate::{Import, Surroundings, Tree, entry, import_file, mcpb, parse, user_config};

/// The first of these manifests that a package has is read.
const MANIFESTS: [&str; 4] =
    ["reasonix-plugin.json", ".codex-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"];
const SERVER_FILES: [&str; 2] = [".mcp.json", "mcp.json"];
/// Without a manifest, the first of these files is read as if it were given by itself.
const OTHER_FILES: [&str; 10] = [
    "manifest.json",
    "agent.yaml",
    ".mcp.json",
    "mcp.json",
    "server.json",
    "mcp.yaml",
    ".rnix/mcp.yaml",
    "reasonix.toml",
    ".vscode/mcp.json",
    ".cursor/mcp.json",
];
type Reason = fn() -> Message;
/// The parts of a package that are not MCP servers, each with the reason for skipping it.
const OTHER_PARTS: [(&str, Reason); 9] = [
    ("hooks", || message!(import_part_hooks)),
    ("skills", || message!(import_part_skills)),
    ("commands", || message!(import_part_commands)),
    ("agents", || message!(import_part_agents)),
    ("prompts", || message!(import_part_prompts)),
    ("themes", || message!(import_part_themes)),
    ("apps", || message!(import_part_apps)),
    ("lspServers", || message!(import_part_language_servers)),
    ("runtime", || message!(import_part_sidecar)),
];

/// Reads a folder or an archive. `None` when it is in no other tool's format.
pub fn import_package(around: Surroundings<'_>) -> Result<Option<Import>, Problem> {
    let Some(files) = around.package else { return Ok(None) };
    // Plugyard's own manifest may have this name too.
    if files.read("plugin.json").is_some_and(|bytes| {
        !parse("plugin.json", &bytes).is_ok_and(|root| is_manifest(&root) || is_bare_manifest(&root, files))
    }) {
        return Ok(None);
    }
    let bundle = files.read("manifest.json").and_then(|bytes| parse("manifest.json", &bytes).ok());
    if let Some(root) = bundle.filter(mcpb::is_manifest) {
        return Ok(Some(mcpb::read(&root, around)));
    }
    for path in MANIFESTS {
        let Some(bytes) = files.read(path) else { continue };
        return Ok(Some(read(&parse(path, &bytes)?, around)));
    }
    for path in OTHER_FILES {
        if let Some(mut import) =
            files.read(path).map(|bytes| import_file(path, &bytes, around)).transpose()?.flatten()
        {
            if SERVER_FILES.contains(&path) {
                skip_other_parts(&mut import, &[], Some(files));
            }
            return Ok(Some(import));
        }
    }
    Ok(None)
}

/// An Agent Plugins manifest that lacks its `$schema`.
fn is_bare_manifest(root: &Node, files: &dyn Tree) -> bool {
    root.child("server").is_none() && SERVER_FILES.iter().any(|path| files.kind(path).is_some())
}

pub(crate) fn is_manifest(root: &Node) -> bool {
    let has_parts = root.get("mcpServers|contributes|hooks|skills|commands|runtime|userConfig").is_some();
    root.text("apiVersion").is_some_and(|version| version.starts_with("reasonix.io/"))
        || root
            .text("$schema")
            .is_some_and(|schema| schema.contains("agent-plugins") && schema.contains("plugin.schema"))
        || (root.text("name").is_some()
            && has_parts
            && !root
                .items_of("mcpServers")
                .iter()
                .any(|item| item.text("name").is_some() && entry::is_entry(item))
            && root.get("permissions|server|mcp").is_none())
}

pub(crate) fn read(root: &Node, around: Surroundings<'_>) -> Import {
    let mut import = Import::default();
    let version = root.text("apiVersion");
    if let Some(version) =
        version.filter(|version| !["reasonix.io/plugin/v1", "reasonix.io/plugin/v2"].contains(version))
    {
        import.skip(root.text("name").unwrap_or("package"), message!(import_package_too_new(version)));
        return import;
    }
    let holders: Vec<_> = [Some(root), root.child("contributes")].into_iter().flatten().collect();
    let declared: Vec<_> = holders.iter().flat_map(|holder| holder.items_of("mcpServers")).collect();
    let named_files =
        declared.iter().filter_map(|node| node.scalar()).map(|path| path.trim_start_matches("./"));
    let implicit_files = SERVER_FILES
        .into_iter()
        .filter(|path| version.is_none() && around.package.is_some_and(|files| files.kind(path).is_some()));
    let mut files: Vec<(&str, Node)> = Vec::new();
    for path in named_files.chain(implicit_files) {
        let read = around.package.and_then(|files| files.read(path)).map(|bytes| parse(path, &bytes));
        match read {
            _ if files.iter().any(|(known, _)| *known == path) => {}
            _ if path.ends_with(".mcpb") || path.ends_with(".dxt") => {
                import.skip(path, message!(import_nested_bundle))
            }
            Some(Ok(node)) => files.push((path, node)),
            Some(Err(problem)) => import.skip(path, message!(import_file_unreadable(problem))),
            None => import.skip(path, message!(import_file_missing)),
        }
    }

    let maps = declared
        .into_iter()
        .chain(files.iter().map(|(_, file)| file.get("mcpServers|mcp_servers").unwrap_or(file)));
    let mut seen: Vec<(&str, &Node)> = Vec::new();
    for (name, node) in maps.flat_map(Node::entries).filter(|(name, _)| !is_remark(name)) {
        match seen.iter().find(|(known, _)| *known == name) {
            Some((_, first)) if first.is_same(node) => {}
            Some(_) => import.skip(name, message!(import_defined_twice)),
            None => {
                seen.push((name, node));
                import.add(name, Vec::new(), true, entry::read(draft(name, root, node, around), node, &[]));
            }
        }
    }
    skip_other_parts(&mut import, &holders, around.package);
    import
}

fn draft<'a>(name: &str, root: &Node, entry: &Node, around: Surroundings<'a>) -> Draft<'a> {
    let mut draft = Draft::new(name, around);
    draft.is_packaged = true;
    draft.describe(root);
    draft.manifest.title = Some(name.to_owned()).filter(|name| *name != draft.manifest.name);
    user_config::declare(&mut draft, root, entry);
    // A package's servers may read these variables without naming them.
    let is_local = entry
        .text("type")
        .and_then(entry::named_transport)
        .is_none_or(|transport| transport == Transport::Stdio);
    let runs_own_files = entry.mentions("PLUGIN_ROOT") || entry.mentions("./");
    if is_local && runs_own_files && entry.get("command").is_some() {
        let prefix = if root.child("apiVersion").is_some() { "REASONIX" } else { "CLAUDE" };
        let env = &mut draft.manifest.server.env;
        env.insert(format!("{prefix}_PLUGIN_ROOT"), crate::draft::ROOT.to_owned());
        env.insert("CLAUDE_PLUGIN_ROOT".to_owned(), crate::draft::ROOT.to_owned());
        env.insert("CLAUDE_PLUGIN_DATA".to_owned(), "${PLUGIN_DATA}".to_owned());
    }
    draft
}

fn skip_other_parts(import: &mut Import, holders: &[&Node], files: Option<&dyn Tree>) {
    for (part, reason) in OTHER_PARTS {
        let is_folder = ["hooks", "skills", "commands", "agents"].contains(&part)
            && files.is_some_and(|files| files.kind(part).is_some());
        if is_folder || holders.iter().any(|holder| !holder.items_of(part).is_empty()) {
            import.skip(part, reason());
        }
    }
}
