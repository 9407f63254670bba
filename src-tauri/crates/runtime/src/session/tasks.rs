//! A tool call that a plugin runs as a task, as revision 2025-11-25 has them.
//!
//! To the supervisor it is one long call, from the task's creation to its result. So the plugin is not stopped or
//! restarted under a task, and the result names what was refused meanwhile.

use std::sync::{Arc, Weak};
use std::time::Duration;

use plugyard_state::mcp::{Era, meta, method};
use serde_json::{Value, json};

use super::flight::Flight;
use super::{Aside, Call, ERRAND_LIMIT, RequestError, Session};

/// A task at the plugin that runs it.
#[derive(Clone)]
pub struct PluginTask {
    pub id: Value,
    session: Weak<Session>,
}

impl PluginTask {
    /// `method` is `tasks/get` or `tasks/cancel`.
    pub async fn request(&self, method: &str) -> Result<Value, RequestError> {
        let session = self.session.upgrade().ok_or(RequestError::Closed)?;
        session.errand(method, json!({"taskId": self.id}), Some(ERRAND_LIMIT)).await
    }
}

/// Cancels the task if its caller gives the call up.
struct Awaited(Option<PluginTask>);

impl Drop for Awaited {
    fn drop(&mut self) {
        if let Some(task) = self.0.take() {
            tokio::spawn(async move { task.request(method::CANCEL_TASK).await.is_ok() });
        }
    }
}

impl Session {
    /// Returns the task's result. `limit` applies only until the task exists.
    pub(super) async fn call_as_task(
        self: &Arc<Self>,
        mut params: Value,
        call: &Call,
        limit: Option<Duration>,
    ) -> Result<Value, RequestError> {
        let flight = Flight::new(call.clone(), false);
        if self.era() != Era::Legacy || !self.capabilities["tasks"]["requests"]["tools"]["call"].is_object() {
            params.as_object_mut().map(|fields| fields.shift_remove("task"));
            return self.fly(method::CALL_TOOL, params, flight, limit).await;
        }
        let created = self.fly(method::CALL_TOOL, params, flight.clone(), limit).await?;
        let id = created["task"]["taskId"].clone();
        if !id.is_string() {
            return Ok(created);
        }
        let _ = flight.task.set(id.clone());
        let task = PluginTask { id: id.clone(), session: Arc::downgrade(self) };
        let mut awaited = Awaited(None);
        if call.wants_task {
            let _ = call.asides.send(Box::new(Aside::Task { task, created })).await;
        } else {
            awaited.0 = Some(task);
        }
        let outcome = self.fly(method::TASK_RESULT, json!({"taskId": id}), flight, None).await;
        awaited.0 = None;
        outcome.map(|mut result| {
            let fields = result.get_mut("_meta").and_then(Value::as_object_mut);
            fields.map(|fields| fields.shift_remove(meta::RELATED_TASK));
            result
        })
    }
}
