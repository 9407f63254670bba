//! Answers a client's messages, whatever carries them.

use std::sync::Arc;

use futures_util::future::join_all;
use plugyard_runtime::session::ClientInfo;
use plugyard_state::mcp::message::RpcMessage;
use plugyard_state::mcp::{self, Era, Kind, LogLevel, Revision, RpcCode, RpcError, meta, method};
use plugyard_state::{lock, spawn_beside_calls};
use serde_json::{Value, json};

use super::answer::{Body, Outcome};
use super::backchannel::Requester;
use super::calls::Context;
use super::connection::{Connection, in_full};
use super::forward::Forward;
use super::outbox::Outbox;
use super::{Gateway, results, subscriptions};

const FORWARDED: [&str; 4] = [method::CALL_TOOL, method::GET_PROMPT, method::READ_RESOURCE, method::COMPLETE];
const MAX_NAME_CHARACTERS: usize = 80;

impl Connection {
    /// Takes one message or a batch. Each request is answered to `outbox` by a task of its own.
    pub fn receive(self: &Arc<Self>, received: Value, outbox: &Outbox) {
        let outbox = outbox.clone();
        match received {
            Value::Array(batch) if !batch.is_empty() => {
                let answers: Vec<_> = batch.into_iter().filter_map(|part| self.take(part, &outbox)).collect();
                spawn_beside_calls(async move {
                    outbox.answer_batch(join_all(answers).await.into_iter().flatten().collect());
                });
            }
            single => {
                if let Some(answer) = self.take(single, &outbox) {
                    spawn_beside_calls(async move {
                        answer.await.map(|(id, outcome)| outbox.answer(id, outcome))
                    });
                }
            }
        }
    }

    /// Returns the work of answering, if the message needs an answer. The work gives `None` if the client cancels it.
    fn take(
        self: &Arc<Self>,
        received: Value,
        outbox: &Outbox,
    ) -> Option<impl Future<Output = Option<(Value, Outcome)>> + use<>> {
        let (id, request) = match RpcMessage::of(received) {
            Ok(RpcMessage::Request { id, method, params }) => (id, Some((method, params))),
            Err(id) => (id, None),
            Ok(RpcMessage::Answer { id, outcome }) => {
                self.backchannel.take_answer(&id, outcome);
                return None;
            }
            Ok(RpcMessage::Notification { method, params }) => {
                self.take_notification(&method, &params);
                return None;
            }
        };
        // A handshake is noted before anything runs, since the next message may depend on it.
        if let Some((method, params)) = &request {
            self.note_handshake(method, params);
        }
        let (connection, outbox, cancelled) = (self.clone(), outbox.clone(), self.client.gone.child_token());
        lock(&self.requests).insert(id.clone(), cancelled.clone());
        Some(async move {
            let outcome = match request {
                Some((method, params)) => {
                    // Boxed, since each future around it would hold and copy its kilobytes again.
                    let answering = Box::pin(connection.answer(&id, &method, params, &outbox));
                    cancelled.run_until_cancelled(answering).await
                }
                None => Some(Err(RpcError::invalid_request("Invalid request.", None))),
            };
            lock(&connection.requests).remove(&id);
            Some((id, outcome?))
        })
    }

    fn take_notification(&self, method: &str, params: &Value) {
        match method {
            method::CANCELLED => {
                if let Some(request) = lock(&self.requests).get(&params["requestId"]) {
                    request.cancel();
                }
            }
            method::ROOTS_CHANGED => {
                self.client.forget_project();
                let (gateway, client) = (self.gateway.clone(), self.client.clone());
                spawn_beside_calls(async move { gateway.supervisor.announce_new_roots(&client).await });
            }
            _ => {}
        }
    }

    fn note_handshake(&self, method: &str, params: &Value) {
        let requester = match method {
            _ if is_modern(method, params) => return,
            method::INITIALIZE => {
                let requested = params["protocolVersion"].as_str().and_then(mcp::known_revision);
                let revision =
                    requested.filter(Revision::has_initialize).unwrap_or(Revision::LATEST_WITH_INITIALIZE);
                self.note_requester(revision, &params["clientInfo"], &params["capabilities"], None)
            }
            method::SET_LOG_LEVEL => {
                let Requester { revision, info } = self.legacy_requester();
                let level = LogLevel::of(&params["level"]).or(info.log_level);
                self.note_requester(revision, &json!(info.info), &info.capabilities, level)
            }
            _ => return,
        };
        *lock(&self.backchannel.requester) = Some(requester);
    }

    /// Keeps what the client says about itself.
    fn note_requester(
        &self,
        revision: Revision,
        info: &Value,
        capabilities: &Value,
        log_level: Option<LogLevel>,
    ) -> Requester {
        let own_name =
            || info["name"].as_str().unwrap_or("unnamed client").chars().take(MAX_NAME_CHARACTERS).collect();
        let info = Arc::new(ClientInfo {
            name: self.token_name.clone().unwrap_or_else(own_name),
            info: info.is_object().then(|| info.clone()),
            capabilities: if capabilities.is_object() { capabilities.clone() } else { json!({}) },
            is_per_request: Era::of(&revision) == Era::Modern,
            log_level,
        });
        self.client.set_traits(info.clone());
        Requester { revision, info }
    }

    /// A script that skips the handshake is served all the same.
    fn legacy_requester(&self) -> Requester {
        let unknown =
            || self.note_requester(Revision::LATEST_WITH_INITIALIZE, &Value::Null, &Value::Null, None);
        lock(&self.backchannel.requester).clone().unwrap_or_else(unknown)
    }

    fn modern_requester(&self, fields: &Value) -> Result<Requester, RpcError> {
        let capabilities = &fields[meta::CAPABILITIES];
        let requested =
            fields[meta::REVISION].as_str().filter(|_| capabilities.is_object()).ok_or_else(missing_meta)?;
        let revision = mcp::known_revision(requested).filter(|revision| !revision.has_initialize());
        let revision = revision.ok_or_else(|| {
            let data = json!({"supported": supported_revisions(), "requested": requested});
            RpcError::new(RpcCode::UNSUPPORTED_PROTOCOL_VERSION, "Unsupported protocol version.", Some(data))
        })?;
        let log_level = LogLevel::of(&fields[meta::LOG_LEVEL]);
        Ok(self.note_requester(revision, &fields[meta::CLIENT], capabilities, log_level))
    }

    pub async fn answer(&self, id: &Value, method: &str, params: Value, outbox: &Outbox) -> Outcome {
        let too_many = |_| RpcError::internal_error("Too many requests are in flight.", None);
        let _counted = self.capacity.try_acquire().map_err(too_many)?;
        let requester = if is_modern(method, &params) {
            self.modern_requester(&params["_meta"])?
        } else {
            self.legacy_requester()
        };
        let revision = requester.revision.clone();
        let outcome = self.answer_as(requester, id, method, params, outbox).await;
        match (Era::of(&revision), outcome) {
            (era, Ok(mut body)) => {
                match era {
                    Era::Legacy => results::downgrade(&mut body.fields, &revision),
                    Era::Modern => make_modern(&mut body.fields, method),
                }
                Ok(body)
            }
            (Era::Modern, Err(error)) if error.code == RpcCode::RESOURCE_NOT_FOUND => {
                Err(RpcError { code: RpcCode::INVALID_PARAMS, ..error })
            }
            (_, error) => error,
        }
    }

    async fn answer_as(
        &self,
        requester: Requester,
        id: &Value,
        method: &str,
        params: Value,
        outbox: &Outbox,
    ) -> Outcome {
        let era = requester.era();
        if (era, method) == (Era::Legacy, method::PING) {
            return Ok(json!({}).into());
        }
        let context = self.context()?;
        // A mistyped name fails the handshake. A plugin that is removed later merely has no tools.
        if let (Some(name), method::INITIALIZE | method::DISCOVER) = (self.scope.plugin(), method) {
            self.gateway.store.plugin(name).map_err(in_full)?;
        }
        if context.offer.profile.required {
            Box::pin(self.start_required(&context.offer)).await?;
        }
        if let Some(method) = FORWARDED.into_iter().find(|forwarded| *forwarded == method) {
            let forward = Forward { connection: self, context, requester, outbox, method };
            return forward.run(params).await.map(Body::from);
        }
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.list_method() == method) {
            // One page, since many clients ask for no second.
            if params["cursor"].as_str().is_some_and(|cursor| !cursor.is_empty()) {
                return Err(RpcError::invalid_params("Unknown cursor.", None));
            }
            if kind == Kind::Tool {
                let Gateway { last_listed, events, .. } = &*self.gateway;
                let fingerprint = context.offer.fingerprint(kind);
                last_listed.note(events, &self.client, &requester.info.name, &self.scope, fingerprint);
            }
            return Ok(Body::listing(kind, context.offer.list_json(kind, &requester.info, era)));
        }
        let uri = params["uri"].as_str().unwrap_or_default();
        let result = match (era, method) {
            (Era::Legacy, method::INITIALIZE) => {
                let fields = json!({"protocolVersion": requester.revision, "serverInfo": mcp::plugyard()});
                Ok(introduction(&context, fields))
            }
            (Era::Legacy, method::SET_LOG_LEVEL) => LogLevel::of(&params["level"])
                .map(|_| json!({}))
                .ok_or_else(|| RpcError::invalid_params("Unknown level.", None)),
            (Era::Legacy, method::SUBSCRIBE) => Box::pin(subscriptions::subscribe(self, &context, uri)).await,
            (Era::Legacy, method::UNSUBSCRIBE) => {
                lock(&self.watches).remove(uri);
                Ok(json!({}))
            }
            (Era::Legacy, method::GET_TASK) => Box::pin(self.tasks.get(&params)).await,
            (Era::Legacy, method::TASK_RESULT) => self.tasks.result(&params, outbox).await,
            (Era::Legacy, method::CANCEL_TASK) => Box::pin(self.tasks.cancel(&params)).await,
            (Era::Legacy, method::LIST_TASKS) => Ok(Box::pin(self.tasks.list()).await),
            (Era::Modern, method::DISCOVER) => {
                Ok(introduction(&context, json!({"supportedVersions": supported_revisions()})))
            }
            (Era::Modern, method::LISTEN) => {
                Box::pin(subscriptions::listen(self, context, id, &params["notifications"], outbox)).await
            }
            _ => Err(mcp::method_not_found(method)),
        };
        result.map(Body::from)
    }
}

pub fn is_modern(method: &str, params: &Value) -> bool {
    let named = params["_meta"][meta::REVISION].as_str();
    let is_legacy = |name| mcp::known_revision(name).is_some_and(|revision| revision.has_initialize());
    method == method::DISCOVER || method == method::LISTEN || named.is_some_and(|name| !is_legacy(name))
}

pub fn missing_meta() -> RpcError {
    let reason = format!("`_meta` must have `{}` and `{}`.", meta::REVISION, meta::CAPABILITIES);
    RpcError::invalid_params(reason, None)
}

fn supported_revisions() -> Vec<&'static Revision> {
    Revision::KNOWN_VERSIONS.iter().rev().collect()
}

/// Declares every capability, since a plugin that has it may be installed later.
fn introduction(context: &Context, mut result: Value) -> Value {
    result["capabilities"] = json!({
        "tools": {"listChanged": true},
        "prompts": {"listChanged": true},
        "resources": {"listChanged": true, "subscribe": true},
        "completions": {},
        "logging": {},
    });
    if result["protocolVersion"] == Revision::V_2025_11_25.as_str() {
        result["capabilities"]["tasks"] =
            json!({"list": {}, "cancel": {}, "requests": {"tools": {"call": {}}}});
    }
    if let Some(instructions) = context.offer.instructions() {
        result["instructions"] = instructions.into();
    }
    result
}

fn make_modern(result: &mut Value, method: &str) {
    let is_list = Kind::ALL.iter().any(|kind| kind.list_method() == method);
    let is_cacheable =
        (is_list || [method::DISCOVER, method::READ_RESOURCE].contains(&method)) && !mcp::needs_input(result);
    if let Some(fields) = result.as_object_mut() {
        fields.entry("resultType").or_insert("complete".into());
        if is_cacheable {
            fields.entry("ttlMs").or_insert(0.into());
            // What a client gets depends on its scope.
            fields.insert("cacheScope".to_owned(), "private".into());
        }
        if let Some(meta) = fields.entry("_meta").or_insert(json!({})).as_object_mut() {
            meta.insert(meta::SERVER.to_owned(), json!(mcp::plugyard()));
        }
    }
}
