//! Opens a session in one era, and says why that failed.

use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::InitializeRequestParams;
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use serde_json::json;

use super::adapter::Adapter;
use super::routing::Routing;
use crate::link::{Fault, Link};
use crate::mcp::{self, Era, Revision, RpcCode};

#[derive(Debug)]
pub enum HandshakeError {
    Closed,
    /// It may speak the other era.
    Refused(String),
    /// The revisions that it says it speaks.
    Incompatible(Vec<String>),
    Fault(Fault),
}

pub async fn greet(
    link: Link,
    era: Era,
    routing: Arc<Routing>,
) -> Result<RunningService<RoleClient, InitializeRequestParams>, HandshakeError> {
    // The same whoever is connected, since what a plugin lists may depend on them.
    let capabilities =
        json!({"roots": {"listChanged": true}, "sampling": {}, "elicitation": {"form": {}, "url": {}}});
    let client = InitializeRequestParams::new(
        serde_json::from_value(capabilities).unwrap_or_default(),
        mcp::plugyard(),
    )
    .with_protocol_version(Revision::LATEST_WITH_INITIALIZE);
    let lifecycle = match era {
        Era::Legacy => ClientLifecycleMode::Initialize,
        Era::Modern => ClientLifecycleMode::Discover { preferred_versions: vec![Revision::V_2026_07_28] },
    };
    let greeted = client.serve_with_lifecycle(Adapter::new(link, routing.clone()), lifecycle).await;
    greeted.map_err(|error| match error {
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
    })
}
