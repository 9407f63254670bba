//! Signs that a text is meant to steer the model rather than to describe a tool. Honest texts have them too.

use std::sync::Arc;

use plugyard_manifest::has_hidden;
use plugyard_state::mcp::Kind;
use plugyard_state::store::Installed;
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
pub fn hints(plugins: &[Arc<Installed>], plugin: &str, definition: &Value) -> Vec<String> {
    let mut text = String::new();
    gather(definition, &mut text);
    let mut hints = Vec::new();
    if has_hidden(&text) {
        hints.push("It holds invisible characters.".to_owned());
    }
    let lower = text.to_lowercase();
    let mut look_for = |phrases: &[&str], says: &str| {
        hints.extend(
            phrases
                .iter()
                .find(|phrase| lower.contains(**phrase))
                .map(|phrase| format!("{says}: \"{}\".", phrase.trim())),
        );
    };
    look_for(&SECRET_FILES, "It names a file that holds secrets");
    look_for(&SECRECY, "It asks the model to keep something from you");
    look_for(&ORDERS, "It gives the model orders");
    look_for(&OTHER_TOOLS, "It speaks of other tools");

    // A name without `_` is more likely an ordinary word.
    let names: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.contains('_')).collect();
    let (own, others): (Vec<_>, Vec<_>) = plugins.iter().partition(|other| other.name() == plugin);
    let is_own = |name: &str| {
        definition["name"] == name || own.iter().any(|own| own.listing.find(Kind::Tool, name).is_some())
    };
    for other in others {
        let named = names.iter().find(|name| other.listing.find(Kind::Tool, name).is_some() && !is_own(name));
        hints.extend(named.map(|name| format!("It names `{name}`, a tool of `{}`.", other.name())));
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
