//! `ls` and `cat`, over `/PLUGIN/tools/NAME`, `/PLUGIN/prompts/NAME` and `/PLUGIN/resources/URI`.

use std::process::ExitCode;

use plugyard_api::methods::{GetOffering, GetPrompt, GetServed, ReadResource};
use plugyard_api::{Error, ErrorCode, Named, Offering, PromptQuery, ResourceQuery, Result, Scope};
use plugyard_manifest::did_you_mean;
use serde_json::{Value, json};

use super::Context;
use crate::render;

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
    let by = |key: &'static str| {
        move |definition: &'a Value| Entry {
            name: definition[key].as_str().unwrap_or_default(),
            alias: None,
            definition,
        }
    };
    Ok(match folder {
        "tools" => offering
            .tools
            .iter()
            .map(|tool| Entry {
                name: &tool.name,
                alias: tool.alias.as_deref(),
                definition: &tool.definition,
            })
            .collect(),
        "prompts" => offering.prompts.iter().map(by("name")).collect(),
        "resources" => offering
            .resources
            .iter()
            .map(by("uri"))
            .chain(offering.resource_templates.iter().map(by("uriTemplate")))
            .collect(),
        _ => return Err(not_found(folder, FOLDERS, "A plugin has tools, prompts and resources.")),
    })
}

fn not_found<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>, hint: &str) -> Error {
    let hint = did_you_mean(wanted, known).map_or(hint.to_owned(), |similar| similar.to_string());
    crate::terminal::error(ErrorCode::NotFound, format!("There is no `{wanted}` there."), hint)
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
        return context.terminal.show(&context.call::<GetServed>(&Scope::All).await?, render::served);
    }
    let offering = context.call::<GetOffering>(&Named { name: plugin.to_owned() }).await?;
    let entry = |folder: &str, Entry { name, alias, definition }: Entry<'_>| {
        let path = format!("/{plugin}/{folder}/{name}");
        let mut listed = json!({"name": name, "path": path, "description": definition["description"]});
        if let Some(alias) = alias {
            listed["alias"] = alias.into();
        }
        listed
    };
    let subfolder = |folder: &str| {
        let count = entries(&offering, folder)?.len();
        Ok(
            json!({"name": folder, "path": format!("/{plugin}/{folder}"), "description": format!("{count} in all")}),
        )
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
        return Err(crate::terminal::error(ErrorCode::Usage, format!("`{path}` is a folder."), hint));
    }
    let name = plugin.to_owned();
    if folder == "resources" {
        return terminal.show(
            &context.call::<ReadResource>(&ResourceQuery { name, uri: item.to_owned() }).await?,
            render::resource,
        );
    }
    let offering = context.call::<GetOffering>(&Named { name: name.clone() }).await?;
    let definition = find(&offering, folder, item)?.definition;
    let is_missing = |wanted: &Value| {
        wanted["required"] == true && !arguments.iter().any(|(given, _)| wanted["name"] == *given)
    };
    match definition["arguments"].as_array().into_iter().flatten().find(|wanted| is_missing(wanted)) {
        _ if folder == "tools" => {}
        Some(missing) => terminal.say(&plugyard_manifest::visible(&format!(
            "To fill it in, give {} with `--set K=V`.",
            missing["name"]
        ))),
        None => {
            let query =
                PromptQuery { name, prompt: item.to_owned(), arguments: arguments.into_iter().collect() };
            return terminal.show(&context.call::<GetPrompt>(&query).await?, render::prompt);
        }
    }
    terminal.show(definition, render::definition)
}
