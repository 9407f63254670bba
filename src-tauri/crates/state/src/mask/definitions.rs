//! Keeps secrets out of the stored definitions of tools, prompts and resources, and keeps each of them usable.
//!
//! A password such as `postgres` also occurs in names and schemas by chance. So only a description is masked for every
//! secret. Elsewhere only a secret that cannot be there by chance counts, and nothing that a call depends on is rewritten.

use serde_json::Value;

use super::{HIDDEN, MIN_FRAGMENT_LENGTH, Mask, hide_in_json};

/// Takes a secret's place in a URI. It is valid as a password, in a path or query, and at the start.
pub const HIDDEN_IN_URI: &str = "hidden:secret";
const LONGEST_WORD: usize = 16;
/// In a schema, the keys below these are names that the plugin chose, and no keywords.
const MAPS_OF_SCHEMAS: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

impl Mask {
    /// Returns false if a secret is left in the definition, as a name or an allowed value. It must not be stored then.
    pub fn apply_to_definition(&self, definition: &mut Value) -> bool {
        let all = self.patterns();
        if all.is_empty() {
            return true;
        }
        let distinct: Vec<_> = all.iter().filter(|pattern| !could_be_a_word(pattern)).cloned().collect();
        // A resource is asked for by its URI, so its name is only a label.
        let has_uri = ["uri", "uriTemplate"].iter().any(|key| definition[key].is_string());
        for (key, value) in definition.as_object_mut().into_iter().flatten() {
            match (key.as_str(), value) {
                ("uri" | "uriTemplate", Value::String(uri)) => *uri = self.apply_to_uri(uri),
                ("description" | "title", text) => hide_in_json(&all, text),
                ("inputSchema" | "outputSchema" | "arguments", schema) => hide_in_schema(&distinct, schema),
                ("name", _) if !has_uri => {}
                (_, other) => hide_in_json(&distinct, other),
            }
        }
        !holds_any(&distinct, definition)
    }

    /// A secret that could be a word is hidden only in a password's place.
    pub fn apply_to_uri(&self, uri: &str) -> String {
        self.patterns().iter().fold(uri.to_owned(), |uri, pattern| {
            if could_be_a_word(pattern) {
                uri.replace(&format!(":{pattern}@"), &format!(":{HIDDEN_IN_URI}@"))
            } else {
                uri.replace(pattern, HIDDEN_IN_URI)
            }
        })
    }
}

/// Such as `postgres`, `admin123` or `eu-west-2a`.
fn could_be_a_word(pattern: &str) -> bool {
    let is_plain =
        pattern.chars().all(|character| character.is_ascii_alphanumeric() || "_-. ".contains(character));
    let pairs = pattern.as_bytes().windows(2);
    let changes = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    pattern.len() < MIN_FRAGMENT_LENGTH || (is_plain && pattern.len() <= LONGEST_WORD && changes <= 2)
}

/// Changes only annotations, which have no say in what the schema accepts.
fn hide_in_schema(secrets: &[String], schema: &mut Value) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|schema| hide_in_schema(secrets, schema)),
        Value::Object(keywords) => {
            // A model would pass a masked default on. Without one it passes nothing, and the plugin uses its own.
            keywords.retain(|key, value| {
                !(["default", "examples"].contains(&key.as_str()) && holds_any(secrets, value))
            });
            for (key, value) in keywords {
                match (key.as_str(), value) {
                    ("description" | "title" | "$comment", Value::String(text)) => {
                        *text =
                            secrets.iter().fold(text.clone(), |text, secret| text.replace(secret, HIDDEN));
                    }
                    ("enum" | "const" | "default" | "examples", _) => {}
                    (key, Value::Object(named)) if MAPS_OF_SCHEMAS.contains(&key) => {
                        named.values_mut().for_each(|schema| hide_in_schema(secrets, schema));
                    }
                    (_, inner) => hide_in_schema(secrets, inner),
                }
            }
        }
        _ => {}
    }
}

fn holds_any(secrets: &[String], value: &Value) -> bool {
    let is_in = |text: &String| secrets.iter().any(|secret| text.contains(secret));
    match value {
        Value::String(text) => is_in(text),
        Value::Array(items) => items.iter().any(|item| holds_any(secrets, item)),
        Value::Object(fields) => fields.iter().any(|(key, field)| is_in(key) || holds_any(secrets, field)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const KEY: &str = "k8Zq2mPz7w";

    fn masked(mut definition: Value) -> Option<Value> {
        let mask = Mask::new(["postgresql://postgres:postgres@localhost/db", "password", KEY]);
        mask.apply_to_definition(&mut definition).then_some(definition)
    }

    #[test]
    fn a_password_that_is_a_word_changes_no_name_schema_or_uri() {
        let property =
            json!({"description": "A postgres password", "enum": ["postgres"], "default": "postgres"});
        for definition in [
            json!({"name": "postgres_query", "inputSchema": {"required": ["password"], "properties": {"password": property}}}),
            json!({"name": "postgres_report", "arguments": [{"name": "password"}]}),
            json!({"name": "postgres", "uri": "postgres://localhost/password", "mimeType": "text/x-postgres"}),
            json!({"name": "rows", "uriTemplate": "postgres://{password}"}),
        ] {
            assert_eq!(masked(definition.clone()), Some(definition));
        }
    }

    #[test]
    fn a_real_secret_is_never_left() {
        let tool = |property| json!({"name": "ask", "inputSchema": {"properties": {"default": property}}});
        assert_eq!(
            masked(tool(json!({"type": "string", "default": KEY, "description": format!("Now {KEY}")}))),
            Some(tool(json!({"type": "string", "description": "Now [secret]"})))
        );
        assert_eq!(masked(tool(json!({"enum": [KEY]}))), None);
        assert_eq!(
            masked(json!({"uri": format!("db://me:postgres@host/?key={KEY}")})),
            Some(json!({"uri": "db://me:hidden:secret@host/?key=hidden:secret"}))
        );
    }
}
