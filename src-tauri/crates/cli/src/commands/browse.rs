//! `ls` and `cat`, over `/PLUGIN/tools/NAME`, `/PLUGIN/prompts/NAME` and `/PLUGIN/resources/URI`.

use std::process::ExitCode;

use plugyard_api::methods::{GetOffering, GetPrompt, GetServed, ReadResource};
use plugyard_api::{Error, ErrorCode, OfferedTool, Offering, PromptQuery, ResourceQuery, Result, Scope};
use plugyard_manifest::{did_you_mean, visible};
use serde_json::{Value, json};

use super::Context;
use crate::render;
use crate::terminal::{error, usage};

const FOLDERS: [&str; 3] = ["tools", "prompts", "resources"];

/// The plugin, the folder and the rest, each of which may be empty. A URI keeps its own slashes.
fn parts(path: &str) -> [&str; 3] {
    let mut parts = path.trim_start_matches('/').splitn(3, '/');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    alias: Option<&'a str>,
    definition: &'a Value,
}

fn entries<'a>(offering: &'a Offering, folder: &str) -> Result<Vec<Entry<'a>>> {
    let by = |key: &str, definition: &'a Value| Entry {
        name: definition[key].as_str().unwrap_or_default(),
        alias: None,
        definition,
    };
    let tool = |OfferedTool { name, alias, definition, .. }: &'a OfferedTool| Entry {
        name,
        alias: alias.as_deref(),
        definition,
    };
    Ok(match folder {
        "tools" => offering.tools.iter().map(tool).collect(),
        "prompts" => offering.prompts.iter().map(|prompt| by("name", prompt)).collect(),
        "resources" => {
            let templates = offering.resource_templates.iter().map(|template| by("uriTemplate", template));
            offering.resources.iter().map(|resource| by("uri", resource)).chain(templates).collect()
        }
        _ => return Err(not_found(folder, FOLDERS, "A plugin has tools, prompts and resources.")),
    })
}

fn not_found<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>, hint: &str) -> Error {
    let hint = did_you_mean(wanted, known).map_or(hint.to_owned(), |similar| similar.to_string());
    error(ErrorCode::NotFound, format!("There is no `{wanted}` there."), hint)
}

/// As in a call, a tool's own name goes before another's alias.
fn find<'a>(offering: &'a Offering, folder: &str, name: &str) -> Result<Entry<'a>> {
    let entries = entries(offering, folder)?;
    let known = entries.iter().flat_map(|entry| [Some(entry.name), entry.alias]).flatten();
    let by_name = entries.iter().find(|entry| entry.name == name);
    let found = by_name.or_else(|| entries.iter().find(|entry| entry.alias == Some(name)));
    found.copied().ok_or_else(|| not_found(name, known, "See what there is with `plugyard ls`."))
}

pub async fn list(context: &Context, path: &str) -> Result<ExitCode> {
    let [plugin, folder, name] = parts(path);
    if plugin.is_empty() {
        return context.show::<GetServed>(&Scope::All, render::served).await;
    }
    let offering = context.call_on::<GetOffering>(plugin).await?;
    let entry = |folder: &str, Entry { name, alias, definition }: Entry<'_>| {
        let path = format!("/{plugin}/{folder}/{name}");
        let mut listed = json!({"name": name, "path": path, "description": definition["description"]});
        if let Some(alias) = alias {
            listed["alias"] = alias.into();
        }
        listed
    };
    let subfolder = |folder: &str| {
        let description = format!("{} in all", entries(&offering, folder)?.len());
        Ok(json!({"name": folder, "path": format!("/{plugin}/{folder}"), "description": description}))
    };
    let listed: Vec<_> = match (folder, name) {
        ("", _) => FOLDERS.into_iter().map(subfolder).collect::<Result<_>>()?,
        (_, "") => entries(&offering, folder)?.into_iter().map(|found| entry(folder, found)).collect(),
        _ => vec![entry(folder, find(&offering, folder, name)?)],
    };
    context.terminal.show(&listed, |listed| render::paths(listed))
}

/// A prompt that lacks a required argument shows its definition, as a tool does.
pub async fn read(context: &Context, path: &str, arguments: Vec<(String, String)>) -> Result<ExitCode> {
    let ([plugin, folder, item], terminal) = (parts(path), context.terminal);
    if item.is_empty() {
        let hint = "Give /PLUGIN/tools/NAME, /PLUGIN/prompts/NAME or /PLUGIN/resources/URI. `plugyard ls` lists them.";
        return Err(usage(format!("`{path}` is a folder."), hint));
    }
    let name = plugin.to_owned();
    if folder == "resources" {
        let query = ResourceQuery { name, uri: item.to_owned() };
        return context.show::<ReadResource>(&query, render::resource).await;
    }
    let offering = context.call_on::<GetOffering>(plugin).await?;
    let definition = find(&offering, folder, item)?.definition;
    let is_missing = |wanted: &Value| {
        wanted["required"] == true && !arguments.iter().any(|(given, _)| wanted["name"] == *given)
    };
    match definition["arguments"].as_array().into_iter().flatten().find(|wanted| is_missing(wanted)) {
        _ if folder == "tools" => {}
        Some(missing) => {
            terminal.say(&visible(&format!("To fill it in, give {} with `--set K=V`.", missing["name"])))
        }
        None => {
            let query =
                PromptQuery { name, prompt: item.to_owned(), arguments: arguments.into_iter().collect() };
            return context.show::<GetPrompt>(&query, render::prompt).await;
        }
    }
    terminal.show(definition, render::definition)
}
