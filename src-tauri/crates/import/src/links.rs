//! The install links that hold a whole entry: Cursor's, VS Code's, LM Studio's, Goose's and Plugyard's own.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::percent_decode_str;
use plugyard_messages::{Message, message};

use crate::command_line::{Added, read_json};
use crate::naming::name_for;
use crate::{Import, Surroundings, entry, pattern};

pub fn is_link(text: &str) -> bool {
    pattern!(
        r"(?i)^(?:(?:plugyard|cursor|lmstudio|goose|vscode(?:-insiders)?):|https://(?:www\.)?cursor\.com/(?:[a-z-]+/)?install-mcp|https://(?:insiders\.)?vscode\.dev/redirect|https://lmstudio\.ai/install-mcp)"
    )
    .is_match(text)
}

pub fn read(link: &str, around: Surroundings<'_>) -> Result<Import, Message> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let link = link.replace("&amp;", "&");
    let query = link.split_once('?').map_or("", |(_, query)| query);
    if decode(query).starts_with('{') {
        return read_json(None, &decode(query), around);
    }
    let pairs: Vec<_> = query
        .split('&')
        .filter_map(|pair| pair.split_once('='))
        .map(|(key, value)| (key, decode(value)))
        .collect();
    let all = |wanted: &'static str| {
        pairs.iter().filter(move |(key, _)| *key == wanted).map(|(_, value)| value.as_str())
    };
    let name = all("name").next().map(|name| name.replace('+', " "));

    if let Some(config) = all("config").next() {
        let mut json =
            if config.trim_start().starts_with('{') { config.to_owned() } else { from_base64(config)? };
        // VS Code's web form gives these beside the entry.
        if let (Some(inputs), Some(rest)) = (all("inputs").next(), json.trim_start().strip_prefix('{')) {
            json = format!("{{\"inputs\": {inputs},{rest}");
        }
        return read_json(name.as_deref(), &json, around);
    }
    if let Some(inner) = all("url").find(|inner| inner.starts_with("vscode")) {
        return read_json(None, &decode(inner.split_once('?').map_or("", |(_, query)| query)), around);
    }

    let positional: Vec<_> = all("url").chain(all("cmd")).chain(all("arg")).collect();
    if positional.is_empty() {
        return Err(message!(import_link_empty));
    }
    // Goose gives each variable and header with a description, not a value.
    let asked = |key| {
        all(key)
            .map(|text| text.split('=').next().unwrap_or(text))
            .map(|name| (name, format!("${{input:{name}}}")))
    };
    let (env, headers): (Vec<_>, Vec<_>) = (asked("env").collect(), asked("header").collect());
    let name = all("id").next().map(str::to_owned).or(name).unwrap_or_else(|| name_for(&positional));
    let added = Added {
        positional,
        env: env.iter().map(|(name, value)| (*name, value.as_str())).collect(),
        headers: headers.iter().map(|(name, value)| (*name, value.as_str())).collect(),
        transport: all("type").next().and_then(entry::named_transport),
        bearer_variable: None,
    };
    Ok(added.import(&name, around))
}

/// Decodes base64 in either alphabet, with or without padding.
fn from_base64(text: &str) -> Result<String, Message> {
    let text = text.trim_end_matches('=').replace(['+', ' '], "-").replace('/', "_");
    let decoded = URL_SAFE_NO_PAD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.ok_or_else(|| message!(import_link_damaged))
}
