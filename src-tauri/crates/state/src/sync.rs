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

/// For a task that carries no call. Its every step runs as [`step_aside`] does, so nothing in it can hold one up.
pub fn spawn_aside<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    let mut work = Box::pin(work);
    tokio::spawn(std::future::poll_fn(move |context| step_aside(|| work.as_mut().poll(context))))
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
