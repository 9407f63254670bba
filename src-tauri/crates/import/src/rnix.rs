//! An Rnix `agent.yaml` whose `mcp` is a list of names. The inline shape and `mcp.yaml` are ordinary configurations.

use plugyard_manifest::document::{Node, Value};
use plugyard_messages::message;

use crate::draft::Draft;
use crate::{Import, Surroundings, entry, parse};

pub fn read_agent(root: &Node, around: Surroundings<'_>) -> Option<Import> {
    let names = root.text("name").and(root.child("mcp"))?;
    let mut import = Import::default();
    match &names.value {
        Value::List(_) => {}
        Value::Map(entries) if entries.is_empty() => return Some(import),
        _ => return None,
    }
    // The nearest definition replaces the others whole.
    let in_projects = around
        .project
        .into_iter()
        .flat_map(|project| project.ancestors())
        .map(|folder| folder.join(".rnix/mcp.yaml"));
    let on_disk = in_projects.chain([around.home.join(".config/rnix/mcp.yaml")]);
    let beside = ["mcp.yaml", ".rnix/mcp.yaml"].into_iter().filter_map(|path| around.package?.read(path));
    let mut files = Vec::new();
    for bytes in beside.chain(on_disk.filter_map(|path| around.disk.read(&path.to_string_lossy()))) {
        match parse("mcp.yaml", &bytes) {
            Ok(file) => files.push(file),
            Err(problem) => import.skip("mcp.yaml", message!(import_file_unreadable(problem))),
        }
    }
    for name in root.texts_of("mcp") {
        let defined = files.iter().find_map(|file| file.child("servers")?.child(name));
        let defined = defined.ok_or_else(|| message!(import_rnix_undefined));
        let options = defined.and_then(|node| entry::read(Draft::new(name, around), node, &[]));
        import.add(name, Vec::new(), true, options);
    }
    Some(import)
}
