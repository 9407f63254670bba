//! `tools` and `call`.

use std::process::ExitCode;

use plugyard_api::methods::{CallTool, GetOffering, SetAlias, SetTool};
use plugyard_api::{AliasTool, Result, SwitchTool, ToolCall};

use super::{Context, exit_code};
use crate::arguments::ToolsArguments;
use crate::render;
use crate::terminal::usage;

pub async fn list(context: &Context, arguments: ToolsArguments) -> Result<ExitCode> {
    let ToolsArguments { name, enable, disable, alias } = arguments;
    for (tools, on) in [(enable, true), (disable, false)] {
        for tool in tools {
            context.call::<SetTool>(&SwitchTool { name: name.clone(), tool, on }).await?;
        }
    }
    for (tool, alias) in alias {
        context.call::<SetAlias>(&AliasTool { name: name.clone(), tool, alias: Some(alias) }).await?;
    }
    let offering = context.call_on::<GetOffering>(&name).await?;
    let definitions: Vec<_> = offering.tools.iter().map(|tool| &tool.definition).collect();
    context.terminal.show(&definitions, |_| render::tools(&offering))
}

pub async fn call(
    context: &Context,
    name: String,
    tool: String,
    arguments: Option<String>,
) -> Result<ExitCode> {
    let arguments = serde_json::from_str(arguments.as_deref().unwrap_or("{}")).map_err(|error| {
        let message = format!("The arguments are not a JSON object: {error}.");
        usage(message, r#"Quote them for your shell, as in '{"path": "notes.txt"}'."#)
    })?;
    let result = context.call::<CallTool>(&ToolCall { name, tool, arguments }).await?;
    context.terminal.show(&result, render::tool_result)?;
    Ok(exit_code(result["isError"] == true))
}
