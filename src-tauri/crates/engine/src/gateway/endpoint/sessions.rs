//! The endpoint's access tokens, and the sessions that are open under each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugyard_api::{EndpointClient, Result};
use plugyard_manifest::sha256;
use plugyard_state::{Store, lock, random, spawn_beside_calls};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::gateway::Gateway;
use crate::gateway::connection::Connection;

/// Many clients never end their session. One with no request and no stream for this long is taken to be gone.
const SESSION_IDLE_LIMIT: Duration = Duration::from_secs(30 * 60);
const MAX_SESSIONS: usize = 256;
/// The key of the one connection that serves all of a token's requests without a session.
const STATELESS: &str = "";

/// By the SHA-256 of the token, which also keeps the time of a lookup from telling anything about it.
#[derive(Default)]
pub struct AccessTokens(Mutex<HashMap<String, Arc<AccessToken>>>);

pub struct AccessToken {
    entry: EndpointClient,
    revoked: CancellationToken,
    sessions: Mutex<HashMap<String, HttpSession>>,
}

struct HttpSession {
    connection: Arc<Connection>,
    last_used: Instant,
}

impl AccessTokens {
    pub fn load(&self, store: &Store) -> Result<()> {
        let stored = store.endpoint_clients()?;
        let mut tokens = lock(&self.0);
        let revoked = tokens.extract_if(|hash, _| !stored.iter().any(|(_, stored_hash)| stored_hash == hash));
        revoked.for_each(|(_, token)| token.revoked.cancel());
        for (entry, hash) in stored {
            tokens.entry(hash).or_insert_with(|| {
                Arc::new(AccessToken { entry, revoked: CancellationToken::new(), sessions: Mutex::default() })
            });
        }
        Ok(())
    }

    pub fn find(&self, token: &str) -> Option<Arc<AccessToken>> {
        lock(&self.0).get(&sha256(token)).cloned()
    }

    pub fn end_sessions(&self) {
        for token in lock(&self.0).values() {
            lock(&token.sessions).drain().for_each(|(_, session)| session.connection.client.gone.cancel());
        }
    }
}

impl AccessToken {
    pub fn session(&self, id: &str) -> Option<Arc<Connection>> {
        self.touch(id).filter(|_| id != STATELESS)
    }

    pub fn stateless(self: &Arc<Self>, gateway: &Arc<Gateway>) -> Arc<Connection> {
        self.touch(STATELESS).unwrap_or_else(|| self.open_as(gateway, STATELESS.to_owned()))
    }

    pub fn open(self: &Arc<Self>, gateway: &Arc<Gateway>) -> (String, Arc<Connection>) {
        let id = random::token();
        (id.clone(), self.open_as(gateway, id))
    }

    fn touch(&self, id: &str) -> Option<Arc<Connection>> {
        let mut sessions = lock(&self.sessions);
        let session =
            sessions.get_mut(id).filter(|session| !session.connection.client.gone.is_cancelled())?;
        session.last_used = Instant::now();
        Some(session.connection.clone())
    }

    fn open_as(self: &Arc<Self>, gateway: &Arc<Gateway>, id: String) -> Arc<Connection> {
        let mut sessions = lock(&self.sessions);
        sessions.retain(|_, session| !session.connection.client.gone.is_cancelled());
        if sessions.len() >= MAX_SESSIONS
            && let Some(oldest) = sessions.values().min_by_key(|session| session.last_used)
        {
            oldest.connection.client.gone.cancel();
        }
        let open = |id: &String| {
            let (EndpointClient { name, scope }, gone) = (self.entry.clone(), self.revoked.child_token());
            spawn_beside_calls(gone.clone().run_until_cancelled_owned(self.clone().expire(id.clone())));
            let connection = Connection::new(gateway.clone(), scope, Some(name), Default::default(), gone);
            HttpSession { connection, last_used: Instant::now() }
        };
        sessions.entry(id).or_insert_with_key(open).connection.clone()
    }

    async fn expire(self: Arc<Self>, id: String) {
        loop {
            sleep(SESSION_IDLE_LIMIT).await;
            let mut sessions = lock(&self.sessions);
            let Some(HttpSession { connection, last_used }) = sessions.get(&id) else { return };
            if last_used.elapsed() >= SESSION_IDLE_LIMIT && !connection.is_active() {
                connection.client.gone.cancel();
                sessions.remove(&id);
            }
        }
    }
}
