//! The values of a document, apart from its text.

use plugyard_messages::{Message, message};
use serde_json::{Map, Value};

/// Bounds every recursion, and stays below the depth to which `serde_json` reads a stored excerpt.
pub(crate) const MAX_DEPTH: usize = 100;

pub(crate) fn check_depth(depth: usize) -> Result<(), Message> {
    if depth > MAX_DEPTH { Err(message!(edit_too_deep)) } else { Ok(()) }
}

/// Checks the depth of `value`, which lies at `depth`, and says whether it holds a null.
pub(crate) fn holds_null(value: &Value, depth: usize) -> Result<bool, Message> {
    check_depth(depth)?;
    let visit = |found, child| Ok(found | holds_null(child, depth + 1)?);
    match value {
        Value::Array(items) => items.iter().try_fold(false, visit),
        Value::Object(map) => map.values().try_fold(false, visit),
        scalar => Ok(scalar.is_null()),
    }
}

pub(crate) fn get<'a>(root: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, key| value.get(key))
}

/// `value` inside one map for each key of `path`.
pub(crate) fn nest(path: &[&str], value: &Value) -> Value {
    path.iter().rfold(value.clone(), |inner, key| Value::from_iter([(*key, inner)]))
}

pub(crate) fn set(root: &mut Value, path: &[&str], value: &Value, null_is_map: bool) -> Result<(), Message> {
    let mut place = root;
    for (depth, key) in path.iter().enumerate() {
        if null_is_map && place.is_null() {
            *place = Map::new().into();
        }
        let map =
            place.as_object_mut().ok_or_else(|| message!(edit_not_map(key = path[..depth].join("."))))?;
        place = map.entry(*key).or_insert_with(|| Map::new().into());
    }
    *place = value.clone();
    Ok(())
}

pub(crate) fn remove(root: &mut Value, path: &[&str]) {
    if let Some((key, parents)) = path.split_last()
        && let Some(Value::Object(map)) = parents.iter().try_fold(root, |value, key| value.get_mut(key))
    {
        map.shift_remove(*key);
    }
}

/// A number that JSON cannot hold (infinite, or not a number) stays the text that spelled it.
pub(crate) fn float(number: f64, spelling: &str) -> Value {
    if number.is_finite() { number.into() } else { spelling.into() }
}
