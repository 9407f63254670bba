//! Answers a client's messages, whatever carries them.

use std::sync::Arc;

use futures_util::future::join_all;
use plugyard_runtime::session::Traits;
use plugyard_state::mcp::message::Message;
use plugyard_state::mcp::{self, Era, Kind, LogLevel, Revision, RpcCode, RpcError, meta, method};
use plugyard_state::sync::lock;
use serde_json::{Value, json};

use super::answer::{Body, Outcome};
use super::client::{Asker, Client};
use super::exchange::Forward;
use super::outbox::Outbox;
use super::provider::Context;
use super::{results, subscriptions};

const FORWARDED: [&str; 4] = [method::CALL_TOOL, method::GET_PROMPT, method::READ_RESOURCE, method::COMPLETE];
const MAX_NAME_CHARACTERS: usize = 80;

impl Client {
    /// Takes one message or a batch. Each request is answered to `outbox` by a task of its own.
    pub fn receive(self: &Arc<Self>, received: Value, outbox: &Outbox) {
        let outbox = outbox.clone();
        match received {
            Value::Array(batch) if !batch.is_empty() => {
                let answers: Vec<_> = batch.into_iter().filter_map(|part| self.take(part, &outbox)).collect();
                tokio::spawn(async move {
                    outbox.answer_batch(join_all(answers).await.into_iter().flatten().collect());
                });
            }
            single => drop(self.take(single, &outbox).map(|answer| {
                tokio::spawn(async move { answer.await.map(|(id, outcome)| outbox.answer(id, outcome)) })
            })),
        }
    }

    /// Returns the work of answering, if it needs an answer. That gives `None` if the client cancels it.
    fn take(
        self: &Arc<Self>,
        received: Value,
        outbox: &Outbox,
    ) -> Option<impl Future<Output = Option<(Value, Outcome)>> + use<>> {
        let (id, request) = match Message::of(received) {
            Ok(Message::Request { id, method, params }) => (id, Some((method, params))),
            Err(id) => (id, None),
            Ok(Message::Answer { id, outcome }) => {
                self.take_answer(&id, outcome);
                return None;
            }
            Ok(Message::Notification { method, params }) => {
                self.take_notification(&method, &params);
                return None;
            }
        };
        // Noted before anything runs, since the next message may rest on it.
        if let Some((method, params)) = &request {
            self.note_handshake(method, params);
        }
        let (client, outbox, cancelled) = (self.clone(), outbox.clone(), self.user.gone.child_token());
        lock(&self.state).requests.insert(id.clone(), cancelled.clone());
        Some(async move {
            let outcome = match request {
                Some((method, params)) => {
                    // Boxed, since each future around it would hold and copy its kilobytes again.
                    cancelled
                        .run_until_cancelled(Box::pin(client.answer(&id, &method, params, &outbox)))
                        .await
                }
                None => Some(Err(RpcError::invalid_request("Invalid request.", None))),
            };
            lock(&client.state).requests.remove(&id);
            Some((id, outcome?))
        })
    }

    fn take_notification(self: &Arc<Self>, method: &str, params: &Value) {
        match method {
            method::CANCELLED => {
                if let Some(request) = lock(&self.state).requests.get(&params["requestId"]) {
                    request.cancel();
                }
            }
            method::ROOTS_CHANGED => {
                self.user.forget_project();
                let client = self.clone();
                tokio::spawn(async move { client.gateway.supervisor.announce_new_roots(&client.user).await });
            }
            _ => {}
        }
    }

    fn note_handshake(&self, method: &str, params: &Value) {
        let asker = match method {
            _ if is_modern(method, params) => return,
            method::INITIALIZE => {
                let revision = params["protocolVersion"]
                    .as_str()
                    .and_then(mcp::known_revision)
                    .filter(Revision::has_initialize);
                let traits = self.traits(Era::Legacy, &params["clientInfo"], &params["capabilities"], None);
                Asker { revision: revision.unwrap_or(Revision::LATEST_WITH_INITIALIZE), traits }
            }
            method::SET_LOG_LEVEL => {
                let Asker { revision, traits } = self.legacy_asker();
                let level = LogLevel::of(&params["level"]).or(traits.log_level);
                Asker {
                    revision,
                    traits: self.traits(Era::Legacy, &json!(traits.info), &traits.capabilities, level),
                }
            }
            _ => return,
        };
        lock(&self.state).asker = Some(asker);
    }

    fn traits(
        &self,
        era: Era,
        info: &Value,
        capabilities: &Value,
        log_level: Option<LogLevel>,
    ) -> Arc<Traits> {
        let own_name =
            || info["name"].as_str().unwrap_or("unnamed client").chars().take(MAX_NAME_CHARACTERS).collect();
        let traits = Arc::new(Traits {
            name: self.label.clone().unwrap_or_else(own_name),
            info: info.is_object().then(|| info.clone()),
            capabilities: if capabilities.is_object() { capabilities.clone() } else { json!({}) },
            is_per_request: era == Era::Modern,
            log_level,
        });
        self.user.set_traits(traits.clone());
        traits
    }

    /// A script that skips the handshake is served all the same.
    fn legacy_asker(&self) -> Asker {
        let unknown = || Asker {
            revision: Revision::LATEST_WITH_INITIALIZE,
            traits: self.traits(Era::Legacy, &Value::Null, &Value::Null, None),
        };
        lock(&self.state).asker.clone().unwrap_or_else(unknown)
    }

    fn modern_asker(&self, fields: &Value) -> Result<Asker, RpcError> {
        let (Some(requested), true) =
            (fields[meta::REVISION].as_str(), fields[meta::CAPABILITIES].is_object())
        else {
            return Err(missing_meta());
        };
        let Some(revision) = mcp::known_revision(requested).filter(|revision| !revision.has_initialize())
        else {
            let data = json!({"supported": supported_revisions(), "requested": requested});
            return Err(RpcError::new(
                RpcCode::UNSUPPORTED_PROTOCOL_VERSION,
                "Unsupported protocol version.",
                Some(data),
            ));
        };
        Ok(Asker {
            revision,
            traits: self.traits(
                Era::Modern,
                &fields[meta::CLIENT],
                &fields[meta::CAPABILITIES],
                LogLevel::of(&fields[meta::LOG_LEVEL]),
            ),
        })
    }

    pub async fn answer(
        self: &Arc<Self>,
        id: &Value,
        method: &str,
        params: Value,
        outbox: &Outbox,
    ) -> Outcome {
        let _counted = self
            .capacity
            .try_acquire()
            .map_err(|_| RpcError::internal_error("Too many requests are in flight.", None))?;
        let asker = if is_modern(method, &params) {
            self.modern_asker(&params["_meta"])?
        } else {
            self.legacy_asker()
        };
        let revision = asker.revision.clone();
        let outcome = self.answer_as(asker, id, method, params, outbox).await;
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
        self: &Arc<Self>,
        asker: Asker,
        id: &Value,
        method: &str,
        params: Value,
        outbox: &Outbox,
    ) -> Outcome {
        let era = asker.era();
        if (era, method) == (Era::Legacy, method::PING) {
            return Ok(json!({}).into());
        }
        let context = self.context()?;
        // A name that was mistyped must not look like a plugin with no tools. One that is removed later has none.
        if let (Some(name), method::INITIALIZE | method::DISCOVER) = (self.scope.plugin(), method) {
            self.gateway.store.plugin(name).map_err(super::client::in_full)?;
        }
        if context.offer.profile.required {
            Box::pin(self.start_required(&context)).await?;
        }
        if let Some(method) = FORWARDED.into_iter().find(|forwarded| *forwarded == method) {
            return Forward { client: self, context, asker, outbox, method }
                .run(params)
                .await
                .map(Body::from);
        }
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.list_method() == method) {
            // One page, since many clients ask for no second.
            if params["cursor"].as_str().is_some_and(|cursor| !cursor.is_empty()) {
                return Err(RpcError::invalid_params("Unknown cursor.", None));
            }
            if kind == Kind::Tool {
                let listed = context.offer.fingerprint(kind);
                self.gateway.last_listed.note(
                    &self.gateway.events,
                    &self.user,
                    &asker.traits.name,
                    &self.scope,
                    listed,
                );
            }
            return Ok(Body::listing(kind, context.offer.list_json(kind, &asker.traits, era)));
        }
        let uri = params["uri"].as_str().unwrap_or_default();
        let result = match (era, method) {
            (Era::Legacy, method::INITIALIZE) => Ok(introduction(
                &context,
                json!({"protocolVersion": asker.revision, "serverInfo": mcp::plugyard()}),
            )),
            (Era::Legacy, method::SET_LOG_LEVEL) => LogLevel::of(&params["level"])
                .map(|_| json!({}))
                .ok_or_else(|| RpcError::invalid_params("Unknown level.", None)),
            (Era::Legacy, method::SUBSCRIBE) => Box::pin(subscriptions::subscribe(self, &context, uri)).await,
            (Era::Legacy, method::UNSUBSCRIBE) => {
                lock(&self.state).watches.remove(uri);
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
    RpcError::invalid_params(
        format!("`_meta` must have `{}` and `{}`.", meta::REVISION, meta::CAPABILITIES),
        None,
    )
}

fn supported_revisions() -> Vec<&'static Revision> {
    Revision::KNOWN_VERSIONS.iter().rev().collect()
}

/// Everything is declared, since a plugin that has it may be installed later.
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
