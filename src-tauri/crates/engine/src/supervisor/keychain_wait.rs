//! Starts the `auto_start` plugins that failed for want of the keychain, once that opens. At login the service
//! may well be up first.

use std::sync::Arc;
use std::time::Duration;

use plugyard_api::{ErrorCode, Event};
use tokio::time::{Instant, sleep};

use super::machine::State;
use super::origin::Origin;
use crate::engine::Engine;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Runs for as long as the service does. It only looks at the keychain, and never makes it prompt.
pub async fn start_when_keychain_opens(engine: Arc<Engine>) {
    // An open keychain that refuses a secret may ask the user each time, so it is tried once until it has closed.
    let mut has_tried = false;
    loop {
        engine.supervisor.keychain_missed.notified().await;
        let began = Instant::now();
        while !waiting(&engine).is_empty() {
            if !engine.secrets.is_keychain_open().await {
                has_tried = false;
                sleep((began.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
                continue;
            }
            if !has_tried {
                has_tried = true;
                for name in waiting(&engine) {
                    drop(engine.supervisor.keeper(&name, Origin::default()).start());
                }
                engine.announce(Event::SecretsChanged);
            }
            break;
        }
    }
}

pub(super) fn needs_keychain(state: &State) -> bool {
    matches!(state, State::Failed(error) if matches!(error.code, ErrorCode::KeychainLocked | ErrorCode::NoKeychain))
}

fn waiting(engine: &Engine) -> Vec<String> {
    let plugins = engine.store.plugins().into_iter().filter(|plugin| plugin.stays_up());
    let names = plugins.map(|plugin| plugin.name().to_owned());
    names
        .filter(|name| engine.supervisor.phases(name).iter().any(|phase| needs_keychain(&phase.state)))
        .collect()
}
