//! The parts that accounts and sign-ins use.

use std::sync::Arc;

use plugyard_state::{ActivityLog, Events, Notifier, Paths, Secrets, State, Store};

use crate::http::Http;

pub struct Context {
    pub paths: Arc<Paths>,
    pub store: Arc<Store>,
    pub secrets: Arc<Secrets>,
    pub events: Events,
    pub activity: ActivityLog,
    pub notifier: Notifier,
    pub http: Http,
}

impl Context {
    pub fn new(state: &State, http: Http) -> Self {
        let State { paths, store, secrets, events, activity, notifier, .. } = state.clone();
        Self { paths, store, secrets, events, activity, notifier, http }
    }
}
