//! One request from a client to a plugin, with the questions that it raises, across the two eras.
//!
//! A legacy plugin asks in a request of its own while the call waits. A modern one answers `input_required`,
//! and is called again. Either kind is turned into the one that the client knows.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::{BoxFuture, try_join_all};
use futures_util::stream::FuturesUnordered;
use plugyard_runtime::session::{Aside, Asides, Call, PluginTask, QUESTION_LIMIT, Question};
use plugyard_state::mcp::{self, Era, RpcError, headers, meta, method};
use plugyard_state::random;
use plugyard_state::sync::lock;
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::client::{Asker, Client};
use super::outbox::Outbox;
use super::provider::Context;
use super::{calls, tasks};

const MAX_ROUNDS: usize = 100;
/// Before calling again a plugin that asked for nothing but that.
const ROUND_PAUSE: Duration = Duration::from_millis(250);
const MAX_PARKED: usize = 256;
const STATE_PREFIX: &str = "plugyard:";

pub struct Forward<'a> {
    pub client: &'a Arc<Client>,
    pub context: Context,
    pub asker: Asker,
    pub outbox: &'a Outbox,
    pub method: &'static str,
}

pub struct Exchange {
    pub answer: BoxFuture<'static, Result<Value, RpcError>>,
    pub asides: Asides,
    /// What a modern client has been asked, by the key of its answer.
    open: BTreeMap<String, Question>,
    asked: usize,
}

/// Why an exchange is no longer driven.
enum Stop {
    Answered(Result<Value, RpcError>),
    /// A modern client has a question to answer first.
    NeedsInput,
    BecameTask {
        task: PluginTask,
        created: Value,
    },
}

/// Calls of a modern client that wait for it to come back, by the state that it was given.
///
/// The state is an unguessable handle and holds nothing itself, so it cannot be altered or used by another client.
#[derive(Default)]
pub struct Parked(Arc<Mutex<HashMap<String, Waiting>>>);

struct Waiting {
    exchange: Exchange,
    /// The method, and the name or URI.
    request: String,
    _expiry: AbortOnDropHandle<()>,
}

impl Parked {
    pub fn clear(&self) {
        lock(&self.0).clear();
    }

    fn park(&self, exchange: Exchange, request: String) -> Result<Value, RpcError> {
        let state = format!("{STATE_PREFIX}{}", random::token());
        let asked = |(key, question): (&String, &Question)| {
            (key.clone(), json!({"method": question.method, "params": question.params}))
        };
        let requests: Map<_, _> = exchange.open.iter().map(asked).collect();
        let mut parked = lock(&self.0);
        if parked.len() >= MAX_PARKED {
            return Err(RpcError::internal_error("Too many calls wait for this client's input.", None));
        }
        let (all, key) = (self.0.clone(), state.clone());
        let expiry = tokio::spawn(async move {
            sleep(QUESTION_LIMIT).await;
            lock(&all).remove(&key);
        });
        parked.insert(state.clone(), Waiting { exchange, request, _expiry: AbortOnDropHandle::new(expiry) });
        Ok(json!({"resultType": "input_required", "inputRequests": requests, "requestState": state}))
    }

    fn resume(&self, state: &str, request: &str) -> Result<Exchange, RpcError> {
        let mut parked = lock(&self.0);
        let waiting =
            parked.get(state).is_some_and(|waiting| waiting.request == request).then(|| parked.remove(state));
        let unknown = || RpcError::invalid_params("Unknown or expired requestState.", None);
        waiting.flatten().map(|waiting| waiting.exchange).ok_or_else(unknown)
    }
}

impl Forward<'_> {
    pub async fn run(&self, params: Value) -> Result<Value, RpcError> {
        let token = params["_meta"][meta::PROGRESS_TOKEN].clone();
        match self.asker.era() {
            Era::Legacy => self.for_legacy(params, &token).await,
            Era::Modern => self.for_modern(params, &token).await,
        }
    }

    async fn for_legacy(&self, mut params: Value, token: &Value) -> Result<Value, RpcError> {
        let wants_task = self.method == method::CALL_TOOL && params["task"].is_object();
        if wants_task {
            self.client.tasks.make_room()?;
        }
        for _ in 0..MAX_ROUNDS {
            let mut exchange = self.begin(params.clone(), wants_task);
            let mut result = match self.drive(&mut exchange, token).await {
                Stop::Answered(outcome) => outcome?,
                Stop::NeedsInput => Value::Null,
                Stop::BecameTask { task, created } => {
                    return Ok(tasks::follow(
                        self.client,
                        self.asker.clone(),
                        exchange,
                        token.clone(),
                        task,
                        created,
                    ));
                }
            };
            if !mcp::needs_input(&result) {
                return Ok(if wants_task { tasks::ended_with(self.client, result) } else { result });
            }
            let requests = result["inputRequests"].as_object().into_iter().flatten();
            let answers = try_join_all(requests.map(|(key, request)| self.ask_for(key, request)));
            let late = |_| RpcError::internal_error("The client did not answer.", None);
            let answers: Map<_, _> =
                timeout(QUESTION_LIMIT, answers).await.map_err(late)??.into_iter().collect();
            if answers.is_empty() {
                sleep(ROUND_PAUSE).await;
            }
            let state = Some(result["requestState"].take()).filter(|state| !state.is_null());
            let answers = (!answers.is_empty()).then_some(answers.into());
            if let Some(fields) = params.as_object_mut() {
                for (key, value) in [("requestState", state), ("inputResponses", answers)] {
                    fields.shift_remove(key);
                    fields.extend(value.map(|value| (key.to_owned(), value)));
                }
            }
        }
        Err(RpcError::internal_error("The plugin keeps asking for more input.", None))
    }

    async fn ask_for(&self, key: &str, request: &Value) -> Result<(String, Value), RpcError> {
        let method = request["method"].as_str().unwrap_or_default().to_owned();
        let mut params =
            request.get("params").filter(|params| params.is_object()).cloned().unwrap_or_else(|| json!({}));
        if method == method::ELICIT && params["mode"] == "url" && params["elicitationId"].is_null() {
            params["elicitationId"] = random::token().into();
        }
        let (reply, answer) = tokio::sync::oneshot::channel();
        if let Some(question) = self.asker.accept(Question { method, params, reply }) {
            self.client.relay(question, self.outbox.clone()).await;
        }
        Ok((
            key.to_owned(),
            answer.await.map_err(|fault| RpcError::internal_error(fault.to_string(), None))??,
        ))
    }

    async fn for_modern(&self, mut params: Value, token: &Value) -> Result<Value, RpcError> {
        let request =
            format!("{} {}", self.method, headers::name_of(self.method, &params).unwrap_or_default());
        let mut exchange = match params["requestState"]
            .as_str()
            .filter(|state| state.starts_with(STATE_PREFIX))
        {
            Some(state) => {
                let mut exchange = self.client.parked.resume(state, &request)?;
                for (key, answer) in params["inputResponses"].as_object_mut().into_iter().flatten() {
                    if let Some(question) = answer.is_object().then(|| exchange.open.remove(key)).flatten() {
                        let _ = question.reply.send(Ok(answer.take()));
                    }
                }
                exchange
            }
            None => self.begin(params, false),
        };
        exchange.open.retain(|_, question| !question.reply.is_closed());
        if exchange.open.is_empty()
            && let Stop::Answered(outcome) = self.drive(&mut exchange, token).await
        {
            return outcome;
        }
        self.client.parked.park(exchange, request)
    }

    fn begin(&self, params: Value, wants_task: bool) -> Exchange {
        let (mut call, asides) = Call::new(Some(self.client.user.clone()), self.asker.traits.clone());
        call.wants_task = wants_task;
        let (context, method) = (self.context.clone(), self.method);
        let answer = Box::pin(async move { calls::route(&context, method, params, call).await });
        Exchange { answer, asides, open: BTreeMap::new(), asked: 0 }
    }

    async fn drive(&self, exchange: &mut Exchange, token: &Value) -> Stop {
        let mut asking = FuturesUnordered::new();
        let outcome = loop {
            let aside = tokio::select! {
                biased;
                outcome = &mut exchange.answer => break outcome,
                Some(()) = asking.next() => continue,
                Some(aside) = exchange.asides.recv() => *aside,
            };
            match aside {
                Aside::Task { task, created } => return Stop::BecameTask { task, created },
                Aside::Notice { method, params } => {
                    self.asker.pass_notice(self.outbox, &method, params, token)
                }
                Aside::Question(question) => match (self.asker.accept(question), self.asker.era()) {
                    (Some(question), Era::Legacy) => {
                        asking.push(self.client.relay(question, self.outbox.clone()))
                    }
                    (Some(question), Era::Modern) if self.method != method::COMPLETE => {
                        exchange.asked += 1;
                        exchange.open.insert(format!("question-{}", exchange.asked), question);
                        return Stop::NeedsInput;
                    }
                    _ => {}
                },
            }
        };
        // What the plugin said before its answer reaches the client before it too.
        while let Ok(aside) = exchange.asides.try_recv() {
            if let Aside::Notice { method, params } = *aside {
                self.asker.pass_notice(self.outbox, &method, params, token);
            }
        }
        Stop::Answered(outcome)
    }
}
