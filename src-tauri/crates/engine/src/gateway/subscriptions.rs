//! Tells a client when its lists or its watched resources change.

use std::sync::Arc;

use futures_util::stream::{self, BoxStream, StreamExt};
use plugyard_runtime::supervisor::Watch;
use plugyard_state::mcp::{Kind, RpcError, message, meta, method};
use plugyard_state::sync::lock;
use serde_json::{Map, Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::calls::for_client;
use super::client::Client;
use super::offer::Offer;
use super::outbox::Outbox;
use super::provider::Context;
use super::resources;

const MAX_WATCHES: usize = 1000;

/// Each list that really differs from what it was, from now on.
pub fn list_changes(client: &Client) -> BoxStream<'static, Kind> {
    let (gateway, scope) = (client.gateway.clone(), client.scope.clone());
    let changes = gateway.store.changes();
    let current = move || gateway.offers.get(&gateway.store, &scope).unwrap_or_default();
    let mut before: Arc<Offer> = current();
    let ticks =
        stream::unfold(changes, async |mut changes| changes.changed().await.ok().map(|()| ((), changes)));
    let kinds = ticks.flat_map(move |()| {
        let after = current();
        let before = std::mem::replace(&mut before, after.clone());
        let mut changed: Vec<_> = Kind::ALL
            .into_iter()
            .filter(|kind| before.fingerprint(*kind) != after.fingerprint(*kind))
            .collect();
        changed.dedup_by_key(|kind| kind.capability());
        stream::iter(changed)
    });
    kinds.boxed()
}

/// The params of each update, with the URI in the form that the client used.
async fn watch(client: &Client, context: &Context, uri: &str) -> Result<BoxStream<'static, Value>, RpcError> {
    let resource = resources::find(&context.offer, &context.links, uri)?;
    let watch = Watch::begin(
        client.gateway.supervisor.clone(),
        resource.provider.name(),
        &resource.own,
        client.user.clone(),
    )
    .await;
    let updates =
        stream::unfold(watch.map_err(for_client)?, async |mut watch| Some((watch.next().await?, watch)));
    let (gateway, scope) = (client.gateway.clone(), client.scope.clone());
    let updates = updates.filter_map(move |mut params| {
        let offer = gateway.offers.get(&gateway.store, &scope).unwrap_or_default();
        let is_offered = offer.providers.iter().any(|provider| provider.name() == resource.provider.name());
        resources::restore_uri(&resource, &mut params);
        params
            .get_mut("_meta")
            .and_then(Value::as_object_mut)
            .map(|fields| fields.shift_remove(meta::SUBSCRIPTION));
        std::future::ready(is_offered.then_some(params))
    });
    Ok(updates.boxed())
}

pub async fn subscribe(client: &Arc<Client>, context: &Context, uri: &str) -> Result<Value, RpcError> {
    if lock(&client.state).watches.len() >= MAX_WATCHES {
        return Err(RpcError::invalid_request("Too many subscriptions.", None));
    }
    let (mut updates, watcher) = (watch(client, context, uri).await?, client.clone());
    let passing = async move {
        while let Some(params) = updates.next().await {
            if let Some((_, outbox)) = watcher.standing_line() {
                outbox.offer(method::RESOURCE_UPDATED, params);
            }
        }
    };
    let gone = client.user.gone.clone();
    let task = tokio::spawn(async move { gone.run_until_cancelled(passing).await.unwrap_or_default() });
    lock(&client.state).watches.insert(uri.to_owned(), AbortOnDropHandle::new(task));
    Ok(json!({}))
}

/// A modern client's one long request. It is acknowledged with the part of its filter that can be served.
pub async fn listen(
    client: &Client,
    context: Context,
    id: &Value,
    filter: &Value,
    outbox: &Outbox,
) -> Result<Value, RpcError> {
    let wanted = Kind::ALL.map(Kind::listen_key).into_iter().filter(|key| filter[key] == true);
    let mut accepted: Map<_, _> = wanted.map(|key| (key, true.into())).collect();
    let lists = list_changes(client).filter(|kind| std::future::ready(filter[kind.listen_key()] == true));
    let mut streams = vec![lists.map(|kind| (kind.changed_notification(), json!({}))).boxed()];

    let mut watched = Vec::new();
    for uri in filter["resourceSubscriptions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .take(MAX_WATCHES)
    {
        if let Ok(updates) = watch(client, &context, uri).await {
            streams.push(updates.map(|params| (method::RESOURCE_UPDATED.to_owned(), params)).boxed());
            watched.push(uri);
        }
    }
    drop(context);
    accepted.extend((!watched.is_empty()).then(|| ("resourceSubscriptions".to_owned(), json!(watched))));

    let acknowledgement = (method::LISTENING.to_owned(), json!({"notifications": accepted}));
    let mut notices = stream::iter([acknowledgement]).chain(stream::select_all(streams));
    while let Some((method, mut params)) = notices.next().await {
        if !params["_meta"].is_object() {
            params["_meta"] = json!({});
        }
        params["_meta"][meta::SUBSCRIPTION] = id.clone();
        outbox.send(&message::notification(&method, params));
    }
    Ok(json!({"_meta": {meta::SUBSCRIPTION: id}}))
}
