//! A plugin that is up, as its callers share it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::failure;
use crate::egress::Refusals;
use crate::link::Fault;
use crate::mcp;
use crate::session::{Call, CallError, RequestError, Session};
use crate::store::Installed;
use crate::sync::lock;

pub struct Running {
    pub session: Arc<Session>,
    /// `None` for a remote plugin.
    pub pid: Option<u32>,
    /// Asks for a health check.
    pub(super) suspicion: Notify,
    /// Says that it is retired, and that its last call has ended.
    pub(super) drained: Notify,
    /// The access token in its environment.
    pub(super) token: Option<plugyard_api::Secret>,
    refusals: Refusals,
    usage: Mutex<Usage>,
}

struct Usage {
    calls: usize,
    subscriptions: usize,
    last_used: Instant,
    has_answered: bool,
    is_retired: bool,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Call,
    Subscription,
}

impl Usage {
    fn count(&mut self, purpose: Purpose) -> &mut usize {
        match purpose {
            Purpose::Call => &mut self.calls,
            Purpose::Subscription => &mut self.subscriptions,
        }
    }

    fn idle_for(&self) -> Duration {
        if self.calls + self.subscriptions > 0 { Duration::ZERO } else { self.last_used.elapsed() }
    }
}

/// Keeps the plugin from being stopped as idle.
pub struct Lease {
    pub running: Arc<Running>,
    purpose: Purpose,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut usage = lock(&self.running.usage);
        *usage.count(self.purpose) -= 1;
        if usage.is_retired && usage.calls == 0 {
            self.running.drained.notify_one();
        }
        usage.last_used = Instant::now();
    }
}

impl Running {
    pub(super) fn new(
        session: Session,
        pid: Option<u32>,
        refusals: Refusals,
        token: Option<plugyard_api::Secret>,
    ) -> Arc<Self> {
        let usage = Usage {
            calls: 0,
            subscriptions: 0,
            last_used: Instant::now(),
            has_answered: false,
            is_retired: false,
        };
        Arc::new(Self {
            session: Arc::new(session),
            pid,
            suspicion: Notify::new(),
            drained: Notify::new(),
            token,
            refusals,
            usage: Mutex::new(usage),
        })
    }

    pub(super) fn is_open(&self) -> bool {
        self.session.is_open() && !lock(&self.usage).is_retired
    }

    /// `None` if it has just been found idle.
    pub(super) fn lease(self: Arc<Self>, purpose: Purpose) -> Option<Lease> {
        let mut usage = lock(&self.usage);
        if usage.is_retired {
            return None;
        }
        *usage.count(purpose) += 1;
        drop(usage);
        Some(Lease { running: self, purpose })
    }

    /// Has it started afresh once the calls in flight have ended. New ones wait for that.
    pub(super) fn renew(&self) {
        let mut usage = lock(&self.usage);
        usage.is_retired = true;
        if usage.calls == 0 {
            self.drained.notify_one();
        }
    }

    pub(super) fn note_use(&self) {
        lock(&self.usage).last_used = Instant::now();
    }

    pub(super) fn is_busy(&self) -> bool {
        lock(&self.usage).calls > 0
    }

    pub(super) fn has_answered(&self) -> bool {
        lock(&self.usage).has_answered
    }

    pub(super) fn time_until_idle(&self, limit: Duration) -> Duration {
        limit.saturating_sub(lock(&self.usage).idle_for())
    }

    pub(super) fn retire_if_idle(&self, limit: Duration) -> bool {
        let mut usage = lock(&self.usage);
        let is_idle = usage.idle_for() >= limit;
        usage.is_retired |= is_idle;
        is_idle
    }

    pub(super) async fn request(
        &self,
        plugin: &Installed,
        method: &str,
        params: Value,
        call: &Call,
    ) -> Result<Value, CallError> {
        let started = Instant::now();
        let answer = self.session.request(method, params, call, plugin.limits().timeout.duration()).await;
        match &answer {
            Ok(_) | Err(RequestError::Refused(_)) => lock(&self.usage).has_answered = true,
            Err(RequestError::Fault(Fault::Account(_) | Fault::Unauthorized(_) | Fault::SessionLost)) => {}
            Err(_) => self.suspicion.notify_one(),
        }
        let mut outcome = answer.map_err(|error| failure::of_call(plugin, error));
        if let Some(hosts) = self.refusals.since(started) {
            // It names no command: a model with a shell would run it.
            let note = format!(
                "Plugyard blocked `{}` from connecting to {hosts}. The user can allow that in Plugyard.",
                plugin.name()
            );
            match &mut outcome {
                Ok(result) if result["isError"] == true => mcp::append_text(result, &note),
                Ok(_) => {}
                Err(CallError::Refused(refusal)) => {
                    refusal.message = format!("{}\n{note}", refusal.message).into()
                }
                Err(CallError::Unavailable(error)) => error.message = format!("{} {note}", error.message),
            }
        }
        outcome
    }
}
