//! How front ends talk to the background service: the method table, events, errors and the client.

mod client;
mod error;
mod home;
pub mod methods;
pub mod socket;
mod startup;
mod types;
mod typescript;
pub mod wire;

pub use client::{Client, Connector, Events};
pub use error::{Error, ErrorCode, Result};
pub use home::{Home, create_private_folder};
pub use methods::typescript_bindings;
pub use plugyard_messages::{Argument, Language, Message, ToArgument, message, quoted, to_json_in_english};
pub use types::*;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An enum's variant as JSON spells it.
pub fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}
