//! Time limits for plugins, which do not count the time during which the service itself was paused.
//!
//! A service that was stopped, frozen or swapped out finds its timers due, and the plugin's answer still unread.

use std::time::Duration;

use tokio::time::{Instant, sleep};

/// The longest sleep, and so how finely a pause is measured.
const STEP: Duration = Duration::from_millis(500);
/// A sleep that ends this late was a pause. The service then gets this long to read what came during the pause.
const PAUSE: Duration = Duration::from_millis(500);
/// Lets an answer be read that came during a pause too short to notice.
const LAST_LOOK: Duration = Duration::from_millis(10);

/// Returns once the service has run for `limit` since the instant that `since` gives, which may move on meanwhile.
pub async fn passed(limit: Duration, since: impl Fn() -> Instant) {
    let (mut start, mut paused) = (since(), Duration::ZERO);
    loop {
        let latest = since();
        if latest != start {
            (start, paused) = (latest, Duration::ZERO);
        }
        let left = limit.saturating_add(paused).saturating_sub(start.elapsed());
        if left.is_zero() {
            return sleep(LAST_LOOK).await;
        }
        let (step, began) = (left.min(STEP), Instant::now());
        sleep(step).await;
        if began.elapsed() > step + PAUSE {
            paused += began.elapsed();
            sleep(PAUSE).await;
        }
    }
}

/// `None` if `work` takes longer than `limit`.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let start = Instant::now();
    tokio::select! {
        biased;
        outcome = work => Some(outcome),
        () = passed(limit, || start) => None,
    }
}
