//! Opens a session in one era, and says why that failed. `rmcp` negotiates the revision.

use std::sync::Arc;

use plugyard_state::mcp::{self, Era, Revision, RpcCode};
use rmcp::RoleClient;
use rmcp::model::{InitializeRequestParams, JsonRpcMessage, RequestId, ServerPeerInfo};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RxJsonRpcMessage, TxJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};

use super::routing::{Answer, Routing};
use super::{RequestError, Traits};
use crate::link::{Fault, Outlet};

#[derive(Debug)]
pub enum HandshakeError {
    Closed,
    /// It may speak the other era.
    Refused(String),
    /// The revisions that it says it speaks.
    Incompatible(Vec<String>),
    Fault(Fault),
}

/// For a process that serves no one client. What a plugin lists may depend on them, so they leave nothing out.
pub fn own_capabilities() -> Value {
    json!({"roots": {"listChanged": true}, "sampling": {}, "elicitation": {"form": {}, "url": {}}})
}

/// A handshake declares once what some clients declare anew with each request, so it adds what those may yet declare.
fn for_whole_session(client: &Traits) -> Value {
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

pub async fn greet(
    outlet: Arc<dyn Outlet>,
    era: Era,
    routing: Arc<Routing>,
) -> Result<Arc<ServerPeerInfo>, HandshakeError> {
    let client = InitializeRequestParams::new(
        serde_json::from_value(routing.capabilities.clone()).unwrap_or_default(),
        mcp::plugyard(),
    )
    .with_protocol_version(Revision::LATEST_WITH_INITIALIZE);
    let lifecycle = match era {
        Era::Legacy => ClientLifecycleMode::Initialize,
        Era::Modern => ClientLifecycleMode::Discover { preferred_versions: vec![Revision::V_2026_07_28] },
    };
    let greeter = Greeter { outlet, routing: routing.clone(), open: None };
    let greeted = client.serve_with_lifecycle(greeter, lifecycle).await;
    greeted.map_err(|error| explain(error, &routing))?.peer().peer_info().ok_or(HandshakeError::Closed)
}

fn explain(error: ClientInitializeError, routing: &Routing) -> HandshakeError {
    match error {
        ClientInitializeError::JsonRpcError(refusal)
            if refusal.code == RpcCode::UNSUPPORTED_PROTOCOL_VERSION =>
        {
            let supported = refusal.data.map(|mut data| data.get_mut("supported").map(|list| list.take()));
            HandshakeError::Incompatible(
                serde_json::from_value(supported.flatten().into()).unwrap_or_default(),
            )
        }
        ClientInitializeError::JsonRpcError(refusal) => HandshakeError::Refused(refusal.message.into_owned()),
        ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
            HandshakeError::Incompatible(server_supported.iter().map(ToString::to_string).collect())
        }
        ClientInitializeError::ConnectionClosed(_) => {
            routing.broken.get().cloned().map_or(HandshakeError::Closed, HandshakeError::Fault)
        }
        ClientInitializeError::TransportError { error, .. } => {
            error.error.downcast().map_or(HandshakeError::Closed, |fault| HandshakeError::Fault(*fault))
        }
        other => HandshakeError::Refused(other.to_string().chars().take(200).collect()),
    }
}

/// Carries the handshake for `rmcp`, and nothing after it: `rmcp` would parse every message into its types,
/// and hand notifications to tasks that race with the answer.
struct Greeter {
    outlet: Arc<dyn Outlet>,
    routing: Arc<Routing>,
    /// The request that waits for its answer, under the id that `rmcp` knows it by.
    open: Option<(RequestId, Answer)>,
}

impl Transport<RoleClient> for Greeter {
    type Error = Fault;

    fn send(
        &mut self,
        sent: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let mut message = json!(sent);
        if let JsonRpcMessage::Request(request) = sent {
            let (id, answer) = self.routing.depart_handshake();
            message["id"] = id.into();
            // As JSON, so that capabilities which `rmcp` does not know survive.
            if let Some(client) =
                self.routing.owner_traits().filter(|_| message["method"] == mcp::method::INITIALIZE)
            {
                message["params"]["capabilities"] = for_whole_session(&client);
                if let Some(info) = client
                    .info
                    .as_ref()
                    .filter(|info| info["name"].is_string() && info["version"].is_string())
                {
                    message["params"]["clientInfo"] = info.clone();
                }
            }
            self.open = Some((request.id, answer));
        }
        self.outlet.clone().send(message.into())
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
