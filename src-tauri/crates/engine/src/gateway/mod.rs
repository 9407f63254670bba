//! The MCP server that AI clients see. It lists from the store, so listing starts no process.

mod answer;
mod builtin;
mod calls;
mod client;
mod cost;
mod dispatch;
mod endpoint;
mod exchange;
mod names;
mod offer;
mod offering;
pub mod operator;
mod outbox;
mod provider;
mod resources;
mod results;
mod socket;
mod subscriptions;
mod tasks;

pub use builtin::NAME as RESERVED_NAME;
pub use cost::token_cost;
pub use endpoint::HttpEndpoint;
pub use offer::Offers;
pub use offering::offering;
pub use socket::serve;
