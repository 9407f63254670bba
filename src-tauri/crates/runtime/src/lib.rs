//! Runs installed plugins: their sandboxes, processes, MCP sessions, connections and approved tools.

pub mod blocked;
pub mod confinement;
pub mod egress;
mod link;
pub mod pinning;
mod refusals;
pub mod session;
pub mod supervisor;
mod time_limit;
