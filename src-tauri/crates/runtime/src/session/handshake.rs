//! Opens a session in one era, and says why that failed. `rmcp` negotiates the revision.

use std::sync::Arc;

use plugyard_api::Message;
use plugyard_state::mcp::{self, Era, Revision, RpcCode};
use rmcp::RoleClient;
use rmcp::model::{InitializeRequestParams, JsonRpcMessage, RequestId, ServerPeerInfo};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RxJsonRpcMessage, TxJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::routing::Routing;
use super::{Answer, ClientInfo, RequestError};
use crate::link::{Fault, MessageSink};

/// The capabilities declared to a shared process. What a plugin lists may depend on them, so they leave nothing out.
pub fn own_capabilities() -> Value {
    json!({"roots": {"listChanged": true}, "sampling": {}, "elicitation": {"form": {}, "url": {}}})
}

/// A handshake declares capabilities once. For a client that declares them with each request, this adds all that
/// it may yet declare.
fn for_whole_session(client: &ClientInfo) -> Value {
    let mut capabilities = super::passed_capabilities(&client.capabilities);
    if let (true, Some(declared), Value::Object(possible)) =
        (client.is_per_request, capabilities.as_object_mut(), own_capabilities())
    {
        for (name, capability) in possible {
            declared.entry(name).or_insert(capability);
        }
    }
    capabilities
}

pub async fn perform(
    sink: Arc<dyn MessageSink>,
    era: Era,
    routing: Arc<Routing>,
) -> Result<Arc<ServerPeerInfo>, Fault> {
    let capabilities = serde_json::from_value(routing.setup.capabilities.clone()).unwrap_or_default();
    let client = InitializeRequestParams::new(capabilities, mcp::plugyard())
        .with_protocol_version(Revision::LATEST_WITH_INITIALIZE);
    let lifecycle = match era {
        Era::Legacy => ClientLifecycleMode::Initialize,
        Era::Modern => ClientLifecycleMode::Discover { preferred_versions: vec![Revision::V_2026_07_28] },
    };
    let transport = HandshakeTransport { sink, routing: routing.clone(), open: None };
    let served = client.serve_with_lifecycle(transport, lifecycle).await;
    served.map_err(|error| explain(error, &routing))?.peer().peer_info().ok_or(Fault::Interrupted)
}

fn explain(error: ClientInitializeError, routing: &Routing) -> Fault {
    use ClientInitializeError::*;
    match error {
        JsonRpcError(refusal) if refusal.code == RpcCode::UNSUPPORTED_PROTOCOL_VERSION => {
            let supported = refusal.data.unwrap_or_default()["supported"].clone();
            Fault::Incompatible(serde_json::from_value(supported).unwrap_or_default())
        }
        JsonRpcError(refusal) => Fault::Unexpected(Message::verbatim(refusal.message)),
        NoCompatibleProtocolVersion { server_supported, .. } => {
            Fault::Incompatible(server_supported.iter().map(ToString::to_string).collect())
        }
        ConnectionClosed(_) => routing.broken.get().cloned().unwrap_or(Fault::Interrupted),
        TransportError { error, .. } => error.error.downcast().map_or(Fault::Interrupted, |fault| *fault),
        other => Fault::Unexpected(Message::Verbatim(other.to_string().chars().take(200).collect())),
    }
}

/// Carries the handshake for `rmcp`, and nothing after it: `rmcp` would parse every message into its types,
/// and hand notifications to tasks that race with the answer.
struct HandshakeTransport {
    sink: Arc<dyn MessageSink>,
    routing: Arc<Routing>,
    /// The request that waits for its answer, under the id that `rmcp` knows it by.
    open: Option<(RequestId, oneshot::Receiver<Answer>)>,
}

impl Transport<RoleClient> for HandshakeTransport {
    type Error = Fault;

    fn send(
        &mut self,
        sent: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let mut message = json!(sent);
        if let JsonRpcMessage::Request(request) = sent {
            let (id, answer) = self.routing.register_handshake();
            message["id"] = id.into();
            // As JSON, so that capabilities which `rmcp` does not know survive.
            let is_initialize = message["method"] == mcp::method::INITIALIZE;
            if let Some(client) = self.routing.owner_info().filter(|_| is_initialize) {
                message["params"]["capabilities"] = for_whole_session(&client);
                let is_complete = |info: &&Value| info["name"].is_string() && info["version"].is_string();
                if let Some(info) = client.info.as_ref().filter(is_complete) {
                    message["params"]["clientInfo"] = info.clone();
                }
            }
            self.open = Some((request.id, answer));
        }
        self.sink.clone().send(message.into())
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        let (id, answer) = self.open.take()?;
        match answer.await.ok()? {
            Ok(result) => Some(JsonRpcMessage::response(serde_json::from_value(result).ok()?, id)),
            Err(RequestError::Refused(refusal)) => Some(JsonRpcMessage::error(refusal, Some(id))),
            Err(_) => None,
        }
    }

    async fn close(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}
