//! The tools that each connected client was last given.

use std::sync::{Arc, Mutex};

use plugyard_api::{Event, Scope};
use plugyard_runtime::session::ConnectedClient;
use plugyard_state::mcp::Kind;
use plugyard_state::{Events, Store, lock};

use super::offer::Offers;

#[derive(Default)]
pub struct LastListed(Mutex<Vec<Listed>>);

struct Listed {
    client: Arc<ConnectedClient>,
    client_name: String,
    scope: Scope,
    fingerprint: String,
}

impl LastListed {
    pub fn note(
        &self,
        events: &Events,
        client: &Arc<ConnectedClient>,
        client_name: &str,
        scope: &Scope,
        fingerprint: &str,
    ) {
        let mut all = lock(&self.0);
        if all.iter().any(|listed| listed.client.id == client.id && listed.fingerprint != fingerprint) {
            events.announce(Event::ClientsChanged);
        }
        all.retain(|listed| listed.client.id != client.id && !listed.client.gone.is_cancelled());
        let (client_name, fingerprint) = (client_name.to_lowercase(), fingerprint.to_owned());
        all.push(Listed { client: client.clone(), client_name, scope: scope.clone(), fingerprint });
    }

    /// Whether a client whose name starts with `name` would get other tools if it asked again.
    pub fn is_stale(&self, offers: &Offers, store: &Store, name: &str) -> bool {
        let is_outdated = |listed: &Listed| {
            offers
                .get(store, &listed.scope)
                .is_ok_and(|offer| offer.fingerprint(Kind::Tool) != listed.fingerprint)
        };
        lock(&self.0).iter().any(|listed| {
            listed.client_name.starts_with(name) && !listed.client.gone.is_cancelled() && is_outdated(listed)
        })
    }
}
