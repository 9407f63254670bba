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
pub use types::*;
pub use typescript::typescript_bindings;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
