//! A plugin's state in words, with the reason and the next step.

use plugyard_api::{ErrorCode, PluginState};
use plugyard_state::store::Installed;

use super::Supervisor;
use super::machine::State;

pub struct Status {
    pub state: PluginState,
    pub reason: String,
    pub next_step: String,
    pub pids: Vec<u32>,
}

impl Supervisor {
    pub fn status(&self, plugin: &Installed) -> Status {
        let phases = self.phases(plugin.name());
        let pids: Vec<_> = phases.iter().filter_map(|phase| phase.running.as_ref()?.pid).collect();
        // Of a `per-client` plugin's processes, the one that is furthest along.
        let state = phases.into_iter().map(|phase| phase.state).max_by_key(|state| match state {
            State::Stopped => 0,
            State::Failed(_) => 1,
            State::Restarting(_) => 2,
            State::Starting => 3,
            State::Running => 4,
        });
        let fine = |state, reason: &str, next_step: &str| (state, reason.to_owned(), next_step.to_owned());
        let (state, reason, next_step) = match (self.check_startable(plugin), state.unwrap_or_default()) {
            (Err(error), _) | (_, State::Failed(error)) => {
                let state = match error.code {
                    ErrorCode::Disabled => PluginState::Disabled,
                    ErrorCode::NeedsSetup => PluginState::NeedsSetup,
                    ErrorCode::NeedsSignIn => PluginState::NeedsSignIn,
                    _ if error.is_lock() => PluginState::Locked,
                    _ => PluginState::Failed,
                };
                (state, error.message, error.hint)
            }
            (_, State::Restarting(error)) => {
                (PluginState::Restarting, error.message, "Wait while it is started again.".to_owned())
            }
            (_, State::Starting) => fine(PluginState::Starting, "It is starting.", "Wait a moment."),
            (_, State::Running) => {
                fine(PluginState::Running, "It is running.", "Use its tools from an AI client.")
            }
            (_, State::Stopped) => {
                fine(PluginState::Ready, "It starts at the first call.", "Use its tools from an AI client.")
            }
        };
        Status { state, reason, next_step, pids }
    }
}
