//! Writes the answer to a client's request as a line of JSON.

use std::sync::Arc;

use plugyard_state::mcp::{Kind, RpcError, message};
use serde_json::{Value, json};

/// The `result` of an answer.
pub struct Body {
    /// A list to write before `fields`. It is JSON already, since thousands of tools take long to write.
    list: Option<(Kind, Arc<str>)>,
    pub fields: Value,
}

impl Body {
    pub fn listing(kind: Kind, json: Arc<str>) -> Self {
        Self { list: Some((kind, json)), fields: json!({}) }
    }
}

impl From<Value> for Body {
    fn from(fields: Value) -> Self {
        Self { list: None, fields }
    }
}

pub type Outcome = Result<Body, RpcError>;

pub fn to_line(id: Value, outcome: Outcome) -> Vec<u8> {
    let Ok(Body { list: Some((kind, list)), fields }) = &outcome else {
        return message::to_line(&message::answer(id, outcome.map(|body| body.fields)));
    };
    let (key, fields) = (kind.list_key(), fields.as_object().into_iter().flatten());
    let others: String = fields.map(|(name, field)| format!(",{}:{field}", json!(name))).collect();
    let opening = format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{"{key}":"#);
    [&opening, &**list, &others, "}}\n"].concat().into_bytes()
}

pub fn batch_to_line(answers: Vec<(Value, Outcome)>) -> Vec<u8> {
    let lines: Vec<_> = answers.into_iter().map(|(id, outcome)| to_line(id, outcome)).collect();
    let messages: Vec<_> = lines.iter().map(|line| line.trim_ascii_end()).collect();
    [b"[", &messages.join(&b',')[..], b"]\n"].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn templates() -> Body {
        Body::listing(Kind::Template, r#"[{"name":"a"}]"#.into())
    }

    #[test]
    fn a_list_is_written_as_its_value_would_be() {
        let id = json!("\"}\n");
        let mut whole = json!({"resourceTemplates": [{"name": "a"}]});
        assert_eq!(to_line(id.clone(), Ok(templates())), to_line(id.clone(), Ok(whole.clone().into())));

        let mut body = templates();
        for result in [&mut body.fields, &mut whole] {
            result["ttlMs"] = 0.into();
            result["_meta"] = json!({"a": "\n"});
        }
        assert_eq!(to_line(id.clone(), Ok(body)), to_line(id, Ok(whole.into())));
    }

    #[test]
    fn a_batch_is_one_line() {
        let refusal = RpcError::invalid_params("No.", None);
        let line = batch_to_line(vec![(json!(1), Ok(templates())), (json!(2), Err(refusal))]);
        let expected = json!([
            {"jsonrpc": "2.0", "id": 1, "result": {"resourceTemplates": [{"name": "a"}]}},
            {"jsonrpc": "2.0", "id": 2, "error": {"code": -32602, "message": "No."}},
        ]);
        assert_eq!(line, message::to_line(&expected));
    }
}
