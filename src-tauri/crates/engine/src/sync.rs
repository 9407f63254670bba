//! Locks and slow work, in a service that serves its calls on one thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

use plugyard_api::{Error, Result};
use tokio::runtime::{Handle, RuntimeFlavor};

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

/// Runs every step of `work` as [`step_aside`] does, so that nothing slow in it holds up a call.
pub async fn aside<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| step_aside(|| work.as_mut().poll(context))).await
}
