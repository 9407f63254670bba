//! An `rmcp` transport for newline-delimited JSON.
//!
//! `rmcp`'s own parses every message into its types, which drops fields that it does not know. This one
//! hands over tool requests, and the results of requests that were sent raw, untouched.

use std::collections::HashSet;
use std::future::Future;
use std::io;
use std::sync::Arc;

use futures_util::StreamExt;
use plugyard_api::wire::{self, MAX_MESSAGE_BYTES};
use rmcp::model::{ClientNotification, ClientRequest, CustomResult, JsonRpcMessage, RequestId, ServerResult};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleClient, RoleServer};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::Mutex;
use tokio_util::codec::FramedRead;

use super::{CALL_TOOL, LIST_TOOLS, Line, Lines, RAW_CALL_TOOL};

type Writer = Arc<Mutex<Option<Box<dyn AsyncWrite + Send + Unpin>>>>;
type OnJunk = Box<dyn Fn(&[u8]) + Send>;

pub struct LineTransport {
    lines: FramedRead<Box<dyn AsyncRead + Send + Unpin>, Lines>,
    writer: Writer,
    /// Gets each line that is not a message.
    on_junk: OnJunk,
    raw_requests: HashSet<RequestId>,
}

impl LineTransport {
    pub fn new(
        reader: impl AsyncRead + Send + Unpin + 'static,
        writer: impl AsyncWrite + Send + Unpin + 'static,
        on_junk: impl Fn(&[u8]) + Send + 'static,
    ) -> Self {
        Self {
            lines: FramedRead::new(Box::new(reader), Lines::new(MAX_MESSAGE_BYTES)),
            writer: Arc::new(Mutex::new(Some(Box::new(writer)))),
            on_junk: Box::new(on_junk),
            raw_requests: HashSet::new(),
        }
    }

    async fn next_message(&mut self) -> Option<Value> {
        loop {
            match self.lines.next().await?.ok()? {
                Line::Whole(line) => match serde_json::from_slice::<Value>(&line) {
                    Ok(message) if message["jsonrpc"] == "2.0" => return Some(message),
                    _ => (self.on_junk)(&line),
                },
                Line::Cut(_) => (self.on_junk)(b"(a message over 64 MiB was dropped)"),
            }
        }
    }

    fn write<M: Serialize + Send + Sync>(
        &self,
        message: M,
    ) -> impl Future<Output = io::Result<()>> + Send + use<M> {
        let writer = self.writer.clone();
        async move {
            match writer.lock().await.as_mut() {
                Some(writer) => wire::send(writer, &message).await,
                None => Err(io::ErrorKind::BrokenPipe.into()),
            }
        }
    }

    async fn close_writer(&mut self) -> io::Result<()> {
        match self.writer.lock().await.take() {
            Some(mut writer) => writer.shutdown().await,
            None => Ok(()),
        }
    }
}

fn id_of(message: &Value) -> Option<RequestId> {
    serde_json::from_value(message.get("id")?.clone()).ok()
}

/// Towards a plugin.
impl Transport<RoleClient> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        match &message {
            JsonRpcMessage::Request(sent) if matches!(sent.request, ClientRequest::CustomRequest(_)) => {
                self.raw_requests.insert(sent.id.clone());
            }
            JsonRpcMessage::Notification(sent) => {
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.raw_requests.remove(id);
                }
            }
            _ => {}
        }
        self.write(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        loop {
            let mut message = self.next_message().await?;
            let answered =
                id_of(&message).filter(|id| message.get("method").is_none() && self.raw_requests.remove(id));
            if let (Some(id), Some(result)) = (answered, message.get_mut("result")) {
                return Some(JsonRpcMessage::response(
                    ServerResult::CustomResult(CustomResult(result.take())),
                    id,
                ));
            }
            match serde::Deserialize::deserialize(&message) {
                Ok(message) => return Some(message),
                Err(_) => (self.on_junk)(message.to_string().as_bytes()),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.close_writer().await
    }
}

/// Towards an AI client.
impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.write(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let mut message = self.next_message().await?;
            if message["method"] == CALL_TOOL {
                message["method"] = RAW_CALL_TOOL.into();
            }
            let id = id_of(&message).filter(|_| message.get("method").is_some());
            let parsed = match id.clone() {
                Some(id) if message["method"] == LIST_TOOLS || message["method"] == RAW_CALL_TOOL => {
                    serde_json::from_value(message)
                        .map(|raw| JsonRpcMessage::request(ClientRequest::CustomRequest(raw), id))
                }
                _ => serde_json::from_value(message),
            };
            match (parsed, id) {
                (Ok(message), _) => return Some(message),
                (Err(_), Some(id)) => {
                    let refusal = json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32600, "message": "Invalid request"}});
                    tokio::spawn(self.write(refusal));
                }
                (Err(_), None) => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.close_writer().await
    }
}
