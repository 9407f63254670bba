//! Locks and slow work, in a service that serves its calls on one thread.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plugyard_api::{Error, Result};
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::task::JoinHandle;

/// Ignores poisoning: one request's panic must not take the whole service with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs slow file or CPU work off the thread that serves calls.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}

/// Like [`blocking`], for work that borrows. Other tasks move to another thread meanwhile.
pub fn step_aside<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// Spawns a task on the thread that serves calls. Its every step must be quick, as those that carry a call are.
#[expect(clippy::disallowed_methods)]
pub fn spawn_beside_calls<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> JoinHandle<T> {
    tokio::spawn(work)
}

/// Spawns a task whose every step runs as in [`step_aside`], so that it cannot hold up a call.
pub fn spawn_aside<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    let mut work = Box::pin(work);
    spawn_beside_calls(std::future::poll_fn(move |context| step_aside(|| work.as_mut().poll(context))))
}

/// Changes to one plugin take turns, and hold up no other plugin.
#[derive(Clone, Default)]
pub struct PluginLocks(Arc<Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>>);

impl PluginLocks {
    pub async fn plugin(&self, name: &str) -> tokio::sync::OwnedMutexGuard<()> {
        let turn = lock(&self.0).entry(name.to_owned()).or_default().clone();
        turn.lock_owned().await
    }
}
