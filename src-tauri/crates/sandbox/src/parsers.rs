//! What the targets in `fuzz/` call. It is not an interface, and may change in any version.

pub use crate::egress::proxy::interpret as interpret_proxy_request;
#[cfg(target_os = "linux")]
pub use crate::linux::names::Names;
