//! What the service stores and what every part of it shares: the database, secrets, logs, policy and events.

pub mod activity;
pub mod audit;
pub mod clock;
pub mod desktop;
pub mod environment;
pub mod events;
pub mod helpers;
pub mod known_clients;
pub mod logs;
pub mod mask;
pub mod mcp;
pub mod missing_settings;
pub mod paths;
pub mod plan_source;
pub mod policy;
pub mod random;
pub mod request;
pub mod secrets;
mod state;
pub mod store;
pub mod sync;
pub mod whole_file;

pub use state::State;
