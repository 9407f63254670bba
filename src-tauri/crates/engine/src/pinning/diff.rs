//! Two listings compared word by word, for a person to read.

use std::collections::BTreeSet;
use std::time::Duration;

use plugyard_api::{Edit, FieldChange, ToolChange, ToolReview, Words};
use plugyard_manifest::sha256;
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::hints;
use crate::engine::Engine;
use crate::mcp::{Definition, Kind, Listing};

/// After this a diff is still right, but coarser.
const DIFF_LIMIT: Duration = Duration::from_millis(200);

pub fn compare(engine: &Engine, plugin: &str, approved: &Listing, seen: &Listing) -> ToolReview {
    let [old, new] =
        [approved, seen].map(|listing| listing.instructions.as_ref().map(|text| json!({"text": text})));
    let mut pairs = Vec::from_iter((old != new).then_some(("instructions", "instructions", old, new)));
    for kind in Kind::PINNED {
        for name in approved.names(kind).chain(seen.names(kind)).collect::<BTreeSet<_>>() {
            let (old, new) = (approved.find(kind, name), seen.find(kind, name));
            if old != new {
                pairs.push((kind.word(), name, old.map(Definition::value), new.map(Definition::value)));
            }
        }
    }
    let change = |(kind, name, old, new): &(&str, &str, Option<Value>, Option<Value>)| {
        let (kind, name, old, new) = (*kind, *name, old.as_ref(), new.as_ref());
        let known = old.map(|old| hints(engine, plugin, old)).unwrap_or_default();
        ToolChange {
            kind: kind.to_owned(),
            name: name.to_owned(),
            change: match (old, new) {
                (None, _) => Edit::Added,
                (_, None) => Edit::Removed,
                _ => Edit::Changed,
            },
            withheld: new
                .is_some_and(|new| old.is_none_or(|old| crate::mcp::is_called_differently(old, new))),
            fields: fields(old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null)),
            hints: new
                .into_iter()
                .flat_map(|new| hints(engine, plugin, new))
                .filter(|hint| !known.contains(hint))
                .collect(),
        }
    };
    if pairs.is_empty() {
        ToolReview::default()
    } else {
        ToolReview { digest: sha256(json!(pairs).to_string()), changes: pairs.iter().map(change).collect() }
    }
}

fn fields(old: &Value, new: &Value) -> Vec<FieldChange> {
    let keys: BTreeSet<_> =
        [old, new].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
    let changed = keys.into_iter().filter(|key| *key != "name" && old[key] != new[key]);
    changed
        .map(|key| FieldChange { field: key.clone(), words: words(&as_text(&old[key]), &as_text(&new[key])) })
        .collect()
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => format!("{other:#}"),
    }
}

fn words(old: &str, new: &str) -> Vec<Words> {
    let mut runs: Vec<Words> = Vec::new();
    for word in TextDiff::configure().timeout(DIFF_LIMIT).diff_words(old, new).iter_all_changes() {
        let edit = match word.tag() {
            ChangeTag::Equal => Edit::Same,
            ChangeTag::Insert => Edit::Added,
            ChangeTag::Delete => Edit::Removed,
        };
        match runs.last_mut().filter(|run| run.edit == edit) {
            Some(run) => run.text.push_str(word.value()),
            None => runs.push(Words { edit, text: word.value().to_owned() }),
        }
    }
    runs
}
