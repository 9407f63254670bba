//! The MCP session with a running plugin.

use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::{Error, ErrorCode};
use rmcp::model::{
    CancelledNotificationParam, ClientCapabilities, ClientRequest, CustomRequest, ErrorData,
    InitializeRequestParams, ProtocolVersion, RequestId, ServerResult,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, PeerRequestOptions, ServiceError,
};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::egress::Refusals;
use crate::logs::LogWriter;
use crate::mcp::{self, CALL_TOOL, LIST_TOOLS, LineTransport};
use crate::store::Installed;
use crate::sync::lock;

const MAX_TOOLS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    /// `initialize`, up to 2025-11-25.
    Legacy,
    /// `server/discover`, from 2026-07-28.
    Modern,
}

pub enum HandshakeError {
    Closed,
    Refused(String),
    Unusable(String),
}

pub enum CallError {
    /// The plugin answered with a JSON-RPC error.
    Refused(ErrorData),
    Unavailable(Error),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Unavailable(error)
    }
}

pub struct Session {
    pub pid: u32,
    name: String,
    peer: Peer<RoleClient>,
    call_limit: Option<Duration>,
    log: LogWriter,
    refusals: Refusals,
    closing: CancellationToken,
    usage: Mutex<Usage>,
}

struct Usage {
    calls_in_flight: usize,
    last_used: Instant,
}

impl Session {
    pub async fn open(
        transport: LineTransport,
        era: Era,
        plugin: &Installed,
        pid: u32,
        log: LogWriter,
        refusals: Refusals,
    ) -> Result<Self, HandshakeError> {
        let client = InitializeRequestParams::new(ClientCapabilities::default(), mcp::plugyard())
            .with_protocol_version(ProtocolVersion::V_2025_11_25);
        let lifecycle = match era {
            Era::Legacy => ClientLifecycleMode::Initialize,
            Era::Modern => {
                ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
            }
        };
        let running =
            client.serve_with_lifecycle(transport, lifecycle).await.map_err(|error| match error {
                ClientInitializeError::JsonRpcError(refusal) => {
                    HandshakeError::Refused(refusal.message.into_owned())
                }
                ClientInitializeError::ConnectionClosed(_) | ClientInitializeError::TransportError { .. } => {
                    HandshakeError::Closed
                }
                other => HandshakeError::Unusable(other.to_string().chars().take(200).collect()),
            })?;

        let (peer, closing) = (running.peer().clone(), CancellationToken::new());
        let ended = closing.clone();
        // Dropping the running service closes the plugin's standard input.
        tokio::spawn(async move {
            ended.run_until_cancelled(running.waiting()).await;
            ended.cancel();
        });
        Ok(Self {
            pid,
            name: plugin.name().to_owned(),
            peer,
            call_limit: plugin.plan.manifest.server.call_limit(),
            log,
            refusals,
            closing,
            usage: Mutex::new(Usage { calls_in_flight: 0, last_used: Instant::now() }),
        })
    }

    pub fn is_open(&self) -> bool {
        !self.closing.is_cancelled() && !self.peer.is_transport_closed()
    }

    pub fn close(&self) {
        self.closing.cancel();
    }

    pub async fn closed(&self) {
        self.closing.cancelled().await;
    }

    pub fn idle_for(&self) -> Duration {
        let usage = lock(&self.usage);
        if usage.calls_in_flight > 0 { Duration::ZERO } else { usage.last_used.elapsed() }
    }

    /// Every page, without nameless or repeated tools. The listing is stored, so secrets in it are masked.
    pub async fn list_tools(&self) -> Result<Vec<Value>, HandshakeError> {
        let offers_tools = self.peer.peer_info().is_some_and(|server| server.capabilities.tools.is_some());
        let (mut tools, mut names, mut params) = (Vec::new(), std::collections::HashSet::new(), json!({}));
        loop {
            let mut page = match self.request(LIST_TOOLS, params).await {
                Ok(page) => page,
                Err(ServiceError::McpError(_)) if !offers_tools => return Ok(tools),
                Err(ServiceError::TransportClosed | ServiceError::TransportSend(_)) => {
                    return Err(HandshakeError::Closed);
                }
                Err(error) => {
                    return Err(HandshakeError::Unusable(format!("listing its tools failed ({error})")));
                }
            };
            self.log.mask().apply_to_json(&mut page);
            let listed = page["tools"].as_array().into_iter().flatten();
            tools.extend(
                listed
                    .filter(|tool| tool["name"].as_str().is_some_and(|name| names.insert(name.to_owned())))
                    .cloned(),
            );
            if tools.len() > MAX_TOOLS {
                return Err(HandshakeError::Unusable(format!("it lists more than {MAX_TOOLS} tools")));
            }
            match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
                Some(cursor) => params = json!({"cursor": cursor}),
                None => return Ok(tools),
            }
        }
    }

    /// Never sends a call twice. Dropping the future cancels the call in the plugin.
    pub async fn call(&self, params: Value) -> Result<Value, CallError> {
        let started = Instant::now();
        let mut outcome = self.call_plainly(params).await;
        // It names no command: a model with a shell would run it.
        if let Some(hosts) = self.refusals.since(started) {
            let note = format!(
                "Plugyard blocked `{}` from connecting to {hosts}. The user can allow that in Plugyard.",
                self.name
            );
            match &mut outcome {
                Ok(result) if result["isError"] == true => match result["content"].as_array_mut() {
                    Some(content) => content.push(json!({"type": "text", "text": note})),
                    None => *result = mcp::tool_error(&note),
                },
                Ok(_) => {}
                Err(CallError::Refused(refusal)) => {
                    refusal.message = format!("{}\n{note}", refusal.message).into()
                }
                Err(CallError::Unavailable(error)) => error.message = format!("{} {note}", error.message),
            }
        }
        outcome
    }

    async fn call_plainly(&self, params: Value) -> Result<Value, CallError> {
        let name = &self.name;
        self.request(CALL_TOOL, params).await.map_err(|error| match error {
            ServiceError::McpError(mut refusal) => {
                refusal.message = self.log.mask().apply(&refusal.message).into();
                refusal.data.iter_mut().for_each(|data| self.log.mask().apply_to_json(data));
                CallError::Refused(refusal)
            }
            ServiceError::Timeout { timeout } => CallError::Unavailable(Error::new(
                ErrorCode::Timeout,
                format!("`{name}` did not answer within {}.", humantime::format_duration(timeout)),
                "Try again, or restart it in Plugyard.",
            )),
            _ => CallError::Unavailable(Error::new(
                ErrorCode::CallFailed,
                format!("`{name}` stopped before it answered, so the call may or may not have taken effect."),
                "Its log in Plugyard may say why. The next call starts it again.",
            )),
        })
    }

    async fn request(&self, method: &str, params: Value) -> Result<Value, ServiceError> {
        let mut in_flight = InFlight::begin(self);
        let options = self.call_limit.map_or_else(PeerRequestOptions::no_options, |limit| {
            PeerRequestOptions::with_timeout(limit).reset_timeout_on_progress()
        });
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let handle = self.peer.send_cancellable_request(request, options).await?;
        in_flight.unanswered = Some(handle.id.clone());
        let answer = self.closing.run_until_cancelled(handle.await_response()).await;
        in_flight.unanswered = None;
        match answer.ok_or(ServiceError::TransportClosed)?? {
            ServerResult::CustomResult(result) if result.0.is_object() => Ok(result.0),
            _ => Err(ServiceError::McpError(ErrorData::internal_error(
                "The plugin's result is not an object.",
                None,
            ))),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close();
    }
}

struct InFlight<'a> {
    session: &'a Session,
    unanswered: Option<RequestId>,
}

impl<'a> InFlight<'a> {
    fn begin(session: &'a Session) -> Self {
        lock(&session.usage).calls_in_flight += 1;
        Self { session, unanswered: None }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let mut usage = lock(&self.session.usage);
        *usage = Usage { calls_in_flight: usage.calls_in_flight - 1, last_used: Instant::now() };
        if let Some(id) = self.unanswered.take() {
            let peer = self.session.peer.clone();
            tokio::spawn(async move {
                peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await
            });
        }
    }
}
