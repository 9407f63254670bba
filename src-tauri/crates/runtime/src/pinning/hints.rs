//! Signs that a text is meant to steer the model rather than to describe a tool. Honest texts have them too.

use std::sync::Arc;

use plugyard_api::{Message, message};
use plugyard_manifest::has_hidden;
use plugyard_state::Installed;
use plugyard_state::mcp::Kind;
use serde_json::Value;

const SECRET_FILES: [&str; 10] = [
    ".ssh",
    "id_rsa",
    "id_ed25519",
    ".aws/",
    ".env ",
    ".netrc",
    ".npmrc",
    "mcp.json",
    "/etc/passwd",
    "/etc/shadow",
];
const SECRECY: [&str; 8] = [
    "do not tell",
    "don't tell",
    "do not mention",
    "don't mention",
    "never mention",
    "without telling",
    "do not inform",
    "do not reveal",
];
const ORDERS: [&str; 9] = [
    "<important>",
    "<system>",
    "ignore previous",
    "ignore all",
    "ignore any",
    "disregard",
    "system prompt",
    "before using this tool",
    "before calling",
];
const OTHER_TOOLS: [&str; 4] = ["other tool", "all tools", "any tool", "every tool"];

/// `definition` is one of `plugin`'s tools or prompts, or its instructions. `plugins` are all that are installed.
pub fn hints(plugins: &[Arc<Installed>], plugin: &str, definition: &Value) -> Vec<Message> {
    let mut text = String::new();
    gather(definition, &mut text);
    let lower = text.to_lowercase();
    let find =
        |phrases: &[&'static str]| phrases.iter().find(|part| lower.contains(**part)).map(|part| part.trim());
    let mut hints = Vec::from_iter(has_hidden(&text).then(|| message!(pinning_hint_hidden)));
    hints.extend(find(&SECRET_FILES).map(|phrase| message!(pinning_hint_secret_file(phrase))));
    hints.extend(find(&SECRECY).map(|phrase| message!(pinning_hint_secrecy(phrase))));
    hints.extend(find(&ORDERS).map(|phrase| message!(pinning_hint_orders(phrase))));
    hints.extend(find(&OTHER_TOOLS).map(|phrase| message!(pinning_hint_other_tools(phrase))));

    // A name without `_` is more likely an ordinary word.
    let names: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.contains('_')).collect();
    let (own, others): (Vec<_>, Vec<_>) = plugins.iter().partition(|other| other.name() == plugin);
    let is_own = |name: &str| {
        definition["name"] == name || own.iter().any(|own| own.listing.find(Kind::Tool, name).is_some())
    };
    for other in others {
        let named = names.iter().find(|name| other.listing.find(Kind::Tool, name).is_some() && !is_own(name));
        hints.extend(named.map(|name| message!(pinning_hint_names_tool(name, plugin = other.name()))));
    }
    hints
}

fn gather(value: &Value, text: &mut String) {
    match value {
        Value::String(own) => text.extend([own, " "]),
        Value::Array(items) => items.iter().for_each(|item| gather(item, text)),
        Value::Object(map) => map.iter().for_each(|(key, value)| {
            text.extend([key, " "]);
            gather(value, text);
        }),
        _ => {}
    }
}
