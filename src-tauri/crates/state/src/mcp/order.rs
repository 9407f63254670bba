//! Tells a new order from a change. A Python server lists the members of a set in another order at each start.
//!
//! Clients are never sent the new order, so taking a rewrite for one would only leave it unreported.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::{Map, Value};

/// Under these keys, a position in an array has a meaning.
const POSITIONAL: [&str; 3] = ["prefixItems", "items", "const"];
const SEPARATORS: [char; 3] = [',', ';', '|'];
/// A quoted text, or a word such as `issue_type`, `.py` or `read:user`.
const MEMBER: &str = r#"'[^'\n,;|]*'|"[^"\n,;|]*"|`[^`\n,;|]*`|\.?[^\s,;|.:!?'"`()\[\]{}^$=]+(?:[.:]\w+)*"#;

static LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?:{MEMBER})(?: ?[,;|] ?(?:{MEMBER}))+")).expect("the pattern is valid")
});

/// Gives one value for all that differ only in the order of keys, of an array, or of a list inside a text.
pub fn unordered(value: &Value) -> Value {
    sorted("", value)
}

fn sorted(key: &str, value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let mut fields: Map<_, _> =
                fields.iter().map(|(key, field)| (key.clone(), sorted(key, field))).collect();
            fields.sort_keys();
            fields.into()
        }
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(|item| sorted("", item)).collect();
            if !POSITIONAL.contains(&key) {
                items.sort_by_cached_key(Value::to_string);
            }
            items.into()
        }
        // A default is no sentence, so its members may have spaces.
        Value::String(text) if key == "default" => sort_members(text).into(),
        Value::String(text) if key != "const" && key != "name" => sort_bullets(&sort_lists(text)).into(),
        other => other.clone(),
    }
}

fn sort_lists(text: &str) -> String {
    let sort = |found: &Captures<'_>| {
        let (list, start) = (&found[0], found.get(0).map_or(0, |whole| whole.start()));
        let before = text[..start].trim_end_matches(' ');
        // Two plain words around a comma are more often the ends of two clauses.
        let is_list = list.matches(SEPARATORS).count() > 1
            || list.starts_with(['\'', '"', '`'])
            || before.ends_with([':', '(', '[', '{'])
            || list == text;
        if is_list { sort_members(list) } else { list.to_owned() }
    };
    LIST.replace_all(text, sort).into_owned()
}

/// Each separator stays in its place.
fn sort_members(list: &str) -> String {
    let mut members: Vec<_> = list.split(SEPARATORS).map(str::trim).collect();
    members.sort_unstable();
    let separators = list.matches(SEPARATORS).chain([""]);
    members.into_iter().zip(separators).flat_map(<[&str; 2]>::from).collect()
}

fn sort_bullets(text: &str) -> String {
    let is_bullet = |line: &&str| ["- ", "* "].iter().any(|mark| line.trim_start().starts_with(mark));
    let mut lines: Vec<_> = text.split('\n').collect();
    lines.split_mut(|line| !is_bullet(line)).for_each(<[&str]>::sort_unstable);
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_same(key: &str, old: impl Into<Value>, new: impl Into<Value>) -> bool {
        unordered(&json!({key: old.into()})) == unordered(&json!({key: new.into()}))
    }

    #[test]
    fn the_order_of_a_set_is_no_change() {
        assert!(is_same("default", "summary,status,labels", "labels,summary,status"));
        assert!(is_same("default", "To Do, Done", "Done, To Do"));
        assert!(is_same("enum", ["a", "b"], ["b", "a"]));
        assert!(is_same("anyOf", json!([{"enum": [1, 2]}, {}]), json!([{}, {"enum": [2, 1]}])));
        assert!(is_same("pattern", "^(get|put)$", "^(put|get)$"));
        for (old, new) in [
            ("Reads .py, .js, .rs files.", "Reads .rs, .py, .js files."),
            ("One of: read:user, repo. Not both.", "One of: repo, read:user. Not both."),
            ("Don't pass {'To Do', 'Done'}", "Don't pass {'Done', 'To Do'}"),
            ("Kinds:\n- a bug\n- a task\nPick one.", "Kinds:\n- a task\n- a bug\nPick one."),
        ] {
            assert!(is_same("description", old, new), "{new}");
        }
    }

    #[test]
    fn a_rewrite_is_a_change() {
        assert!(!is_same("default", "summary,status", "status,summary,password"));
        assert!(!is_same("default", "a,a,b", "a,b,b"));
        assert!(!is_same("enum", ["a", "b"], ["b", "c"]));
        assert!(!is_same("prefixItems", json!([true, {}]), json!([{}, true])));
        for (old, new) in [
            ("Copies source to target.", "Copies target to source."),
            ("Never delete, keep it.", "Never keep, delete it."),
            ("Allowed: a, b. Refused: c, d.", "Allowed: a, c. Refused: b, d."),
            ("Takes a, b, c.", "Takes c, b, a\u{200b}."),
            ("1. Ask\n2. Delete", "1. Delete\n2. Ask"),
        ] {
            assert!(!is_same("description", old, new), "{new}");
        }
    }
}
