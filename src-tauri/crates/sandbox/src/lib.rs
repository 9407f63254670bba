//! Operating-system mechanism, with no knowledge of plugins: process trees that end with their owner.

mod detach;
mod tree;
mod watchdog;

pub use detach::spawn_detached;
pub use tree::{ProcessTree, Spawner};
pub use watchdog::run_watchdog;
