//! Presents a link to `rmcp`, which runs the handshake and matches answers to requests.
//!
//! `rmcp` would parse every message into its types, and hand notifications to tasks that race with the
//! answer. So results pass through it as raw JSON, and all else is routed here, in order.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::StreamExt;
use rmcp::RoleClient;
use rmcp::model::{CustomResult, GetExtensions, JsonRpcMessage, RequestId, ServerResult};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::routing::{Flight, Routing};
use crate::link::{Fault, Incoming, Link, Outgoing};
use crate::mcp::message::{self, Message};
use crate::mcp::{RpcError, meta, method};

const MAX_OPEN_QUESTIONS: usize = 64;

pub struct Adapter {
    link: Link,
    routing: Arc<Routing>,
    /// The one request that `rmcp` makes by itself and has not had answered.
    handshake: Option<i64>,
    /// The plugin's own requests, by their id as JSON.
    questions: HashMap<String, AbortOnDropHandle<()>>,
}

impl Adapter {
    pub fn new(link: Link, routing: Arc<Routing>) -> Self {
        Self { link, routing, handshake: None, questions: HashMap::new() }
    }

    fn take(&mut self, received: Value, during: Option<i64>) -> Option<RxJsonRpcMessage<RoleClient>> {
        self.routing.note_heard();
        match Message::of(received).ok()? {
            Message::Answer { id, outcome } => return self.answered(&id, outcome),
            Message::Notification { method, params } if method == method::CANCELLED => {
                self.questions.remove(&params["requestId"].to_string());
            }
            Message::Notification { method, params } => self.routing.notice(method, params, during),
            Message::Request { id, method, params } => {
                self.questions.retain(|_, task| !task.is_finished());
                if self.questions.len() < MAX_OPEN_QUESTIONS {
                    let (answer, outlet) =
                        (self.routing.clone().answer(method, params, during), self.link.outlet.clone());
                    let key = id.to_string();
                    let task = tokio::spawn(async move {
                        drop(outlet.send(message::answer(id, answer.await).into()).await)
                    });
                    self.questions.insert(key, AbortOnDropHandle::new(task));
                }
            }
        }
        None
    }

    fn answered(
        &mut self,
        id: &Value,
        outcome: Result<Value, RpcError>,
    ) -> Option<RxJsonRpcMessage<RoleClient>> {
        // Some servers send a number back as text, and some refuse a handshake under no id.
        let id = id.as_i64().or_else(|| id.as_str()?.parse().ok()).or(self.handshake)?;
        let is_handshake = self.handshake.take_if(|handshake| *handshake == id).is_some();
        let flight = if is_handshake { None } else { Some(self.routing.land(id)?) };
        let id = RequestId::Number(id);
        Some(match (outcome, flight) {
            (Ok(result), Some(_)) => {
                JsonRpcMessage::response(ServerResult::CustomResult(CustomResult(result)), id)
            }
            (Ok(result), None) => JsonRpcMessage::response(serde_json::from_value(result).ok()?, id),
            (Err(error), flight) => {
                let user = flight.as_ref().and_then(|flight| flight.call.user.as_ref());
                let needed = error.data.iter().filter_map(|data| data["elicitations"].as_array()).flatten();
                needed.for_each(|params| self.routing.note_elicitation(params, user));
                JsonRpcMessage::error(error, Some(id))
            }
        })
    }
}

impl Transport<RoleClient> for Adapter {
    type Error = Fault;

    fn send(
        &mut self,
        sent: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let mut outgoing = Outgoing::from(json!(sent));
        if let (JsonRpcMessage::Request(sent), Some(id)) = (&sent, outgoing.message["id"].as_i64()) {
            match sent.request.extensions().get::<Arc<Flight>>() {
                Some(flight) => {
                    outgoing.message["params"]["_meta"][meta::PROGRESS_TOKEN] = id.into();
                    outgoing.headers.clone_from(&flight.call.headers);
                    self.routing.depart(id, flight.clone());
                }
                None => self.handshake = Some(id),
            }
        } else if let Some(cancelled) = outgoing.message["params"]["requestId"].as_i64() {
            self.routing.abandon(cancelled);
        }
        self.link.outlet.clone().send(outgoing)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        loop {
            // A flood must not starve the tasks that pass it on.
            tokio::task::coop::consume_budget().await;
            match self.link.inbox.next().await? {
                Incoming::Message { message, during } => {
                    if let Some(answer) = self.take(message, during) {
                        return Some(answer);
                    }
                }
                Incoming::Junk(junk) => self.routing.log.output(&junk),
                Incoming::Broken(fault) => {
                    let _ = self.routing.broken.set(fault);
                    return None;
                }
            }
        }
    }

    async fn close(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}
