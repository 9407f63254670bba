//! Who a request is for, and the way back to them while it is in flight.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plugyard_api::Error;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::mcp::{LogLevel, RpcError};

/// Past this many that wait, notices are dropped and questions refused.
const QUEUED_ASIDES: usize = 256;

/// Something that a plugin says other than its answer.
pub enum Aside {
    Notice { method: String, params: Value },
    Question(Question),
}

/// Elicitation, sampling or roots.
pub struct Question {
    pub method: String,
    pub params: Value,
    /// Closed once the plugin no longer waits.
    pub reply: oneshot::Sender<Result<Value, RpcError>>,
}

/// Boxed, since a channel starts with room for 32 and most calls have none.
pub type Asides = mpsc::Receiver<Box<Aside>>;

/// One connected client.
pub struct User {
    pub id: u64,
    /// Where it was launched.
    pub folder: Option<PathBuf>,
    pub gone: CancellationToken,
    /// For what its own processes say outside a call.
    pub(super) asides: mpsc::Sender<Box<Aside>>,
}

impl User {
    pub fn new(folder: Option<PathBuf>, gone: CancellationToken) -> (Arc<Self>, Asides) {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let (asides, received) = mpsc::channel(QUEUED_ASIDES);
        (Arc::new(Self { id: LAST_ID.fetch_add(1, Ordering::Relaxed), folder, gone, asides }), received)
    }

    pub fn note_in_use(&self, plugin: &str) {
        let (method, params) = (plugyard_api::wire::PLUGIN_IN_USE.to_owned(), json!({"plugin": plugin}));
        let _ = self.asides.try_send(Box::new(Aside::Notice { method, params }));
    }
}

/// What a client says about itself, in its handshake or with each request.
#[derive(Default)]
pub struct Traits {
    pub name: String,
    pub info: Option<Value>,
    pub capabilities: Value,
    pub log_level: Option<LogLevel>,
}

#[derive(Clone)]
pub struct Call {
    /// `None` for the window and the command line, which cannot be asked anything.
    pub user: Option<Arc<User>>,
    pub traits: Arc<Traits>,
    /// A tool's `Mcp-Param-…` headers.
    pub headers: Vec<(String, String)>,
    pub(super) asides: mpsc::Sender<Box<Aside>>,
}

impl Call {
    pub fn new(user: Option<Arc<User>>, traits: Arc<Traits>) -> (Self, Asides) {
        let (asides, received) = mpsc::channel(QUEUED_ASIDES);
        (Self { user, traits, headers: Vec::new(), asides }, received)
    }

    pub fn by_plugyard() -> (Self, Asides) {
        Self::new(
            None,
            Arc::new(Traits { name: "Plugyard".to_owned(), capabilities: json!({}), ..Traits::default() }),
        )
    }

    pub(super) fn user_id(&self) -> Option<u64> {
        self.user.as_ref().map(|user| user.id)
    }
}

pub enum CallError {
    /// A JSON-RPC error, the plugin's own or ours.
    Refused(RpcError),
    Unavailable(Error),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Unavailable(error)
    }
}

impl From<RpcError> for CallError {
    fn from(error: RpcError) -> Self {
        Self::Refused(error)
    }
}
