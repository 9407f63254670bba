//! What the targets in `fuzz/` call. It is not an interface, and may change in any version.

pub use crate::template::{expand, variables};
