//! The editors of clients' JSON, TOML and YAML files. The input is a file, and also a text to write into one.

use plugyard_edit::{Config, Reversal, Syntax, render};
use plugyard_messages::Message;
use serde_json::{Value, json};

const SYNTAXES: [Syntax; 3] = [Syntax::Json, Syntax::Toml, Syntax::Yaml];

pub fn check(data: &[u8]) -> bool {
    let mut accepted = false;
    for syntax in SYNTAXES {
        check_writing(syntax, &String::from_utf8_lossy(data));
        let Ok(config) = Config::parse(syntax, data) else { continue };
        accepted = true;
        assert_eq!(config.bytes(), data, "reading changed the {syntax:?} file");
        for path in paths_in(&config) {
            check_edits(syntax, &config, &path);
        }
    }
    accepted
}

fn check_writing(syntax: Syntax, text: &str) {
    let start = &text[..text.floor_char_boundary(48)];
    let (key, value) = start.split_once(' ').unwrap_or((start, start));
    let entry = json!({"args": [value]});
    let written = render(syntax, &["servers", key], &entry);
    let config = Config::parse(syntax, written.as_bytes()).expect("a rendered file can be read");
    assert_eq!(config.get(&["servers", key]), Some(&entry), "{written}");
}

/// The first and the last entry of the two upper levels, and a new one beside them.
fn paths_in(config: &Config) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    for section in keys_to_try(config.get(&[])) {
        paths.push(vec![section]);
        paths.extend(keys_to_try(config.get(&[section])).into_iter().map(|key| vec![section, key]));
    }
    paths
}

fn keys_to_try(map: Option<&Value>) -> Vec<&str> {
    let mut keys = map.and_then(Value::as_object).into_iter().flatten().map(|(key, _)| key.as_str());
    [keys.next(), keys.next_back(), Some("added")].into_iter().flatten().collect()
}

fn check_edits(syntax: Syntax, original: &Config, path: &[&str]) {
    let entry = json!({"command": "plugyard", "args": ["connect"], "env": {"A": "b c"}});
    let set = edited(syntax, original, path, Some(&entry), |config| config.set(path, &entry));
    let Some(excerpt) = original.excerpt(path) else { return };
    let removed = edited(syntax, original, path, None, |config| config.remove(path).map(drop));
    for changed in [set, removed].into_iter().flatten() {
        edited(syntax, &changed, path, original.get(path), |config| config.restore(path, &excerpt));
    }
}

/// An edit either fails and changes no byte, or leaves `expected` at `path` and all else as it was.
fn edited(
    syntax: Syntax,
    before: &Config,
    path: &[&str],
    expected: Option<&Value>,
    edit: impl FnOnce(&mut Config) -> Result<(), Message>,
) -> Option<Config> {
    let mut config = before.clone();
    let outcome = edit(&mut config);
    let (old_bytes, new_bytes) = (before.bytes(), config.bytes());
    if outcome.is_err() {
        assert_eq!(new_bytes, old_bytes, "a refused edit of {path:?} changed the file");
        return None;
    }
    let after = Config::parse(syntax, &new_bytes).expect("an edited file can be read");
    assert_eq!(after.get(path), expected, "at {path:?}");
    for (depth, own) in path.iter().enumerate() {
        let parent = &path[..depth];
        for (key, value) in before.get(parent).and_then(Value::as_object).into_iter().flatten() {
            let kept = after.get(parent).and_then(|map| map.get(key));
            assert!(key.as_str() == *own || kept == Some(value), "an edit of {path:?} changed {key:?}");
        }
    }
    assert_eq!(Reversal::between(&old_bytes, &new_bytes).apply(&new_bytes), Some(old_bytes));
    Some(after)
}
