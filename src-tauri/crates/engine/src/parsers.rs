//! What the targets in `fuzz/` call. It is not an interface, and may change in any version.

pub use crate::mask::Mask;
pub use crate::mcp::headers::{decode as decode_header, encode as encode_header, parameters};
pub use crate::mcp::message::{Message, parse as parse_message, salvage, to_line};
pub use crate::mcp::{Line, Lines, check_tool};
pub use crate::packages::{NpmLock, PythonLock};
pub use crate::source::InstallLink;
pub use crate::source::archive::read as read_archive;
