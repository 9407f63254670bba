//! Who a request is for, and the way back to them while it is in flight.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugyard_api::Error;
use plugyard_api::wire::Caller;
use plugyard_state::mcp::{LogLevel, RpcError, method};
use plugyard_state::sync::lock;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::PluginTask;

/// A client knows its roots, and needs no person to answer.
pub(super) const ROOTS_LIMIT: Duration = Duration::from_secs(5);

/// Past this many that wait, notices are dropped and questions refused.
const QUEUED_ASIDES: usize = 256;

/// Something that a plugin says other than its answer.
pub enum Aside {
    Notice {
        method: String,
        params: Value,
    },
    Question(Question),
    /// The call goes on as a task, and `created` is the plugin's answer that says so.
    Task {
        task: PluginTask,
        created: Value,
    },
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
    /// Its working folder and its variables. A client over HTTP has neither.
    pub caller: Arc<Caller>,
    /// As of its latest request.
    traits: watch::Sender<Option<Arc<Traits>>>,
    /// `None` until it has been looked for.
    project: Mutex<Option<Option<PathBuf>>>,
    pub gone: CancellationToken,
    /// For what its own processes say outside a call.
    pub(super) asides: mpsc::Sender<Box<Aside>>,
}

impl User {
    pub fn new(caller: Caller, gone: CancellationToken) -> (Arc<Self>, Asides) {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let (asides, received) = mpsc::channel(QUEUED_ASIDES);
        let (id, (traits, project)) = (LAST_ID.fetch_add(1, Ordering::Relaxed), Default::default());
        (Arc::new(Self { id, caller: Arc::new(caller), traits, project, gone, asides }), received)
    }

    pub fn traits(&self) -> Arc<Traits> {
        self.traits.borrow().clone().unwrap_or_default()
    }

    pub fn set_traits(&self, traits: Arc<Traits>) {
        self.traits.send_replace(Some(traits));
    }

    /// Waits until it has said what it is. Returns `false` if it leaves first.
    pub async fn has_introduced_itself(&self) -> bool {
        self.gone.run_until_cancelled(self.traits.subscribe().wait_for(Option::is_some)).await.is_some()
    }

    /// Its working folder, or else the first of its roots, that `as_project` accepts.
    pub async fn project(&self, as_project: impl Fn(&Path) -> Option<PathBuf>) -> Option<PathBuf> {
        if let Some(known) = lock(&self.project).clone() {
            return known;
        }
        let project = match self.caller.cwd.as_deref().and_then(&as_project) {
            None if self.traits().capabilities["roots"].is_object() => {
                Box::pin(self.roots()).await.unwrap_or_default().iter().find_map(|root| as_project(root))
            }
            in_folder => in_folder,
        };
        lock(&self.project).insert(project).clone()
    }

    /// Call when its roots have changed.
    pub fn forget_project(&self) {
        lock(&self.project).take();
    }

    async fn roots(&self) -> Option<Vec<PathBuf>> {
        let (reply, answer) = oneshot::channel();
        let question = Question { method: method::LIST_ROOTS.to_owned(), params: json!({}), reply };
        self.asides.try_send(Box::new(Aside::Question(question))).ok()?;
        let answer = tokio::time::timeout(ROOTS_LIMIT, answer).await.ok()?.ok()?.ok()?;
        let folder = |root: &Value| url::Url::parse(root["uri"].as_str()?).ok()?.to_file_path().ok();
        Some(answer["roots"].as_array()?.iter().filter_map(folder).collect())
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
    /// Its next request may declare other capabilities.
    pub is_per_request: bool,
    pub log_level: Option<LogLevel>,
}

#[derive(Clone)]
pub struct Call {
    /// `None` for the window and the command line, which cannot be asked anything.
    pub user: Option<Arc<User>>,
    /// The window or the command line, if there is no `user`.
    pub caller: Option<Arc<Caller>>,
    pub traits: Arc<Traits>,
    /// A tool's `Mcp-Param-…` headers.
    pub headers: Vec<(String, String)>,
    /// The client has asked for a task. Any other caller only gets the task's result.
    pub wants_task: bool,
    pub(super) asides: mpsc::Sender<Box<Aside>>,
}

impl Call {
    pub fn new(user: Option<Arc<User>>, traits: Arc<Traits>) -> (Self, Asides) {
        let (asides, received) = mpsc::channel(QUEUED_ASIDES);
        (Self { user, caller: None, traits, headers: Vec::new(), wants_task: false, asides }, received)
    }

    pub fn by_plugyard() -> (Self, Asides) {
        Self::new(
            None,
            Arc::new(Traits { name: "Plugyard".to_owned(), capabilities: json!({}), ..Traits::default() }),
        )
    }

    pub fn by_caller(caller: &Arc<Caller>) -> Self {
        Self { caller: Some(caller.clone()), ..Self::by_plugyard().0 }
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
