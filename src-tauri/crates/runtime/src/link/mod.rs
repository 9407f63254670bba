//! The one seam between a session and the ways of reaching a plugin.

mod events;
mod remote;
mod sse;
mod stdio;
mod streamable;
mod websocket;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream, StreamExt};
use plugyard_state::mcp::{MAX_MESSAGE_BYTES, message};
use serde_json::Value;
use tokio::sync::mpsc;

pub use remote::Remote;

/// Received messages that may wait to be handled, before the sender is held up.
const INBOX_LENGTH: usize = 64;

/// A connection to a plugin. It ends when the token that it was opened with is cancelled.
pub struct Link {
    pub outlet: Arc<dyn Outlet>,
    pub inbox: BoxStream<'static, Incoming>,
}

pub trait Outlet: Send + Sync {
    /// A fault concerns this message alone. Where a request has a stream of its own, this lasts until its answer.
    fn send(self: Arc<Self>, outgoing: Outgoing) -> BoxFuture<'static, Result<(), Fault>>;
}

pub struct Outgoing {
    pub message: Value,
    /// A tool's `Mcp-Param-…` headers.
    pub headers: Vec<(String, String)>,
}

impl From<Value> for Outgoing {
    fn from(message: Value) -> Self {
        Self { message, headers: Vec::new() }
    }
}

pub enum Incoming {
    Message {
        message: Value,
        /// The request on whose stream it came, where the transport has such streams.
        during: Option<i64>,
    },
    Junk(Vec<u8>),
    /// The link is of no more use.
    Broken(Fault),
}

/// Each reads on from the plugin's name.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("could not be reached: {0}")]
    Unreachable(String),
    #[error("answered with HTTP status {0}")]
    Status(u16),
    #[error("refused its credentials with HTTP status {0}")]
    Unauthorized(u16),
    #[error("{0}")]
    Account(plugyard_api::Error),
    /// So it has not acted on the request.
    #[error("no longer knows its session")]
    SessionLost,
    #[error("broke off its connection")]
    Interrupted,
    #[error("sent a message over {} MiB", MAX_MESSAGE_BYTES / 1024 / 1024)]
    TooLarge,
    #[error("does not speak MCP as expected: {0}")]
    Unexpected(String),
}

fn unpack(bytes: &[u8], during: Option<i64>) -> Vec<Incoming> {
    let (junk, messages) = message::salvage(bytes);
    let junk = (!junk.trim_ascii().is_empty()).then(|| Incoming::Junk(junk.to_vec()));
    junk.into_iter()
        .chain(messages.into_iter().map(|message| Incoming::Message { message, during }))
        .collect()
}

fn inbox() -> (mpsc::Sender<Incoming>, BoxStream<'static, Incoming>) {
    let (sender, mut receiver) = mpsc::channel(INBOX_LENGTH);
    (sender, stream::poll_fn(move |context| receiver.poll_recv(context)).boxed())
}

/// The outlet of a transport that is one ordered stream, which a task of its own writes to.
struct Queue(mpsc::UnboundedSender<Vec<u8>>);

impl Outlet for Queue {
    fn send(self: Arc<Self>, outgoing: Outgoing) -> BoxFuture<'static, Result<(), Fault>> {
        let queued = self.0.send(message::to_line(&outgoing.message));
        Box::pin(std::future::ready(queued.map_err(|_| Fault::Interrupted)))
    }
}
