//! Passes the page's calls to the service, each on its own connection so that none waits for another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plugyard_api::{Result, Step, failure};
use serde_json::Value;
use tauri::State;
use tauri::ipc::Channel;
use tokio::sync::{Notify, watch};

use crate::service::Service;

#[derive(Default)]
pub struct Calls {
    /// The cancel signal of each call, by the id of its step channel.
    signals: Mutex<HashMap<u32, Arc<Notify>>>,
    /// Has one receiver for each call in flight.
    in_flight: watch::Sender<()>,
}

impl Calls {
    pub async fn finished(&self) {
        self.in_flight.closed().await;
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u32, Arc<Notify>>> {
        self.signals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Either side may make the signal: a cancel can overtake its call.
    fn signal(&self, id: u32) -> Arc<Notify> {
        self.lock().entry(id).or_default().clone()
    }
}

#[tauri::command]
pub async fn call(
    service: State<'_, Service>,
    calls: State<'_, Calls>,
    method: String,
    params: Value,
    steps: Channel<Step>,
) -> Result<Value> {
    let _in_flight = calls.in_flight.subscribe();
    let cancelled = calls.signal(steps.id());
    let exchange = async {
        let mut client = service.connector()?.client().await?;
        // A step that cannot be shown is no reason to stop the work.
        client.call_by_name(&method, params, |step| drop(steps.send(step))).await
    };
    // Dropping the exchange closes its connection, which is how the service learns of a cancel.
    let outcome = tokio::select! {
        biased;
        () = cancelled.notified() => Err(failure!(Cancelled, app_request_cancelled, next_try_again)),
        outcome = exchange => outcome,
    };
    calls.lock().remove(&steps.id());
    outcome
}

#[tauri::command]
pub fn cancel(calls: State<'_, Calls>, id: u32) {
    calls.signal(id).notify_one();
}
