//! Takes what a plugin says to the client that it is meant for, and never to another.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use plugyard_state::logs::LogWriter;
use plugyard_state::mcp::{self, Kind, RpcError, message, meta, method};
use plugyard_state::sync::lock;
use serde_json::{Value, json};
use tokio::sync::{Notify, broadcast, oneshot, watch};
use tokio::time::{Instant, timeout};

use super::call::{Aside, Call, Question, Traits, User};
use super::flight::Flight;
use super::{RequestError, Setting};
use crate::link::Fault;

/// A plugin may go on with a call that was given up, so its client counts as a caller for this long.
const ABANDONED_FOR: Duration = Duration::from_secs(30);
/// How long a person gets to answer.
pub const QUESTION_LIMIT: Duration = Duration::from_secs(10 * 60);
const ELICITATIONS_KEPT: usize = 64;

type Reply = oneshot::Sender<Result<Value, RequestError>>;
/// It closes unanswered if the session ends.
pub type Answer = oneshot::Receiver<Result<Value, RequestError>>;

pub struct Routing {
    pub log: LogWriter,
    /// The client of a `per-client` process.
    owner: Option<Arc<User>>,
    /// The project that the process was started for.
    pub project: Option<PathBuf>,
    /// What the plugin is told of its client if there is no `owner`.
    pub capabilities: Value,
    /// Whether it has asked for roots. Each such question holds a receiver until it is answered.
    roots_questions: watch::Sender<bool>,
    pub lists_changed: Notify,
    pub resource_updates: broadcast::Sender<Value>,
    /// Why the link ended, if it said.
    pub broken: OnceLock<Fault>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tool_announcements: u64,
    flights: BTreeMap<i64, (Arc<Flight>, Reply)>,
    next_id: i64,
    /// The id of the latest handshake.
    handshake: Option<i64>,
    has_ended: bool,
    /// By client, when it last gave a call up.
    abandoned: HashMap<Option<u64>, Instant>,
    /// URL elicitations by their id, whose end is announced after the call.
    elicitations: VecDeque<(Value, Arc<User>)>,
    last_heard: Option<Instant>,
}

enum Listener {
    Flight(Arc<Flight>),
    User(Arc<User>),
}

impl Listener {
    /// Dropped if too many wait.
    fn tell(&self, aside: Aside) {
        let asides = match self {
            Self::Flight(flight) => &flight.call.asides,
            Self::User(user) => &user.asides,
        };
        let _ = asides.try_send(Box::new(aside));
    }

    fn user(&self) -> Option<&Arc<User>> {
        match self {
            Self::Flight(flight) => flight.call.user.as_ref(),
            Self::User(user) => Some(user),
        }
    }
}

impl Routing {
    pub fn new(Setting { log, owner, project, capabilities }: Setting) -> Arc<Self> {
        let (roots_questions, lists_changed, broken, state) = Default::default();
        let resource_updates = broadcast::Sender::new(64);
        Arc::new(Self {
            log,
            owner,
            project,
            capabilities,
            roots_questions,
            lists_changed,
            resource_updates,
            broken,
            state,
        })
    }

    pub fn owner_traits(&self) -> Option<Arc<Traits>> {
        self.owner.as_ref().map(|owner| owner.traits())
    }

    /// Keep the result until the answer has been sent.
    pub fn note_roots_question(&self) -> watch::Receiver<bool> {
        self.roots_questions.send_replace(true);
        self.roots_questions.subscribe()
    }

    /// Waits until no question about roots is open. Returns whether there has been one.
    pub async fn roots_answered(&self) -> bool {
        self.roots_questions.closed().await;
        *self.roots_questions.borrow()
    }

    pub fn tool_announcements(&self) -> u64 {
        lock(&self.state).tool_announcements
    }

    pub fn note_heard(&self) {
        lock(&self.state).last_heard = Some(Instant::now());
    }

    pub fn has_heard_since(&self, time: Instant) -> bool {
        lock(&self.state).last_heard.is_some_and(|heard| heard >= time)
    }

    /// Gives a request its id.
    pub fn depart(&self, flight: Arc<Flight>) -> (i64, Answer) {
        let (reply, answer) = oneshot::channel();
        let mut state = lock(&self.state);
        let id = state.next_id;
        state.next_id += 1;
        let _ = flight.progress_token.set(id);
        if !state.has_ended {
            state.flights.insert(id, (flight, reply));
        }
        (id, answer)
    }

    pub fn depart_handshake(&self) -> (i64, Answer) {
        let (id, answer) = self.depart(Flight::new(Call::by_plugyard().0, true));
        lock(&self.state).handshake = Some(id);
        (id, answer)
    }

    pub fn answered(&self, id: &Value, outcome: Result<Value, RpcError>) {
        let mut state = lock(&self.state);
        // Some servers refuse a handshake under no id.
        let id = message::own_id(id).or(state.handshake);
        let Some((flight, reply)) = id.and_then(|id| state.flights.remove(&id)) else { return };
        drop(state);
        if let Err(RpcError { data: Some(data), .. }) = &outcome {
            for params in data["elicitations"].as_array().into_iter().flatten() {
                self.note_elicitation(params, flight.call.user.as_ref());
            }
        }
        let _ = reply.send(outcome.map_err(RequestError::Refused));
    }

    pub fn fail(&self, id: i64, fault: Fault) {
        if let Some((_, reply)) = lock(&self.state).flights.remove(&id) {
            let _ = reply.send(Err(RequestError::Fault(fault)));
        }
    }

    pub fn end(&self) {
        let mut state = lock(&self.state);
        state.has_ended = true;
        state.flights.clear();
    }

    pub fn abandon(&self, id: i64) {
        let mut state = lock(&self.state);
        if let Some((flight, _)) = state.flights.remove(&id).filter(|(flight, _)| !flight.is_errand) {
            state.abandoned.retain(|_, time| time.elapsed() < ABANDONED_FOR);
            state.abandoned.insert(flight.call.user_id(), Instant::now());
        }
    }

    fn note_elicitation(&self, params: &Value, user: Option<&Arc<User>>) {
        if let (Some(id), Some(user)) = (params.get("elicitationId"), user) {
            let elicitations = &mut lock(&self.state).elicitations;
            elicitations.push_front((id.clone(), user.clone()));
            elicitations.truncate(ELICITATIONS_KEPT);
        }
    }

    /// A legacy message names no call. It has a listener only if that cannot be the wrong client.
    fn listener(&self, during: Option<i64>) -> Option<Listener> {
        if let Some(id) = during {
            return self.flight(&id.into()).filter(|flight| !flight.is_errand).map(Listener::Flight);
        }
        let state = lock(&self.state);
        let mut flights = state.flights.values().map(|(flight, _)| flight).filter(|flight| !flight.is_errand);
        let Some(latest) = flights.next_back() else { return self.owner.clone().map(Listener::User) };
        let abandoned = state.abandoned.iter().filter(|(_, time)| time.elapsed() < ABANDONED_FOR);
        let mut callers = flights.map(|flight| flight.call.user_id()).chain(abandoned.map(|(user, _)| *user));
        callers.all(|user| user == latest.call.user_id()).then(|| Listener::Flight(latest.clone()))
    }

    fn flight(&self, id: &Value) -> Option<Arc<Flight>> {
        lock(&self.state).flights.get(&id.as_i64()?).map(|(flight, _)| flight.clone())
    }

    fn find_flight(&self, is_wanted: impl Fn(&Flight) -> bool) -> Option<Arc<Flight>> {
        lock(&self.state).flights.values().map(|(flight, _)| flight).find(|flight| is_wanted(flight)).cloned()
    }

    /// A message that names a task is for that task's client.
    fn listener_for(&self, task: Option<&Value>, during: Option<i64>) -> Option<Listener> {
        let Some(task) = task else { return self.listener(during) };
        let flight = self.find_flight(|flight| flight.task.get() == Some(task));
        flight.map(Listener::Flight).or_else(|| self.owner.clone().map(Listener::User))
    }

    pub fn notice(&self, method: String, mut params: Value, during: Option<i64>) {
        let task = params.pointer(meta::RELATED_TASK_ID).cloned();
        let listener = match method.as_str() {
            method::TASK_STATUS => self.listener_for(params.get("taskId"), during),
            method::PROGRESS => self
                .find_flight(|flight| {
                    flight.progress_token.get().copied() == params[meta::PROGRESS_TOKEN].as_i64()
                })
                .inspect(|flight| flight.note_sign())
                .map(Listener::Flight),
            method::LISTENING => self.flight(&params["_meta"][meta::SUBSCRIPTION]).map(Listener::Flight),
            method::RESOURCE_UPDATED => match self.flight(&params["_meta"][meta::SUBSCRIPTION]) {
                None if params["_meta"][meta::SUBSCRIPTION].is_null() => {
                    return drop(self.resource_updates.send(params));
                }
                listen => listen.map(Listener::Flight),
            },
            method::ELICITATION_COMPLETE => {
                let elicitations = &lock(&self.state).elicitations;
                let asked = elicitations.iter().find(|(id, _)| *id == params["elicitationId"]);
                asked.map(|(_, user)| Listener::User(user.clone()))
            }
            method::LOG => {
                let said = params["data"].as_str().map_or_else(|| params["data"].to_string(), str::to_owned);
                self.log.output(format!("[{}] {said}", params["level"].as_str().unwrap_or("log")).as_bytes());
                params.get_mut("data").into_iter().for_each(|data| self.log.mask().apply_to_json(data));
                self.listener_for(task.as_ref(), during)
            }
            _ if Kind::ALL.iter().any(|kind| kind.changed_notification() == method) => {
                lock(&self.state).tool_announcements +=
                    u64::from(method == Kind::Tool.changed_notification());
                return self.lists_changed.notify_one();
            }
            _ if method.starts_with("notifications/") => self.listener_for(task.as_ref(), during),
            _ => None,
        };
        if let Some(listener) = listener {
            listener.tell(Aside::Notice { method, params });
        }
    }

    /// The client is chosen at once, by the calls that are in flight as the question arrives.
    pub fn answer(
        self: Arc<Self>,
        method: String,
        params: Value,
        during: Option<i64>,
    ) -> impl Future<Output = Result<Value, RpcError>> {
        let caller = self
            .listener_for(params.pointer(meta::RELATED_TASK_ID), during)
            .filter(|listener| matches!(listener, Listener::Flight(_)));
        let owner = self.owner.clone().map(Listener::User);
        async move {
            match method.as_str() {
                method::PING => Ok(json!({})),
                // A shared process would keep one client's roots, and apply them to the others.
                method::LIST_ROOTS if self.owner.is_none() => Ok(json!({"roots": []})),
                // Its owner's roots do not belong to a call, though a modern client can be asked only in one.
                method::LIST_ROOTS => self
                    .ask([owner, caller], method, params)
                    .await
                    .or_else(|error| self.project_as_root().ok_or(error)),
                // The call that it was taken for may end before the user has answered.
                method::ELICIT | method::SAMPLE => self.ask([caller, owner], method, params).await,
                _ => Err(mcp::method_not_found(&method)),
            }
        }
    }

    /// Tries the second listener if the first lets the question drop.
    async fn ask(
        &self,
        listeners: [Option<Listener>; 2],
        method: String,
        params: Value,
    ) -> Result<Value, RpcError> {
        let listeners: Vec<_> = listeners.into_iter().flatten().collect();
        let Some(first) = listeners.first() else {
            self.log.note(&format!(
                "Refused its {method}: no client, or more than one, could have been meant. A `per-client` plugin can always ask."
            ));
            return Err(RpcError::invalid_request(
                "Plugyard cannot tell which client this request is for.",
                None,
            ));
        };
        let user = first
            .user()
            .ok_or_else(|| RpcError::invalid_request("Only an AI client can answer this.", None))?;
        self.note_elicitation(&params, Some(user));
        let flight = listeners
            .iter()
            .find_map(|listener| if let Listener::Flight(flight) = listener { Some(flight) } else { None });
        let _waiting = flight.map(|flight| flight.wait_for_client());
        let asking = async {
            for listener in &listeners {
                let (reply, answer) = oneshot::channel();
                listener.tell(Aside::Question(Question {
                    method: method.clone(),
                    params: params.clone(),
                    reply,
                }));
                if let Ok(answer) = answer.await {
                    return Some(answer);
                }
            }
            None
        };
        let answer = timeout(QUESTION_LIMIT, asking).await;
        flight.inspect(|flight| flight.note_sign());
        answer
            .ok()
            .flatten()
            .unwrap_or_else(|| Err(RpcError::internal_error("The client did not answer.", None)))
    }

    /// For a client that has roots, and cannot be asked for them now.
    fn project_as_root(&self) -> Option<Value> {
        let owner = self.owner.as_ref().filter(|owner| owner.traits().capabilities["roots"].is_object())?;
        let folder = self.project.as_ref().or(owner.caller.cwd.as_ref())?;
        Some(json!({"roots": [{"uri": url::Url::from_file_path(folder).ok()?.as_str()}]}))
    }
}
