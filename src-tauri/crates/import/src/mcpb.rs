//! The `manifest.json` of an MCPB or DXT bundle, 0.1 to 0.4. Many real ones fail the strict schema.

use plugyard_manifest::document::Node;
use plugyard_manifest::{Platform, VersionRange};
use plugyard_messages::{Message, message};

use crate::draft::Draft;
use crate::{Derived, Import, InstallOption, Surroundings, entry, user_config};

pub fn is_manifest(root: &Node) -> bool {
    root.child("dxt_version").is_some()
        || root.child("server").is_some_and(|server| server.get("mcp_config|entry_point").is_some())
}

pub fn read(root: &Node, around: Surroundings<'_>) -> Import {
    let name = root.text("name|display_name").unwrap_or("bundle");
    Import::of_one(name, derive(name, root, around).map(InstallOption::only))
}

fn derive(name: &str, root: &Node, around: Surroundings<'_>) -> Result<Derived, Message> {
    let server = root.child("server").ok_or_else(|| message!(import_bundle_no_server))?;
    let mut draft = Draft::new(plugyard_manifest::telling_name(name), around);
    draft.is_packaged = true;
    draft.describe(root);
    if let Some(compatibility) = root.child("compatibility") {
        let requires = &mut draft.manifest.requires;
        requires.platforms =
            compatibility.texts_of("platforms").into_iter().filter_map(Platform::named).collect();
        let range = |key| VersionRange::try_from(compatibility.child("runtimes")?.owned(key)?).ok();
        let runs_on = |kinds: &[&str]| server.text("type").is_some_and(|kind| kinds.contains(&kind));
        requires.node = range("node").filter(|_| runs_on(&["node"]));
        requires.python = range("python").filter(|_| runs_on(&["python", "uv"]));
    }
    user_config::declare(&mut draft, root, server);

    let Some(config) = server.get("mcp_config") else {
        let entry_point = server.text("entry_point").ok_or_else(|| message!(import_bundle_no_launch))?;
        let runner: &[&str] = match server.text("type") {
            Some("node") => &["node"],
            Some("python") => &["python"],
            Some("uv") => &["uv", "run"],
            _ => &[],
        };
        entry::set_process(
            &mut draft,
            &[runner, &[&format!("${{__dirname}}/{entry_point}")]].concat(),
            Vec::new(),
        );
        return draft.finish();
    };
    // An override replaces a whole field.
    let own = config
        .entries_of("platform_overrides")
        .find(|(platform, _)| Platform::named(platform) == Some(Platform::current()));
    let holder = |key| own.map(|(_, own)| own).filter(|own| own.get(key).is_some()).unwrap_or(config);
    let command = holder("command").text("command").ok_or_else(|| message!(import_bundle_no_command))?;
    let words = [vec![command], holder("args").all_texts_of("args")?].concat();
    entry::set_process(&mut draft, &words, holder("env").pairs_of("env")?);
    draft.finish()
}
