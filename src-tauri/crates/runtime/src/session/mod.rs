//! The MCP session with a running plugin, of either era and over any link.

mod call;
mod handshake;
mod lists;
mod pending;
mod reader;
mod routing;
mod subscriptions;
mod tasks;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use plugyard_state::mcp::{self, Era, Kind, LogLevel, Revision, RpcCode, RpcError, message, meta, method};
use plugyard_state::{LogWriter, Mask, lock, spawn_beside_calls};
use serde_json::{Map, Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::pending::Pending;
use self::routing::Routing;
use crate::link::{Fault, Link, MessageSink, Outgoing};
pub use call::{
    Call, CallError, ClientInfo, ConnectedClient, PluginTask, Question, ServerEvent, ServerEvents,
};
pub use handshake::own_capabilities;
pub use routing::QUESTION_LIMIT;

pub(crate) use subscriptions::Subscription;

/// The time limit for a request of Plugyard's own that any healthy plugin answers at once.
const INTERNAL_LIMIT: Duration = Duration::from_secs(30);
/// How long a plugin gets to take up its roots, after it has been seen to read them.
const ROOTS_PAUSE: Duration = Duration::from_millis(50);
/// The gateway does not carry the tasks of revision 2026-07-28, so a plugin must not answer with one.
const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";

/// Whom a session serves, and where it logs.
#[derive(Clone)]
pub struct SessionSetup {
    pub log: LogWriter,
    /// The client of a `per-client` process.
    pub owner: Option<Arc<ConnectedClient>>,
    pub project: Option<PathBuf>,
    /// What the plugin is told of its client if there is no `owner`.
    pub capabilities: Value,
}

type Answer = Result<Value, RequestError>;

pub enum RequestError {
    Refused(RpcError),
    TimedOut(Duration),
    Fault(Fault),
    Closed,
}

pub struct Session {
    pub revision: Revision,
    capabilities: Value,
    instructions: Option<String>,
    sink: Arc<dyn MessageSink>,
    routing: Arc<Routing>,
    closing: CancellationToken,
    /// The most detailed level that a legacy plugin has been asked for.
    log_level: Mutex<Option<LogLevel>>,
    /// How many subscribers watch each resource of a legacy plugin.
    subscribers: tokio::sync::Mutex<HashMap<String, usize>>,
}

impl Session {
    /// `closing` must be the token that `link` was opened with.
    pub async fn open(
        link: Link,
        closing: CancellationToken,
        era: Era,
        setup: SessionSetup,
    ) -> Result<Self, Fault> {
        let unless_opened = closing.clone().drop_guard();
        let routing = Routing::new(setup);
        let sink = link.sink.clone();
        spawn_beside_calls(reader::read(link, routing.clone(), closing.clone()));
        let server = handshake::perform(sink.clone(), era, routing.clone()).await?;
        unless_opened.disarm();
        Ok(Self {
            revision: server.protocol_version.clone(),
            capabilities: json!(server.capabilities),
            instructions: server.instructions.clone(),
            sink,
            routing,
            closing,
            log_level: Mutex::default(),
            subscribers: tokio::sync::Mutex::default(),
        })
    }

    fn era(&self) -> Era {
        Era::of(&self.revision)
    }

    pub fn mask(&self) -> &Mask {
        self.routing.setup.log.mask()
    }

    pub fn is_open(&self) -> bool {
        !self.closing.is_cancelled()
    }

    pub fn close(&self) {
        self.closing.cancel();
    }

    /// Waits until the session has closed. Returns the link's fault, if there was one.
    pub async fn closed(&self) -> Option<Fault> {
        self.closing.cancelled().await;
        self.routing.broken.get().cloned()
    }

    /// Whether the plugin says anything at all within `limit` of being asked to.
    pub async fn check_alive(&self, limit: Duration) -> Result<(), RequestError> {
        let asked = Instant::now();
        let ping = if self.era() == Era::Legacy { method::PING } else { method::DISCOVER };
        // Some plugins ignore a ping.
        for probe in [ping, Kind::Tool.list_method()] {
            match self.internal_request(probe, json!({}), Some(limit / 2)).await {
                Err(RequestError::TimedOut(_)) if !self.routing.has_heard_since(asked) => {}
                Err(RequestError::Fault(Fault::Setup(_) | Fault::Unauthorized(_))) => return Ok(()),
                Err(error @ (RequestError::Closed | RequestError::Fault(_))) => return Err(error),
                _ => return Ok(()),
            }
        }
        Err(RequestError::TimedOut(limit))
    }

    /// Lets the plugin read its roots before the first call, as it can when a client launches it directly.
    pub async fn wait_for_roots(&self) {
        let settled = async {
            if self.routing.roots_answered().await {
                let _ = self.internal_request(method::PING, json!({}), Some(ROOTS_PAUSE * 4)).await;
                tokio::time::sleep(ROOTS_PAUSE).await;
            }
        };
        let _ = tokio::time::timeout(call::ROOTS_LIMIT, settled).await;
    }

    pub async fn announce_new_roots(&self) {
        if self.era() == Era::Legacy {
            let notice = message::notification(method::ROOTS_CHANGED, json!({}));
            let _ = self.closing.run_until_cancelled(self.sink.clone().send(notice.into())).await;
        }
    }

    /// Sends the request once. `limit` is the longest time without progress. Dropping the future cancels the request.
    pub async fn request(
        self: &Arc<Self>,
        method: &str,
        mut params: Value,
        call: &Call,
        limit: Option<Duration>,
    ) -> Answer {
        // A legacy plugin would take a retry for a new call, and act twice.
        if self.era() == Era::Legacy && params.get("requestState").is_some() {
            return Err(RequestError::Refused(RpcError::invalid_params("Unknown requestState.", None)));
        }
        if let Some(Value::String(uri)) = params.get_mut("uri") {
            *uri = Box::pin(self.unmasked_uri(uri)).await;
        }
        if let (Era::Legacy, Some(level)) = (self.era(), call.traits.log_level) {
            Box::pin(self.lower_log_level(level)).await;
        }
        if method == method::CALL_TOOL && params["task"].is_object() {
            return Box::pin(self.call_as_task(params, call, limit)).await;
        }
        self.send_and_wait(method, params, Pending::new(call.clone(), false), limit).await
    }

    /// A request of Plugyard's own, for no client.
    async fn internal_request(&self, method: &str, params: Value, limit: Option<Duration>) -> Answer {
        self.send_and_wait(method, params, Pending::new(Call::by_plugyard().0, true), limit).await
    }

    /// One process has one level for all its clients. The gateway filters for each.
    async fn lower_log_level(&self, level: LogLevel) {
        if self.capabilities["logging"].is_object()
            && lock(&self.log_level).is_none_or(|current| level < current)
        {
            *lock(&self.log_level) = Some(level);
            let _ = self
                .internal_request(method::SET_LOG_LEVEL, json!({"level": level}), Some(INTERNAL_LIMIT))
                .await;
        }
    }

    async fn send_and_wait(
        &self,
        method: &str,
        mut params: Value,
        pending: Arc<Pending>,
        limit: Option<Duration>,
    ) -> Answer {
        let (id, answer) = self.routing.register(pending.clone());
        self.write_meta(&mut params, &pending, id);
        let headers = pending.call.headers.clone();
        self.send(id, Outgoing { message: message::request(id, method, params), headers });
        let mut unanswered = Unanswered { session: self, id: Some(id) };
        let answer = tokio::select! {
            biased;
            answer = answer => answer,
            limit = pending.timed_out(limit) => return Err(RequestError::TimedOut(limit)),
        };
        unanswered.id = None;
        let ended = |_| self.routing.broken.get().cloned().map_or(RequestError::Closed, RequestError::Fault);
        match answer.map_err(ended)? {
            Ok(mut result) => {
                self.mask().apply_learned_to_json(&mut result);
                Ok(result)
            }
            // The plugin has been replaced by a server of another revision, which a new handshake finds.
            Err(RequestError::Refused(refusal)) if refusal.code == RpcCode::UNSUPPORTED_PROTOCOL_VERSION => {
                Err(RequestError::Fault(Fault::SessionLost))
            }
            Err(RequestError::Refused(mut refusal)) => {
                // This error is about Plugyard's headers, and a client would think it was about its own.
                if refusal.code == RpcCode::HEADER_MISMATCH {
                    refusal.code = RpcCode::INTERNAL_ERROR;
                }
                refusal.message = self.mask().apply(&refusal.message).into();
                refusal.data.iter_mut().for_each(|data| self.mask().apply_to_json(data));
                Err(RequestError::Refused(refusal))
            }
            failure => failure,
        }
    }

    /// A fault fails the request `id`. A process's input takes a message at once, and needs no task for it.
    fn send(&self, id: i64, outgoing: Outgoing) {
        // The reader fails the requests of a closed session.
        if !self.is_open() {
            return;
        }
        let mut sending = self.sink.clone().send(outgoing);
        match (&mut sending).now_or_never() {
            Some(Ok(())) => {}
            Some(Err(fault)) => self.routing.fail(id, fault),
            None => {
                let routing = self.routing.clone();
                spawn_beside_calls(self.closing.clone().run_until_cancelled_owned(async move {
                    if let Err(fault) = sending.await {
                        routing.fail(id, fault);
                    }
                }));
            }
        }
    }

    /// Keeps the client's own `_meta`, and sets the protocol's keys as this plugin's era wants them.
    fn write_meta(&self, params: &mut Value, pending: &Pending, id: i64) {
        let slot = &mut params["_meta"];
        let mut fields = if let Value::Object(fields) = slot.take() { fields } else { Map::new() };
        let own = [meta::REVISION, meta::CLIENT, meta::CAPABILITIES, meta::LOG_LEVEL];
        fields.retain(|key, _| !own.contains(&key.as_str()));
        if self.era() == Era::Modern {
            let owner = self.routing.owner_info().filter(|_| pending.is_internal);
            let traits = owner.as_ref().unwrap_or(&pending.call.traits);
            let capabilities = if pending.is_internal && owner.is_none() {
                self.routing.setup.capabilities.clone()
            } else {
                passed_capabilities(&traits.capabilities)
            };
            let client = traits.info.clone().unwrap_or_else(|| json!(mcp::plugyard()));
            fields.insert(meta::REVISION.to_owned(), self.revision.as_str().into());
            fields.insert(meta::CLIENT.to_owned(), client);
            fields.insert(meta::CAPABILITIES.to_owned(), capabilities);
            fields.extend(traits.log_level.map(|level| (meta::LOG_LEVEL.to_owned(), json!(level))));
        }
        fields.insert(meta::PROGRESS_TOKEN.to_owned(), id.into());
        *slot = fields.into();
    }
}

/// A client's capabilities, less those that the gateway does not carry.
fn passed_capabilities(declared: &Value) -> Value {
    let mut capabilities = declared.as_object().cloned().unwrap_or_default();
    capabilities.shift_remove("tasks");
    if let Some(extensions) = capabilities.get_mut("extensions").and_then(Value::as_object_mut) {
        extensions.shift_remove(TASKS_EXTENSION);
    }
    capabilities.into()
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close();
    }
}

/// Tells the plugin when nobody waits for its answer any more.
struct Unanswered<'a> {
    session: &'a Session,
    id: Option<i64>,
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.session.routing.abandon(id);
            self.session.send(id, message::notification(method::CANCELLED, json!({"requestId": id})).into());
        }
    }
}
