//! One request on its way, and how long it has gone without progress.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use plugyard_state::sync::lock;
use serde_json::Value;
use tokio::time::Instant;

use super::call::Call;
use crate::time_limit;

pub struct Flight {
    pub call: Call,
    /// Plugyard's own, which cannot be what a plugin's question is about.
    pub is_errand: bool,
    /// The id of its first request. A task reports progress under that id until it ends.
    pub progress_token: OnceLock<i64>,
    /// The id of the task that the plugin has made of it.
    pub task: OnceLock<Value>,
    last_sign: Mutex<Instant>,
    /// Each question that waits for its client holds a copy.
    questions: Arc<()>,
}

impl Flight {
    pub fn new(call: Call, is_errand: bool) -> Arc<Self> {
        let (progress_token, task, questions) = Default::default();
        Arc::new(Self {
            call,
            is_errand,
            progress_token,
            task,
            last_sign: Mutex::new(Instant::now()),
            questions,
        })
    }

    /// When it last made progress. Waiting for the client's answer counts as that.
    fn last_sign(&self) -> Instant {
        if Arc::strong_count(&self.questions) > 1 { Instant::now() } else { *lock(&self.last_sign) }
    }

    pub fn note_sign(&self) {
        *lock(&self.last_sign) = Instant::now();
    }

    /// It cannot fall silent for as long as the result is kept.
    pub fn wait_for_client(&self) -> Arc<()> {
        self.questions.clone()
    }

    /// Returns `limit` once it has made no progress for that long.
    pub async fn silence(&self, limit: Option<Duration>) -> Duration {
        let Some(limit) = limit else { return std::future::pending().await };
        time_limit::passed(limit, || self.last_sign()).await;
        limit
    }
}
