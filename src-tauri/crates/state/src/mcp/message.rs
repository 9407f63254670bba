//! JSON-RPC messages, read as forgivingly as is safe.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::RpcError;

/// How many places in one line are tried as the start of a message.
const MAX_STARTS_TRIED: usize = 16;

pub enum RpcMessage {
    Request { id: Value, method: String, params: Value },
    Notification { method: String, params: Value },
    Answer { id: Value, outcome: Result<Value, RpcError> },
}

impl RpcMessage {
    /// `params` are an object whether or not the sender gave any. An `Err` holds the id, if there is one.
    pub fn of(value: Value) -> Result<Self, Value> {
        let Value::Object(mut fields) = value else { return Err(Value::Null) };
        let mut take = |key| fields.get_mut(key).map(Value::take).unwrap_or_default();
        let (id, method, params, result, error) =
            (take("id"), take("method"), take("params"), take("result"), take("error"));
        let params = if params.is_null() { Value::Object(Map::new()) } else { params };
        match (id, method) {
            (Value::Array(_) | Value::Object(_) | Value::Bool(_), _) => Err(Value::Null),
            (id, Value::String(_)) if !params.is_object() => Err(id),
            (Value::Null, Value::String(method)) => Ok(Self::Notification { method, params }),
            (id, Value::String(method)) => Ok(Self::Request { id, method, params }),
            (id, Value::Null) if !error.is_null() => {
                let malformed = |_| RpcError::internal_error("The answer is a malformed error.", None);
                Ok(Self::Answer { id, outcome: Err(serde_json::from_value(error).unwrap_or_else(malformed)) })
            }
            (id, Value::Null) if result.is_object() => Ok(Self::Answer { id, outcome: Ok(result) }),
            (id, Value::Null) if !id.is_null() => {
                let outcome = Err(RpcError::internal_error("The answer has no result object.", None));
                Ok(Self::Answer { id, outcome })
            }
            (id, _) => Err(id),
        }
    }
}

/// The number of a request of ours. Some servers send it back as text.
pub fn own_id(id: &Value) -> Option<i64> {
    id.as_i64().or_else(|| id.as_str()?.parse().ok())
}

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    object([("jsonrpc", "2.0".into()), ("id", id.into()), ("method", method.into()), ("params", params)])
}

pub fn notification(method: &str, params: Value) -> Value {
    object([("jsonrpc", "2.0".into()), ("method", method.into()), ("params", params)])
}

pub fn answer(id: Value, outcome: Result<Value, RpcError>) -> Value {
    let body = outcome.map_or_else(|error| ("error", json!(error)), |result| ("result", result));
    object([("jsonrpc", "2.0".into()), ("id", id), body])
}

/// Moves its values in, where `json!` would copy them.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

/// Also reads invalid UTF-8, and the half of a surrogate pair that JavaScript leaves where it cuts a string.
pub fn parse(bytes: &[u8]) -> Option<Value> {
    let mended =
        || serde_json::from_str(&plugyard_edit::mask_lone_surrogates(&String::from_utf8_lossy(bytes)));
    serde_json::from_slice(bytes).or_else(|_| mended()).ok()
}

/// Splits what a plugin wrote into the junk in front, such as a banner with no newline, and its messages.
pub fn salvage(line: &[u8]) -> (&[u8], Vec<Value>) {
    let is_message = |value: &Value| value["jsonrpc"] == "2.0";
    let braces = memchr::memchr_iter(b'{', line).filter(|start| *start > 0);
    for start in [0].into_iter().chain(braces.take(MAX_STARTS_TRIED)) {
        let messages = match parse(&line[start..]) {
            Some(Value::Array(batch)) if batch.iter().all(is_message) => batch,
            Some(message) if is_message(&message) => vec![message],
            Some(_) => break,
            None => match unreadable_answer(&line[start..]) {
                Some(failure) => vec![failure],
                None => continue,
            },
        };
        return (&line[..start], messages);
    }
    (line, Vec::new())
}

/// An answer that is nested too deeply to be read fails its call now, rather than at the timeout.
fn unreadable_answer(bytes: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Envelope {
        id: u64,
        #[serde(rename = "result")]
        _result: serde::de::IgnoredAny,
    }
    let Envelope { id, .. } = serde_json::from_slice(bytes).ok()?;
    let error = RpcError::internal_error("The result is nested too deeply to be read.", None);
    Some(answer(id.into(), Err(error)))
}

/// About the length of `value` as JSON, without writing it.
pub fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 2,
        Value::Array(items) => 1 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(fields) => {
            1 + fields.iter().map(|(key, field)| key.len() + 4 + size(field)).sum::<usize>()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => 4,
    }
}

pub fn to_line(message: &Value) -> Vec<u8> {
    let mut line = Vec::with_capacity(size(message) + 64);
    serde_json::to_writer(&mut line, message).expect("a JSON value can be written to memory");
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_found_behind_junk() {
        let (junk, messages) = salvage(br#"loading {50%}... {"jsonrpc":"2.0","id":1,"result":{"a":{}}}"#);
        assert_eq!((junk, &messages[0]["result"]), (&b"loading {50%}... "[..], &json!({"a": {}})));
    }

    #[test]
    fn a_message_that_a_log_line_quotes_is_junk() {
        assert!(salvage(br#"{"level":"info","sent":{"jsonrpc":"2.0","id":1,"result":{}}}"#).1.is_empty());
    }

    #[test]
    fn half_a_surrogate_pair_costs_one_character() {
        let parsed = parse(br#"["\ud83d\ude00 \ud83d", "\\ud83d", "\ude00\n"]"#);
        assert_eq!(parsed, Some(json!(["😀 \u{fffd}", "\\ud83d", "\u{fffd}\n"])));
    }

    #[test]
    fn an_answer_that_is_too_deep_fails_its_call() {
        let line = format!(r#"{{"jsonrpc":"2.0","id":7,"result":{}{}}}"#, "[".repeat(500), "]".repeat(500));
        let (_, messages) = salvage(line.as_bytes());
        assert_eq!((&messages[0]["id"], &messages[0]["error"]["code"]), (&json!(7), &json!(-32603)));
    }
}
