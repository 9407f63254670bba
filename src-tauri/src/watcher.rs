//! Forwards the service's events to the page, and gets the service back when it goes away.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use plugyard_api::{Connector, Error, Event, Result};
use serde::Serialize;
use tauri::State;
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::ipc::Channel;

use crate::service::Service;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum News {
    Connected,
    Disconnected { error: Error },
    Event { event: Event },
}

#[derive(Default)]
pub struct Watcher(Mutex<Option<JoinHandle<()>>>);

impl Watcher {
    /// With no page to ask the user, the service must not hold a blocked connection for an answer.
    pub fn stop(&self) {
        self.replace(None);
    }

    fn replace(&self, task: Option<JoinHandle<()>>) {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = std::mem::replace(&mut *current, task) {
            earlier.abort();
        }
    }
}

/// Replaces the watch of an earlier load of the page.
#[tauri::command]
pub fn watch_service(
    service: State<'_, Service>,
    watcher: State<'_, Watcher>,
    channel: Channel<News>,
) -> Result<()> {
    watcher.replace(Some(spawn(keep_watching(service.connector()?, channel))));
    Ok(())
}

async fn keep_watching(connector: Connector, page: Channel<News>) {
    let mut pause = FIRST_PAUSE;
    loop {
        let began = Instant::now();
        let Err(error) = forward(&connector, &page).await;
        let _ = page.send(News::Disconnected { error });
        // Only a service that fails again and again is given longer.
        pause = if began.elapsed() > LONGEST_PAUSE { FIRST_PAUSE } else { (pause * 2).min(LONGEST_PAUSE) };
        tokio::time::sleep(pause).await;
    }
}

async fn forward(connector: &Connector, page: &Channel<News>) -> Result<Infallible> {
    let mut events = connector.window_events().await?;
    let _ = page.send(News::Connected);
    loop {
        let _ = page.send(News::Event { event: events.next().await? });
    }
}
