//! A request that waits for its answer, and how long it has gone without progress.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use plugyard_state::lock;
use serde_json::Value;
use tokio::time::Instant;

use super::call::Call;
use crate::time_limit;

pub struct Pending {
    pub call: Call,
    /// Plugyard itself has sent the request, so no question of the plugin's can be about it.
    pub is_internal: bool,
    /// The id under which it was first sent. A task reports progress under that id until it ends.
    pub progress_token: OnceLock<i64>,
    /// The id of the task that the plugin has made of the request.
    pub task: OnceLock<Value>,
    last_progress: Mutex<Instant>,
    open_questions: AtomicUsize,
}

impl Pending {
    pub fn new(call: Call, is_internal: bool) -> Arc<Self> {
        let (progress_token, task, open_questions) = Default::default();
        let last_progress = Mutex::new(Instant::now());
        Arc::new(Self { call, is_internal, progress_token, task, last_progress, open_questions })
    }

    pub fn note_progress(&self) {
        *lock(&self.last_progress) = Instant::now();
    }

    /// The request cannot time out until the result is dropped.
    pub fn wait_for_client(&self) -> OpenQuestion<'_> {
        self.open_questions.fetch_add(1, Ordering::Relaxed);
        OpenQuestion(self)
    }

    /// Returns `limit` once the request has made no progress for that long.
    pub async fn timed_out(&self, limit: Option<Duration>) -> Duration {
        let Some(limit) = limit else { return std::future::pending().await };
        let is_asking = || self.open_questions.load(Ordering::Relaxed) > 0;
        time_limit::passed(limit, || if is_asking() { Instant::now() } else { *lock(&self.last_progress) })
            .await;
        limit
    }
}

pub struct OpenQuestion<'a>(&'a Pending);

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        self.0.open_questions.fetch_sub(1, Ordering::Relaxed);
        self.0.note_progress();
    }
}
