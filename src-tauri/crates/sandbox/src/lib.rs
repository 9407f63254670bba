//! Operating-system mechanism, with no knowledge of plugins: confinement, the one way out of it to the
//! network, and process trees that end with their owner.

mod confine;
mod detach;
mod egress;
mod guard;
#[cfg(target_os = "linux")]
mod layout;
#[cfg(target_os = "linux")]
mod linux;
#[doc(hidden)]
pub mod parsers;
mod policy;
mod protected;
mod seatbelt;
mod self_check;
mod strays;
mod tree;
mod watchdog;

pub use confine::{Confined, Mechanism, Sandbox};
pub use detach::spawn_detached;
pub use egress::{Attempt, Attempts, Destination};
pub use guard::Guard;
#[cfg(target_os = "linux")]
pub use linux::{heap_trimmer, keep_heap_small, run_entry};
pub use policy::{Access, Grant, Policy, Program};
pub use protected::{holds_credentials, is_protected, is_protected_in};
pub use self_check::{Measured, run_probe};
pub use tree::{ProcessTree, Spawner};
pub use watchdog::run_watchdog;

/// The first argument with which the owner's binary must call [`run_probe`].
pub const PROBE_COMMAND: &str = "sandbox-probe";
/// The first argument with which the owner's binary must call `run_entry`, on Linux.
pub const ENTRY_COMMAND: &str = "sandbox-entry";
