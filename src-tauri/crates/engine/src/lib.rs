//! The background service: the only writer of Plugyard's state, and the owner of every plugin process.

mod activity;
mod adopt;
mod audit;
mod blocked;
mod catalog;
mod clients;
mod clock;
mod confinement;
mod desktop;
mod doctor;
mod earlier_state;
mod egress;
mod engine;
mod environment;
mod gate;
mod gateway;
mod http;
mod integrity;
mod lifecycle;
mod link;
mod logs;
mod mask;
mod mcp;
mod missing_settings;
mod oauth;
mod overview;
mod packages;
#[doc(hidden)]
pub mod parsers;
mod paths;
mod pinning;
mod plain_secrets;
mod policy;
mod project;
pub mod publish;
mod random;
mod refusals;
mod reimport;
mod review;
mod saved_data;
mod secrets;
mod service;
mod session;
mod settings;
mod setup;
mod source;
mod store;
mod supervisor;
mod sync;
mod time_limit;
mod updates;
mod whole_file;

pub use desktop::{run_browser_helper, run_notification_helper};
pub use secrets::run_keychain_helper;
pub use service::{Outcome, run_service};

/// The hidden commands by which the service starts its helpers from its own binary.
pub mod helper_commands {
    pub const BROWSER: &str = "browser-helper";
    pub const NOTIFICATION: &str = "notification-helper";
    pub const KEYCHAIN: &str = "keychain-helper";
    pub const WATCHDOG: &str = "watchdog";
}
