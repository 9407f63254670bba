//! The MCP server that AI clients see. It lists from the store, so listing starts no process.

mod answer;
mod builtin;
mod calls;
mod client;
mod cost;
mod dispatch;
mod endpoint;
mod exchange;
mod last_listed;
mod names;
mod offer;
mod offering;
pub mod operator;
mod outbox;
mod provider;
mod resources;
mod results;
mod socket;
mod subscriptions;
mod tasks;

use std::sync::Arc;

use plugyard_runtime::supervisor::Supervisor;
use plugyard_state::State;
use plugyard_state::activity::ActivityLog;
use plugyard_state::events::Events;
use plugyard_state::store::Store;

use self::last_listed::LastListed;
pub use cost::token_cost;
pub use endpoint::HttpEndpoint;
pub use offer::Offers;
pub use offering::offering;
pub use socket::serve;

/// What serving clients takes.
pub struct Gateway {
    pub(crate) store: Arc<Store>,
    pub(crate) events: Events,
    pub(crate) activity: ActivityLog,
    pub(crate) supervisor: Supervisor,
    pub offers: Offers,
    pub last_listed: LastListed,
}

impl Gateway {
    pub fn new(state: &State, supervisor: Supervisor) -> Self {
        let State { store, events, activity, .. } = state.clone();
        Self {
            store,
            events,
            activity,
            supervisor,
            offers: Offers::default(),
            last_listed: LastListed::default(),
        }
    }
}
