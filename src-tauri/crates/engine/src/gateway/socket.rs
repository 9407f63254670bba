//! A client behind `plugyard connect`: one message per line, on the service's socket.

use std::sync::Arc;

use futures_util::stream::{self, StreamExt};
use plugyard_api::Scope;
use plugyard_api::socket::Stream;
use plugyard_api::wire::{Caller, LIST_FINGERPRINTS};
use plugyard_state::mcp::{Kind, Line, Lines, MAX_MESSAGE_BYTES, RpcError, message, write_lines};
use plugyard_state::sync::lock;
use serde_json::Value;
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::Gateway;
use super::client::Client;
use super::outbox::Outbox;
use super::subscriptions::list_changes;

/// Serves it until it leaves. `resume` names the plugins that it was using under the last service.
pub async fn serve(gateway: Arc<Gateway>, stream: Stream, scope: Scope, caller: Caller, resume: Vec<String>) {
    let gone = CancellationToken::new();
    let _gone_on_return = gone.clone().drop_guard();
    let client = Client::new(gateway, scope, None, caller, gone);
    let (outbox, letters) = Outbox::new(client.backlog.clone());
    lock(&client.state).outbox = Some(outbox.clone());
    resume.iter().for_each(|name| client.gateway.supervisor.start_for(name, &client.user));

    let (reader, writer) = tokio::io::split(stream);
    let reading = async {
        let mut lines = FramedRead::new(reader, Lines::new(MAX_MESSAGE_BYTES));
        while let Some(Ok(line)) = lines.next().await {
            match line {
                Line::Whole(line) if line.trim_ascii().is_empty() => {}
                Line::Whole(line) => match message::parse(&line) {
                    Some(received) => client.receive(received, &outbox),
                    None => outbox
                        .answer(Value::Null, Err(RpcError::parse_error("The message is not JSON.", None))),
                },
                Line::Cut(_) => outbox
                    .answer(Value::Null, Err(RpcError::invalid_request("The message is too large.", None))),
            }
            client.backlog.caught_up().await;
        }
    };
    let reporting = stream::iter([Kind::Tool]).chain(list_changes(&client)).for_each(async |_| {
        let offer = client.gateway.offers.get(&client.gateway.store, &client.scope).unwrap_or_default();
        let fingerprints = [Kind::Tool, Kind::Prompt, Kind::Resource]
            .map(|kind| (kind.changed_notification(), offer.fingerprint(kind)));
        outbox.send(&message::notification(LIST_FINGERPRINTS, Value::from_iter(fingerprints)));
    });
    tokio::select! {
        () = reporting => {}
        () = reading => {}
        _ = write_lines(writer, letters) => {}
    }
}
