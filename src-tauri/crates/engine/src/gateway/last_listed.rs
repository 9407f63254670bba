//! The tools that each connected client was last given.

use std::sync::{Arc, Mutex};

use plugyard_api::{Event, Scope};
use plugyard_runtime::session::User;
use plugyard_state::events::Events;
use plugyard_state::mcp::Kind;
use plugyard_state::store::Store;
use plugyard_state::sync::lock;

use super::offer::Offers;

#[derive(Default)]
pub struct LastListed(Mutex<Vec<Listed>>);

struct Listed {
    user: Arc<User>,
    client_name: String,
    scope: Scope,
    fingerprint: String,
}

impl LastListed {
    pub fn note(
        &self,
        events: &Events,
        user: &Arc<User>,
        client_name: &str,
        scope: &Scope,
        fingerprint: &str,
    ) {
        let mut all = lock(&self.0);
        if all.iter().any(|listed| listed.user.id == user.id && listed.fingerprint != fingerprint) {
            events.announce(Event::ClientsChanged);
        }
        all.retain(|listed| listed.user.id != user.id && !listed.user.gone.is_cancelled());
        all.push(Listed {
            user: user.clone(),
            client_name: client_name.to_lowercase(),
            scope: scope.clone(),
            fingerprint: fingerprint.to_owned(),
        });
    }

    /// Whether a client whose name starts with `name` would get other tools if it asked again.
    pub fn is_stale(&self, offers: &Offers, store: &Store, name: &str) -> bool {
        lock(&self.0).iter().any(|listed| {
            listed.client_name.starts_with(name)
                && !listed.user.gone.is_cancelled()
                && offers
                    .get(store, &listed.scope)
                    .is_ok_and(|offer| offer.fingerprint(Kind::Tool) != listed.fingerprint)
        })
    }
}
