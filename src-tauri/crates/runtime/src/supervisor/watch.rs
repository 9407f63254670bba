//! A subscription to one resource that outlasts the plugin's restarts.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::running::{Lease, Purpose};
use super::{Origin, Supervisor, failure};
use crate::session::{CallError, Subscription, User};

/// After a subscription has lapsed or been refused.
const RESUBSCRIBE_PAUSE: Duration = Duration::from_secs(1);

pub struct Watch {
    supervisor: Supervisor,
    name: String,
    uri: String,
    user: Arc<User>,
    current: Option<(Subscription, Lease)>,
}

impl Watch {
    pub async fn begin(
        supervisor: Supervisor,
        name: &str,
        uri: &str,
        user: Arc<User>,
    ) -> Result<Self, CallError> {
        let mut watch = Self { supervisor, name: name.to_owned(), uri: uri.to_owned(), user, current: None };
        watch.subscribe().await.map(|()| watch)
    }

    async fn subscribe(&mut self) -> Result<(), CallError> {
        let plugin = self.supervisor.context.store.plugin(&self.name)?;
        let lease = self.supervisor.lease(&plugin, Some(&self.user), None, Purpose::Subscription).await?;
        let subscribed = lease.running.session.clone().subscribe(&self.uri).await;
        self.current = Some((subscribed.map_err(|error| failure::of_call(&plugin, error))?, lease));
        Ok(())
    }

    /// The params of the next update. `None` once the plugin is removed.
    pub async fn next(&mut self) -> Option<Value> {
        if let Some((subscription, _)) = &mut self.current
            && let Some(params) = subscription.next().await
        {
            return Some(params);
        }
        self.current = None;
        loop {
            let plugin = self.supervisor.context.store.find_plugin(&self.name)?;
            let origin =
                Origin::of(&self.supervisor.context.confinement, &plugin, Some(&self.user), None).await;
            self.supervisor.keeper_for(&plugin, origin, Some(&self.user)).next_run().await;
            let subscribed = self.subscribe().await;
            tokio::time::sleep(RESUBSCRIBE_PAUSE).await;
            if subscribed.is_ok() {
                // It may have changed while nobody watched.
                return Some(serde_json::json!({"uri": self.uri}));
            }
        }
    }
}
