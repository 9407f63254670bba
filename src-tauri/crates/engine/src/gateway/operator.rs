//! Calls from the window and the command line. They get results as the plugin gave them, and errors in full.

use std::sync::Arc;

use plugyard_api::wire::Caller;
use plugyard_api::{Error, ErrorCode, PromptQuery, ResourceQuery, Result, Scope, ToolCall};
use plugyard_manifest::did_you_mean;
use plugyard_runtime::session::{Call, CallError};
use plugyard_state::mcp::{self, Kind, method};
use plugyard_state::store::Store;
use serde_json::{Value, json};

use super::offer::{Item, Standing};
use super::provider::Context;
use super::{Gateway, calls};

fn context(gateway: &Arc<Gateway>, name: &str) -> Result<Context> {
    gateway.supervisor.check_startable(&*gateway.store.plugin(name)?)?;
    let offer = gateway.offers.get(&gateway.store, &Scope::Plugin(name.to_owned()))?;
    Ok(Context { gateway: gateway.clone(), offer, links: Arc::default() })
}

pub async fn call_tool(
    gateway: &Arc<Gateway>,
    caller: &Arc<Caller>,
    ToolCall { name, tool, arguments }: ToolCall,
) -> Result<Value> {
    let plugin = gateway.store.plugin(&name)?;
    // It may have gained the tool since it last ran.
    if context(gateway, &name)?.offer.tool(&tool).is_none()
        && (plugin.limits().follow || plugin.listing.revision.is_none())
    {
        gateway.supervisor.start_for_caller(&name, caller).await?;
    }
    let context = context(gateway, &name)?;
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
        None => return Err(not_found(&gateway.store, &name, Kind::Tool, &tool)),
    };
    let params = json!({"name": tool, "arguments": arguments});
    finish(&name, calls::call_found_tool(&context, found, params, Call::by_caller(caller)).await)
}

pub async fn get_prompt(
    gateway: &Arc<Gateway>,
    caller: &Arc<Caller>,
    PromptQuery { name, prompt, arguments }: PromptQuery,
) -> Result<Value> {
    let context = context(gateway, &name)?;
    let found = context
        .offer
        .prompt(&prompt)
        .ok_or_else(|| not_found(&gateway.store, &name, Kind::Prompt, &prompt))?;
    let params = json!({"name": prompt, "arguments": arguments});
    finish(
        &name,
        calls::recorded(&context, found, method::GET_PROMPT, params, &Call::by_caller(caller)).await,
    )
}

pub async fn read_resource(
    gateway: &Arc<Gateway>,
    caller: &Arc<Caller>,
    ResourceQuery { name, uri }: ResourceQuery,
) -> Result<Value> {
    let (context, plugin) = (context(gateway, &name)?, gateway.store.plugin(&name)?);
    if !plugin.listing.has_resources {
        return Err(not_found(&gateway.store, &name, Kind::Resource, &uri));
    }
    let params = json!({"uri": uri});
    let resource = Item { provider: plugin, own: uri.clone(), offered: uri };
    finish(
        &name,
        calls::recorded(&context, &resource, method::READ_RESOURCE, params, &Call::by_caller(caller)).await,
    )
}

pub fn not_found(store: &Store, name: &str, kind: Kind, wanted: &str) -> Error {
    let listing = store.find_plugin(name).map(|plugin| plugin.listing.clone()).unwrap_or_default();
    let aliases = store.find_plugin(name).map(|plugin| plugin.tuning.aliases.clone()).unwrap_or_default();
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
