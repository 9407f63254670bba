use std::sync::{Mutex, MutexGuard, PoisonError};

use plugyard_api::{Error, Result};

/// Ignores poisoning: one request's panic must not take the whole service with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs slow file or CPU work off the threads that serve calls.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}
