//! Calls from the window and the command line. They get results as the plugin gave them, and errors in full.

use std::sync::Arc;

use plugyard_api::wire::Caller;
use plugyard_api::{Error, ErrorCode, PromptQuery, ResourceQuery, Result, Scope, ToolCall};
use plugyard_manifest::did_you_mean;
use serde_json::{Value, json};

use super::calls;
use super::offer::{Item, Standing};
use super::provider::Context;
use crate::engine::Engine;
use crate::mcp::{self, Kind, method};
use crate::session::{Call, CallError};
use crate::supervisor;

fn context(engine: &Arc<Engine>, name: &str) -> Result<Context> {
    supervisor::check_startable(engine, &*engine.store.plugin(name)?)?;
    let offer = engine.offers.get(&engine.store, &Scope::Plugin(name.to_owned()))?;
    Ok(Context { engine: engine.clone(), offer, links: Arc::default() })
}

pub async fn call_tool(
    engine: &Arc<Engine>,
    caller: &Arc<Caller>,
    ToolCall { name, tool, arguments }: ToolCall,
) -> Result<Value> {
    let plugin = engine.store.plugin(&name)?;
    // It may have gained the tool since it last ran.
    if context(engine, &name)?.offer.tool(&tool).is_none()
        && (plugin.limits().follow || plugin.listing.revision.is_none())
    {
        supervisor::start_for_caller(engine, &name, caller).await?;
    }
    let context = context(engine, &name)?;
    let found = match context.offer.tool(&tool) {
        Some((_, Standing::Hidden)) => {
            let hint = format!("Switch it on in Plugyard, or with `plugyard tools {name} --enable {tool}`.");
            return Err(Error::new(
                ErrorCode::Disabled,
                format!("The tool `{tool}` of `{name}` is switched off."),
                hint,
            ));
        }
        Some((found, _)) => found,
        None => return Err(not_found(engine, &name, Kind::Tool, &tool)),
    };
    let params = json!({"name": tool, "arguments": arguments});
    finish(&name, calls::call_found_tool(&context, found, params, Call::by_caller(caller)).await)
}

pub async fn get_prompt(
    engine: &Arc<Engine>,
    caller: &Arc<Caller>,
    PromptQuery { name, prompt, arguments }: PromptQuery,
) -> Result<Value> {
    let context = context(engine, &name)?;
    let found =
        context.offer.prompt(&prompt).ok_or_else(|| not_found(engine, &name, Kind::Prompt, &prompt))?;
    let params = json!({"name": prompt, "arguments": arguments});
    finish(
        &name,
        calls::recorded(&context, found, method::GET_PROMPT, params, &Call::by_caller(caller)).await,
    )
}

pub async fn read_resource(
    engine: &Arc<Engine>,
    caller: &Arc<Caller>,
    ResourceQuery { name, uri }: ResourceQuery,
) -> Result<Value> {
    let (context, plugin) = (context(engine, &name)?, engine.store.plugin(&name)?);
    if !plugin.listing.has_resources {
        return Err(not_found(engine, &name, Kind::Resource, &uri));
    }
    let params = json!({"uri": uri});
    let resource = Item { provider: plugin, own: uri.clone(), offered: uri };
    finish(
        &name,
        calls::recorded(&context, &resource, method::READ_RESOURCE, params, &Call::by_caller(caller)).await,
    )
}

pub fn not_found(engine: &Engine, name: &str, kind: Kind, wanted: &str) -> Error {
    let listing = engine.store.find_plugin(name).map(|plugin| plugin.listing.clone()).unwrap_or_default();
    let aliases =
        engine.store.find_plugin(name).map(|plugin| plugin.tuning.aliases.clone()).unwrap_or_default();
    if let Some((tool, _)) = aliases.iter().find(|(_, alias)| kind == Kind::Tool && *alias == wanted) {
        return Error::new(
            ErrorCode::ToolNotFound,
            format!("`{wanted}` is an alias."),
            format!("Name the tool itself: `{tool}`."),
        );
    }
    let dropped =
        listing.dropped.iter().find(|dropped| dropped.kind == kind.word() && dropped.name == wanted);
    let hint = match (
        dropped,
        did_you_mean(wanted.strip_prefix(&format!("{name}__")).unwrap_or(wanted), listing.names(kind)),
    ) {
        (Some(dropped), _) => format!("It is left out: {}.", dropped.reason),
        (None, Some(similar)) => similar.to_string(),
        (None, None) if kind == Kind::Tool => format!("See its tools with `plugyard tools {name}`."),
        (None, None) => format!("See what it has with `plugyard ls /{name}/{}`.", kind.capability()),
    };
    let code = if kind == Kind::Tool { ErrorCode::ToolNotFound } else { ErrorCode::NotFound };
    Error::new(code, format!("`{name}` has no {} `{wanted}`.", kind.word()), hint)
}

fn finish(name: &str, outcome: Result<Value, CallError>) -> Result<Value> {
    match outcome {
        Ok(result) if mcp::needs_input(&result) => Err(Error::new(
            ErrorCode::CallFailed,
            format!("`{name}` needs an answer to go on, which only an AI client can give."),
            "Call it from an AI client.",
        )),
        Ok(result) => Ok(result),
        Err(CallError::Unavailable(error)) => Err(error),
        Err(CallError::Refused(refusal)) => {
            let hint = "Check what you gave it against its definition.";
            Err(Error::new(ErrorCode::CallFailed, format!("`{name}` refused the call."), hint)
                .with_output(&refusal.message))
        }
    }
}
