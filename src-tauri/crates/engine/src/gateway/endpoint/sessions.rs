//! The holders of tokens, and the clients that each has open.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugyard_api::{EndpointClient, Result};
use plugyard_manifest::sha256;
use plugyard_state::random;
use plugyard_state::store::Store;
use plugyard_state::sync::lock;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::gateway::Gateway;
use crate::gateway::client::Client;

/// Many clients never end their session. One with no request and no stream for this long is taken to be gone.
const SESSION_IDLE_LIMIT: Duration = Duration::from_secs(30 * 60);
const MAX_SESSIONS: usize = 256;
/// The key of the one client that stands for all of a holder's requests without a session.
const STATELESS: &str = "";

/// By the SHA-256 of the token, which also keeps the time of a lookup from telling anything about it.
#[derive(Default)]
pub struct Holders(Mutex<HashMap<String, Arc<Holder>>>);

pub struct Holder {
    entry: EndpointClient,
    revoked: CancellationToken,
    sessions: Mutex<HashMap<String, Session>>,
}

struct Session {
    client: Arc<Client>,
    last_used: Instant,
}

impl Holders {
    pub fn load(&self, store: &Store) -> Result<()> {
        let stored = store.endpoint_clients()?;
        let mut holders = lock(&self.0);
        let revoked = holders.extract_if(|hash, _| !stored.iter().any(|(_, kept)| kept == hash));
        revoked.for_each(|(_, holder)| holder.revoked.cancel());
        for (entry, hash) in stored {
            holders.entry(hash).or_insert_with(|| {
                Arc::new(Holder { entry, revoked: CancellationToken::new(), sessions: Mutex::default() })
            });
        }
        Ok(())
    }

    pub fn find(&self, token: &str) -> Option<Arc<Holder>> {
        lock(&self.0).get(&sha256(token)).cloned()
    }

    pub fn end_sessions(&self) {
        for holder in lock(&self.0).values() {
            lock(&holder.sessions).drain().for_each(|(_, session)| session.client.user.gone.cancel());
        }
    }
}

impl Holder {
    pub fn session(&self, id: &str) -> Option<Arc<Client>> {
        self.touch(id).filter(|_| id != STATELESS)
    }

    pub fn stateless(self: &Arc<Self>, gateway: &Arc<Gateway>) -> Arc<Client> {
        self.touch(STATELESS).unwrap_or_else(|| self.open_as(gateway, STATELESS.to_owned()))
    }

    pub fn open(self: &Arc<Self>, gateway: &Arc<Gateway>) -> (String, Arc<Client>) {
        let id = random::token();
        (id.clone(), self.open_as(gateway, id))
    }

    fn touch(&self, id: &str) -> Option<Arc<Client>> {
        let mut sessions = lock(&self.sessions);
        let session = sessions.get_mut(id).filter(|session| !session.client.user.gone.is_cancelled())?;
        session.last_used = Instant::now();
        Some(session.client.clone())
    }

    fn open_as(self: &Arc<Self>, gateway: &Arc<Gateway>, id: String) -> Arc<Client> {
        let mut sessions = lock(&self.sessions);
        sessions.retain(|_, session| !session.client.user.gone.is_cancelled());
        if let Some(oldest) = sessions
            .values()
            .min_by_key(|session| session.last_used)
            .filter(|_| sessions.len() >= MAX_SESSIONS)
        {
            oldest.client.user.gone.cancel();
        }
        let open = |id: &String| {
            let (EndpointClient { name, scope }, gone) = (self.entry.clone(), self.revoked.child_token());
            tokio::spawn(gone.clone().run_until_cancelled_owned(self.clone().expire(id.clone())));
            Session {
                client: Client::new(gateway.clone(), scope, Some(name), Default::default(), gone),
                last_used: Instant::now(),
            }
        };
        sessions.entry(id).or_insert_with_key(open).client.clone()
    }

    async fn expire(self: Arc<Self>, id: String) {
        loop {
            sleep(SESSION_IDLE_LIMIT).await;
            let mut sessions = lock(&self.sessions);
            let Some(Session { client, last_used }) = sessions.get(&id) else { return };
            if last_used.elapsed() >= SESSION_IDLE_LIMIT && !client.is_attended() {
                client.user.gone.cancel();
                sessions.remove(&id);
            }
        }
    }
}
