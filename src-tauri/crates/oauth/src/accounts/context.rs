//! The parts that accounts and sign-ins use.

use std::sync::Arc;

use plugyard_state::State;
use plugyard_state::activity::ActivityLog;
use plugyard_state::desktop::Notifier;
use plugyard_state::events::Events;
use plugyard_state::paths::Paths;
use plugyard_state::secrets::Secrets;
use plugyard_state::store::Store;

use crate::http::Http;

/// What every account shares.
#[derive(Clone)]
pub struct Context {
    pub(crate) paths: Arc<Paths>,
    pub(crate) store: Arc<Store>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) events: Events,
    pub(crate) activity: ActivityLog,
    pub(crate) notifier: Notifier,
    pub(crate) http: Http,
}

impl Context {
    pub fn new(state: &State, http: Http) -> Self {
        let State { paths, store, secrets, events, activity, notifier, .. } = state.clone();
        Self { paths, store, secrets, events, activity, notifier, http }
    }
}
