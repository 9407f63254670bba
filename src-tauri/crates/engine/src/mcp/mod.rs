//! MCP over byte streams. `rmcp` runs the sessions; tools and their results pass through it as raw JSON.

mod lines;
mod transport;

pub use lines::{Line, Lines};
use plugyard_api::VERSION;
use rmcp::model::Implementation;
use serde_json::{Value, json};
pub use transport::LineTransport;

pub const LIST_TOOLS: &str = "tools/list";
pub const CALL_TOOL: &str = "tools/call";

/// What a client's `tools/call` is called inside the gateway, since `rmcp` accepts the real name only typed.
pub const RAW_CALL_TOOL: &str = "plugyard/tools/call";

pub fn plugyard() -> Implementation {
    Implementation::new("plugyard", VERSION)
}

/// A failed call as the model should see it.
pub fn tool_error(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}], "isError": true})
}
