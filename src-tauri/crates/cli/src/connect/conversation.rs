//! What `connect` must remember to carry a client over to a new service.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

const REPLAYED_ID: &str = "plugyard-reconnect";

#[derive(Default)]
pub struct Conversation {
    /// The `initialize` of a client that uses one, once it has been answered.
    handshake: Option<Value>,
    /// Unanswered requests, by their id as JSON.
    in_flight: HashMap<String, Pending>,
}

enum Pending {
    Initialize(Value),
    /// Lasts as long as the client, and is safe to send again.
    Subscription(Vec<u8>),
    ToolCall,
    Other,
}

/// The rest of a message is skipped without being built.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<Value>,
    method: Option<String>,
}

fn envelope(line: &[u8]) -> Envelope {
    serde_json::from_slice(line).unwrap_or_default()
}

fn line(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}

impl Conversation {
    pub fn has_calls_in_flight(&self) -> bool {
        self.in_flight.values().any(|pending| !matches!(pending, Pending::Subscription(_)))
    }

    pub fn note_from_client(&mut self, line: &[u8]) {
        let whole = || serde_json::from_slice::<Value>(line).unwrap_or_default();
        match envelope(line) {
            Envelope { id: Some(id), method: Some(method) } => {
                let pending = match method.as_str() {
                    "initialize" => Pending::Initialize(whole()),
                    "subscriptions/listen" => Pending::Subscription(line.to_vec()),
                    "tools/call" => Pending::ToolCall,
                    _ => Pending::Other,
                };
                self.in_flight.insert(id.to_string(), pending);
            }
            Envelope { method: Some(method), .. } if method == "notifications/cancelled" => {
                self.in_flight.remove(&whole()["params"]["requestId"].to_string());
            }
            _ => {}
        }
    }

    /// Returns what the client should get for it.
    pub fn note_from_service(&mut self, received: Vec<u8>) -> Vec<u8> {
        let Envelope { id: Some(id), method: None } = envelope(&received) else { return received };
        if id == REPLAYED_ID {
            // Plugins may have come or gone while no service was there to say so.
            return line(&json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}));
        }
        if let Some(Pending::Initialize(request)) = self.in_flight.remove(&id.to_string()) {
            self.handshake = Some(request);
        }
        received
    }

    /// Answers every open call with a failure. None is sent again, since it may have taken effect.
    pub fn fail_calls_in_flight(&mut self, reason: &str) -> Vec<Vec<u8>> {
        let failed = self.in_flight.extract_if(|_, pending| !matches!(pending, Pending::Subscription(_)));
        let answer = |(id, pending): (String, Pending)| {
            let id = serde_json::from_str::<Value>(&id).unwrap_or_default();
            line(&match pending {
                Pending::ToolCall => json!({"jsonrpc": "2.0", "id": id, "result": {
                    "content": [{"type": "text", "text": reason}], "isError": true, "resultType": "complete",
                }}),
                _ => json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32603, "message": reason}}),
            })
        };
        failed.map(answer).collect()
    }

    /// What a new service must hear to be where the last one was.
    pub fn replay(&self) -> Vec<Vec<u8>> {
        let mut lines = Vec::new();
        if let Some(mut initialize) = self.handshake.clone() {
            initialize["id"] = REPLAYED_ID.into();
            lines.extend([
                line(&initialize),
                line(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"})),
            ]);
        }
        lines.extend(self.in_flight.values().filter_map(|pending| match pending {
            Pending::Subscription(request) => Some(request.clone()),
            _ => None,
        }));
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_service_hears_the_handshake_but_no_call() {
        let mut conversation = Conversation::default();
        conversation.note_from_client(br#"{"id": 0, "method": "initialize", "params": {"a": 1}}"#);
        conversation.note_from_service(br#"{"id": 0, "result": {}}"#.to_vec());
        conversation.note_from_client(br#"{"id": "x", "method": "tools/call"}"#);
        conversation.note_from_client(br#"{"id": 2, "method": "tools/call"}"#);
        conversation
            .note_from_client(br#"{"method": "notifications/cancelled", "params": {"requestId": 2}}"#);

        let parse = |lines: Vec<Vec<u8>>| {
            lines.iter().map(|line| serde_json::from_slice(line).unwrap()).collect::<Vec<Value>>()
        };
        let failed = parse(conversation.fail_calls_in_flight("gone"));
        assert_eq!(
            (failed.len(), &failed[0]["id"], &failed[0]["result"]["isError"]),
            (1, &json!("x"), &json!(true))
        );

        let replayed = parse(conversation.replay());
        assert_eq!((replayed.len(), &replayed[0]["params"]), (2, &json!({"a": 1})));
    }
}
