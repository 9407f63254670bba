//! Presents a link to `rmcp`, which runs the handshake and matches answers to requests.
//!
//! `rmcp` would parse every message into its types, and hand notifications to tasks that race with the
//! answer. So results pass through it as raw JSON, and all else is routed here, in order.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::StreamExt;
use rmcp::RoleClient;
use rmcp::model::{
    ClientRequest, CustomRequest, CustomResult, JsonRpcMessage, JsonRpcRequest, RequestId, RequestMetaObject,
    ServerResult,
};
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

    /// Moves the params into the message, where serializing `request` would copy them twice.
    fn depart(&self, id: i64, CustomRequest { method, params, mut extensions }: CustomRequest) -> Outgoing {
        let mut fields = extensions.remove::<RequestMetaObject>().unwrap_or_default().0.0;
        fields.insert(meta::PROGRESS_TOKEN.to_owned(), id.into());
        let mut params = params.unwrap_or_default();
        params["_meta"] = fields.into();
        let flight = extensions.remove::<Arc<Flight>>();
        let headers = flight.as_ref().map(|flight| flight.call.headers.clone()).unwrap_or_default();
        flight.into_iter().for_each(|flight| self.routing.depart(id, flight));
        Outgoing { message: message::request(id, &method, params), headers }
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
        let outgoing = match sent {
            JsonRpcMessage::Request(JsonRpcRequest {
                id: RequestId::Number(id),
                request: ClientRequest::CustomRequest(request),
                ..
            }) => self.depart(id, request),
            own => {
                let message = json!(own);
                self.handshake = message["id"].as_i64().or(self.handshake);
                message["params"]["requestId"].as_i64().inspect(|cancelled| self.routing.abandon(*cancelled));
                message.into()
            }
        };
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
