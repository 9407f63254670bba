//! JSON for scripts, in which a message is English text with its id and arguments beside it.

use std::cell::Cell;

use serde::Serialize;
use serde_json::{Map, Value, json};

thread_local! {
    static WANTS_ENGLISH: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn wants_english() -> bool {
    WANTS_ENGLISH.get()
}

/// The message under the key `message` gains the keys `id` and `args`, and one under `reason` gains `reason_id` and
/// `reason_args`. A list of messages is a list of text.
pub fn to_json_in_english(value: &impl Serialize) -> Value {
    // Only messages differ between the two, so a plugin's own JSON is never taken for one.
    let data = json!(value);
    WANTS_ENGLISH.set(true);
    let english = json!(value);
    WANTS_ENGLISH.set(false);
    with_ids(english, &data)
}

fn with_ids(english: Value, data: &Value) -> Value {
    match english {
        Value::Array(items) => {
            items.into_iter().enumerate().map(|(index, item)| with_ids(item, &data[index])).collect()
        }
        Value::Object(fields) => {
            let mut joined = Map::new();
            for (key, value) in fields {
                let is_message = value.is_string() && data[&key].is_object();
                joined.insert(key.clone(), with_ids(value, &data[&key]));
                if is_message {
                    let prefix = if key == "message" { String::new() } else { format!("{key}_") };
                    joined.extend(
                        ["id", "args"].map(|part| (format!("{prefix}{part}"), data[&key][part].clone())),
                    );
                }
            }
            Value::Object(joined)
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Message, message};

    #[test]
    fn messages_become_text_and_a_lookalike_stays() {
        #[derive(Serialize)]
        struct Reply {
            message: Message,
            hint: Message,
            notes: Vec<Message>,
            result: Value,
        }
        let (message, text) = (message!(did_you_mean(name = "a")), "Did you mean `a`?");
        let result = json!({ "message": message });
        let reply =
            Reply { hint: message.clone(), notes: vec![message.clone()], message, result: result.clone() };
        let expected = json!([{
            "message": text, "id": "did_you_mean", "args": { "name": "a" },
            "hint": text, "hint_id": "did_you_mean", "hint_args": { "name": "a" },
            "notes": [text], "result": result,
        }]);
        assert_eq!(to_json_in_english(&[reply]), expected);
    }
}
