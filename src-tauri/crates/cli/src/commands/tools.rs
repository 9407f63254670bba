//! `call`.

use std::process::ExitCode;

use plugyard_api::methods::CallTool;
use plugyard_api::{Error, ErrorCode, Result, ToolCall};

use super::Context;
use crate::render;

pub async fn call(
    context: &Context,
    name: String,
    tool: String,
    arguments: Option<String>,
) -> Result<ExitCode> {
    let arguments = serde_json::from_str(arguments.as_deref().unwrap_or("{}")).map_err(|error| {
        let message = format!("The arguments are not a JSON object: {error}.");
        Error::new(ErrorCode::Usage, message, r#"Quote them for your shell, as in '{"path": "notes.txt"}'."#)
    })?;
    let result = context.call::<CallTool>(&ToolCall { name, tool, arguments }).await?;
    context.terminal.show(&result, render::tool_result)?;
    Ok(if result["isError"] == true { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
