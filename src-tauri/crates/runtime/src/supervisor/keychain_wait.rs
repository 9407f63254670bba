//! Starts the `auto_start` plugins that failed for want of the keychain, once the keychain opens. At login the
//! service may well be up before it.

use std::time::Duration;

use plugyard_api::Event;
use tokio::time::{Instant, sleep};

use super::Supervisor;
use super::machine::needs_keychain;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

impl Supervisor {
    /// Runs for as long as the service does. It only looks at the keychain, and never makes it prompt.
    pub async fn start_when_keychain_opens(&self) {
        // An open keychain that refuses a secret may ask the user each time, so it is tried once until it has closed.
        let mut has_tried = false;
        loop {
            self.context.keychain_missed.notified().await;
            let began = Instant::now();
            while !self.waiting_for_keychain().is_empty() {
                if !self.context.secrets.is_keychain_open().await {
                    has_tried = false;
                    sleep((began.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
                    continue;
                }
                if !has_tried {
                    has_tried = true;
                    self.waiting_for_keychain().iter().for_each(|name| self.start_in_background(name));
                    self.context.events.announce(Event::SecretsChanged);
                }
                break;
            }
        }
    }

    fn waiting_for_keychain(&self) -> Vec<String> {
        let has_missed = |name: &String| self.snapshots(name).iter().any(|now| needs_keychain(&now.state));
        let plugins = self.context.store.plugins().into_iter().filter(|plugin| plugin.stays_up());
        plugins.map(|plugin| plugin.name().to_owned()).filter(has_missed).collect()
    }
}
