//! Watches one resource of a plugin, in the way of its era.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::broadcast::{Receiver, error::RecvError};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::routing::Flight;
use super::{Call, ERRAND_LIMIT, RequestError, Session};
use crate::mcp::{Era, method};

/// Dropping it unsubscribes.
pub struct Subscription {
    session: Arc<Session>,
    uri: String,
    updates: Receiver<Value>,
    /// A modern plugin's open `subscriptions/listen`.
    listening: Option<AbortOnDropHandle<Result<Value, RequestError>>>,
}

impl Session {
    pub async fn subscribe(self: Arc<Self>, uri: &str) -> Result<Subscription, RequestError> {
        let updates = self.routing.resource_updates.subscribe();
        let listening = match self.era() {
            Era::Modern => Some(self.clone().listen_to(uri).await?),
            Era::Legacy => {
                let mut subscribers = self.subscribers.lock().await;
                if !subscribers.contains_key(uri) {
                    self.errand(method::SUBSCRIBE, json!({"uri": uri}), Some(ERRAND_LIMIT)).await?;
                }
                *subscribers.entry(uri.to_owned()).or_default() += 1;
                None
            }
        };
        Ok(Subscription { session: self, uri: uri.to_owned(), updates, listening })
    }

    async fn listen_to(
        self: Arc<Self>,
        uri: &str,
    ) -> Result<AbortOnDropHandle<Result<Value, RequestError>>, RequestError> {
        let (call, mut acknowledgement) = Call::by_plugyard();
        let params = json!({"notifications": {"resourceSubscriptions": [uri]}});
        let mut listening = AbortOnDropHandle::new(tokio::spawn(async move {
            self.fly(method::LISTEN, params, Flight::new(call, true), None).await
        }));
        match timeout(ERRAND_LIMIT, acknowledgement.recv()).await {
            Ok(Some(_)) => Ok(listening),
            Ok(None) => {
                Err((&mut listening).await.ok().and_then(Result::err).unwrap_or(RequestError::Closed))
            }
            Err(_) => Err(RequestError::TimedOut(ERRAND_LIMIT)),
        }
    }
}

impl Subscription {
    /// The params of the next update, also for a part of the resource. `None` once it has lapsed.
    pub async fn next(&mut self) -> Option<Value> {
        let lapsed = async {
            match &mut self.listening {
                Some(listening) => drop(listening.await),
                None => drop(self.session.closed().await),
            }
        };
        let is_about = |uri: &str| {
            uri.strip_prefix(&self.uri).is_some_and(|rest| {
                rest.is_empty() || self.uri.ends_with('/') || rest.starts_with(['/', '?', '#'])
            })
        };
        let updated = async {
            loop {
                match self.updates.recv().await {
                    Ok(params) if params["uri"].as_str().is_some_and(is_about) => return Some(params),
                    Ok(_) => {}
                    Err(RecvError::Lagged(_)) => return Some(json!({"uri": self.uri})),
                    Err(RecvError::Closed) => return None,
                }
            }
        };
        tokio::select! {
            biased;
            params = updated => params,
            () = lapsed => None,
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if self.listening.is_some() {
            return;
        }
        let (session, uri) = (self.session.clone(), std::mem::take(&mut self.uri));
        tokio::spawn(async move {
            let mut subscribers = session.subscribers.lock().await;
            match subscribers.get_mut(&uri) {
                Some(count @ 2..) => *count -= 1,
                _ => {
                    subscribers.remove(&uri);
                    let _ =
                        session.errand(method::UNSUBSCRIBE, json!({"uri": uri}), Some(ERRAND_LIMIT)).await;
                }
            }
        });
    }
}
