//! The MCP server that AI clients see. It lists from the store, so listing starts no process.

mod builtin;
mod calls;
mod client;
mod dispatch;
mod endpoint;
mod exchange;
mod names;
mod offer;
pub mod operator;
mod outbox;
mod provider;
mod resources;
mod results;
mod socket;
mod subscriptions;

pub use builtin::NAME as RESERVED_NAME;
pub use endpoint::HttpEndpoint;
pub use offer::{Offers, offering, token_cost};
pub use socket::serve;
