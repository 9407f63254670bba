//! One AI client: its scope, what it has said about itself, and the questions that wait for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use plugyard_api::Scope;
use plugyard_api::wire::Caller;
use plugyard_runtime::session::{Aside, Asides, Question, Traits, User};
use plugyard_state::mcp::{self, Era, Kind, LogLevel, Revision, RpcError, message, meta, method};
use plugyard_state::random;
use plugyard_state::sync::lock;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, Semaphore, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::exchange::Parked;
use super::outbox::{Backlog, Outbox};
use super::provider::Context;
use super::resources::Links;
use super::tasks::Tasks;
use super::{Gateway, results, subscriptions};

const MAX_REQUESTS_IN_FLIGHT: usize = 1024;

/// Who asks, as of one request.
#[derive(Clone)]
pub struct Asker {
    pub revision: Revision,
    pub traits: Arc<Traits>,
}

impl Asker {
    pub fn era(&self) -> Era {
        Era::of(&self.revision)
    }

    /// Returns the question if this client has declared that it takes such, and else refuses it.
    pub fn accept(&self, question: Question) -> Option<Question> {
        let (kind, detail) = match question.method.as_str() {
            method::ELICIT => ("elicitation", (question.params["mode"] == "url").then_some("url")),
            method::SAMPLE => ("sampling", None),
            method::LIST_ROOTS => ("roots", None),
            _ => ("", None),
        };
        let declared = &self.traits.capabilities[kind];
        if detail.map_or(declared, |detail| &declared[detail]).is_object() {
            return Some(question);
        }
        let message = format!("The client does not support {}.", question.method);
        let needed = json!({"requiredCapabilities": {kind: Value::from_iter(detail.map(|detail| (detail, json!({}))))}});
        // A plugin that cannot do without passes this on, so it is in the client's own terms.
        let _ = question.reply.send(Err(match self.era() {
            Era::Modern => {
                RpcError::new(mcp::RpcCode::MISSING_REQUIRED_CLIENT_CAPABILITY, message, Some(needed))
            }
            Era::Legacy => RpcError::new(mcp::RpcCode::METHOD_NOT_FOUND, message, None),
        }));
        None
    }

    /// `token` is what the client asked for progress under.
    pub fn pass_notice(&self, outbox: &Outbox, method: &str, mut params: Value, token: &Value) {
        let is_wanted = match (method, self.traits.log_level) {
            (method::PROGRESS, _) => {
                params[meta::PROGRESS_TOKEN] = token.clone();
                !token.is_null()
            }
            (method::LOG, Some(wanted)) => {
                LogLevel::of(&params["level"]).is_some_and(|level| level >= wanted)
            }
            _ => self.era() == Era::Legacy,
        };
        if is_wanted {
            outbox.offer(method, params);
        }
    }
}

pub struct Client {
    pub gateway: Arc<Gateway>,
    pub scope: Scope,
    pub user: Arc<User>,
    /// The name of its token, which stands in for the one that it gives itself.
    pub label: Option<String>,
    pub backlog: Arc<Backlog>,
    pub links: Arc<Links>,
    pub parked: Parked,
    pub tasks: Tasks,
    pub(super) capacity: Semaphore,
    required_started: OnceCell<()>,
    pub(super) state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    /// A legacy client's, from its `initialize`.
    pub asker: Option<Asker>,
    /// Its stream for what belongs to no request.
    pub outbox: Option<Outbox>,
    /// By their id.
    pub requests: HashMap<Value, CancellationToken>,
    /// By URI.
    pub watches: HashMap<String, AbortOnDropHandle<()>>,
    questions: HashMap<String, oneshot::Sender<Result<Value, RpcError>>>,
}

impl Client {
    /// It lasts until `gone` is cancelled.
    pub fn new(
        gateway: Arc<Gateway>,
        scope: Scope,
        label: Option<String>,
        caller: Caller,
        gone: CancellationToken,
    ) -> Arc<Self> {
        let (user, asides) = User::new(caller, gone.clone());
        let (backlog, links, parked, tasks, required_started, state) = Default::default();
        let capacity = Semaphore::new(MAX_REQUESTS_IN_FLIGHT);
        let client = Arc::new(Self {
            gateway,
            scope,
            user,
            label,
            backlog,
            links,
            parked,
            tasks,
            capacity,
            required_started,
            state,
        });
        let (attending, changes) = (client.clone(), subscriptions::list_changes(&client));
        tokio::spawn(async move {
            let announcing = changes.map(|kind| attending.announce(kind)).collect::<()>();
            gone.run_until_cancelled(async { tokio::join!(attending.attend(asides), announcing) }).await;
            *lock(&attending.state) = State::default();
            attending.parked.clear();
        });
        client
    }

    pub fn context(&self) -> Result<Context, RpcError> {
        let offer = self.gateway.offers.get(&self.gateway.store, &self.scope).map_err(in_full)?;
        Ok(Context { gateway: self.gateway.clone(), offer, links: self.links.clone() })
    }

    /// Each request tries again, until they have once started together.
    pub async fn start_required(&self, context: &Context) -> Result<(), RpcError> {
        let (profile, plugins) = (&context.offer.profile, &context.offer.plugins);

        let enabled = || {
            plugins
                .iter()
                .filter(|name| self.gateway.store.find_plugin(name).is_some_and(|plugin| plugin.enabled))
        };
        let start = || async {
            let names = profile.plugins.clone().unwrap_or_else(|| enabled().cloned().collect());
            self.gateway.supervisor.start_together(&names, &self.user).await
        };
        self.required_started.get_or_try_init(start).await.map(drop).map_err(|error| {
            let reason = format!(
                "The profile `{}` needs all of its plugins. {}",
                profile.name,
                results::explain(&error)
            );
            RpcError::internal_error(reason, None)
        })
    }

    /// A legacy client, and its stream for what belongs to no request.
    pub fn standing_line(&self) -> Option<(Asker, Outbox)> {
        let state = lock(&self.state);
        state.asker.clone().zip(state.outbox.clone())
    }

    /// Whether it has a request in flight or a stream open.
    pub fn is_attended(&self) -> bool {
        let has_stream = lock(&self.state).outbox.as_ref().is_some_and(|outbox| !outbox.is_closed());
        has_stream || self.capacity.available_permits() < MAX_REQUESTS_IN_FLIGHT
    }

    fn announce(&self, kind: Kind) {
        if let Some((_, outbox)) = self.standing_line() {
            outbox.send(&message::notification(&kind.changed_notification(), json!({})));
        }
    }

    /// Passes on what its own processes say outside calls.
    async fn attend(&self, mut asides: Asides) {
        let mut asking = FuturesUnordered::new();
        loop {
            let aside = tokio::select! {
                Some(aside) = asides.recv() => *aside,
                Some(()) = asking.next() => continue,
                else => return,
            };
            match (aside, self.standing_line()) {
                (Aside::Notice { method, params }, _) if method == plugyard_api::wire::PLUGIN_IN_USE => {
                    let relay = lock(&self.state).outbox.clone().filter(|_| self.label.is_none());
                    relay.map(|relay| relay.send(&message::notification(&method, params)));
                }
                (Aside::Notice { method, params }, Some((asker, outbox))) => {
                    asker.pass_notice(&outbox, &method, params, &Value::Null)
                }
                (Aside::Question(question), Some((asker, outbox))) => {
                    asking.extend(asker.accept(question).map(|question| self.relay(question, outbox)))
                }
                (Aside::Task { .. }, _) | (_, None) => {}
            }
        }
    }

    /// Puts a plugin's question to a legacy client, for as long as the plugin waits.
    pub async fn relay(&self, Question { method, params, mut reply }: Question, outbox: Outbox) {
        let answer = tokio::select! {
            answer = self.ask(&method, params, &outbox) => answer,
            () = reply.closed() => return,
        };
        let _ = reply.send(answer);
    }

    pub async fn ask(&self, method: &str, params: Value, outbox: &Outbox) -> Result<Value, RpcError> {
        // Random, so that an answer meant for an earlier service matches nothing.
        let open = OpenQuestion { client: self, outbox, id: format!("plugyard-{}", random::token()) };
        let (reply, answer) = oneshot::channel();
        lock(&self.state).questions.insert(open.id.clone(), reply);
        let unanswered = || RpcError::internal_error("The client did not answer.", None);
        if !outbox.send(&message::request(open.id.clone(), method, params)) {
            return Err(unanswered());
        }
        answer.await.map_err(|_| unanswered())?
    }

    pub fn take_answer(&self, id: &Value, outcome: Result<Value, RpcError>) {
        if let Some(reply) = id.as_str().and_then(|id| lock(&self.state).questions.remove(id)) {
            let _ = reply.send(outcome);
        }
    }
}

/// For a fault in the client's own entry, which its user reads.
pub fn in_full(error: plugyard_api::Error) -> RpcError {
    RpcError::internal_error(format!("{} {}", error.message, error.hint), None)
}

/// Withdraws the question if it is dropped unanswered.
struct OpenQuestion<'a> {
    client: &'a Client,
    outbox: &'a Outbox,
    id: String,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        if lock(&self.client.state).questions.remove(&self.id).is_some() {
            self.outbox.offer(method::CANCELLED, json!({"requestId": self.id}));
        }
    }
}
