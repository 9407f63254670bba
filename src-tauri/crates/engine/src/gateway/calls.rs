//! Takes a request to its provider under that provider's names, and records it.

use std::sync::Arc;
use std::time::Instant;

use futures_util::future::BoxFuture;
use plugyard_api::{ActivityKind, CallOutcome, Message, message};
use plugyard_runtime::pinning;
use plugyard_runtime::session::{Call, CallError};
use plugyard_state::activity::{CallDetails, Entry};
use plugyard_state::mcp::{self, Era, GATEWAY_NAME, Kind, RpcError, TaskSupport, method};
use serde_json::{Value, json};

use super::offer::{Offer, Visibility};
use super::provider::{Item, Provider};
use super::resources::{self, Links};
use super::{Gateway, builtin, results};

const MAX_RECORDED_ARGUMENT_BYTES: usize = 16 * 1024;

/// What one request is served from.
#[derive(Clone)]
pub struct Context {
    pub gateway: Arc<Gateway>,
    pub offer: Arc<Offer>,
    pub links: Arc<Links>,
}

impl Context {
    pub fn resource(&self, uri: &str) -> Result<Item, RpcError> {
        resources::find(&self.offer.providers, &self.links, uri)
    }
}

/// A plugin that cannot answer gives a tool error, which the model sees, or else an error for the client.
pub async fn route(
    context: &Context,
    method: &'static str,
    params: Value,
    call: Call,
) -> Result<Value, RpcError> {
    let outcome = match method {
        method::CALL_TOOL => call_tool(context, params, call).await,
        method::GET_PROMPT => get_prompt(context, params, &call).await,
        method::READ_RESOURCE => read_resource(context, params, &call).await,
        _ => complete(context, params, &call).await,
    };
    outcome.or_else(|error| match error {
        CallError::Unavailable(error) if method == method::CALL_TOOL => {
            Ok(mcp::tool_error(&results::explain(&error)))
        }
        error => Err(for_client(error)),
    })
}

pub fn for_client(error: CallError) -> RpcError {
    match error {
        CallError::Refused(refusal) => refusal,
        CallError::Unavailable(error) => RpcError::internal_error(results::explain(&error), None),
    }
}

async fn call_tool(context: &Context, params: Value, call: Call) -> Result<Value, CallError> {
    let name = params["name"].as_str().unwrap_or_default().to_owned();
    let (tool, visibility) = match context.offer.tool(&name) {
        Some((tool, visibility @ (Visibility::Current | Visibility::Deprecated))) => (tool, *visibility),
        Some((tool, Visibility::Waiting)) => return Err(waiting(tool)),
        hidden => {
            let plugin = hidden.map(|(tool, _)| tool.provider.name());
            let refusal = Entry::new(ActivityKind::Refusal, plugin, message!(gateway_refused_call(name)));
            context.gateway.activity.record(refusal.by(&call.traits.name));
            return Err(RpcError::invalid_params(format!("Unknown tool: {name}"), None).into());
        }
    };
    let mut result = call_found_tool(context, tool, params, call).await?;
    if !mcp::needs_input(&result) {
        context.links.note(tool.provider.name(), &result);
        if let Some(limit) = tool.provider.max_output_tokens() {
            results::truncate(&mut result, limit);
        }
        if visibility == Visibility::Deprecated {
            let warning = format!("Warning: the name `{name}` is deprecated. Use `{}`.", tool.offered);
            mcp::append_text(&mut result, &warning);
        }
    }
    Ok(result)
}

fn waiting(tool: &Item) -> CallError {
    pinning::withheld(tool.provider.name(), tool.provider.listing(), Kind::Tool, &tool.own).into()
}

/// Boxed, since one of the built-in tools calls another tool in turn.
fn call_built_in<'a>(
    context: &'a Context,
    mut params: Value,
    call: &'a Call,
) -> BoxFuture<'a, Result<Value, CallError>> {
    Box::pin(async move {
        let (offer, arguments) = (&context.offer, params["arguments"].take());
        let [name, query] = ["name", "query"].map(|key| arguments[key].as_str().unwrap_or_default());
        let tool = offer
            .tool(name)
            .filter(|(tool, visibility)| *visibility != Visibility::Hidden && !tool.is_built_in());
        let text = match (params["name"].as_str().unwrap_or_default(), tool) {
            (builtin::STATUS, _) => builtin::status(&context.gateway, &offer.plugins),
            (builtin::SEARCH, _) => {
                builtin::search(offer.items(Kind::Tool), &offer.plugins, &call.traits, query)
            }
            (builtin::DESCRIBE, Some((tool, Visibility::Waiting))) => return Err(waiting(tool)),
            (builtin::DESCRIBE, Some((tool, _))) => tool.definition(Kind::Tool, Era::Modern).to_string(),
            (builtin::CALL, Some(_)) => {
                params["name"] = name.into();
                params["arguments"] = arguments.get("arguments").cloned().unwrap_or_else(|| json!({}));
                return call_tool(context, params, call.clone()).await;
            }
            _ => {
                let search = format!("{GATEWAY_NAME}__{}", builtin::SEARCH);
                return Ok(mcp::tool_error(&format!("There is no tool `{name}`. Find one with `{search}`.")));
            }
        };
        Ok(json!({"content": [mcp::text(&text)]}))
    })
}

pub async fn call_found_tool(
    context: &Context,
    tool: &Item,
    mut params: Value,
    mut call: Call,
) -> Result<Value, CallError> {
    params["name"] = tool.own.clone().into();
    if let Some(definition) = tool.own_definition(Kind::Tool) {
        call.headers = definition.headers(&params["arguments"]);
        match (definition.task_support, params["task"].is_object()) {
            (TaskSupport::Required, false) => params["task"] = json!({}),
            (TaskSupport::Forbidden, true) => {
                params.as_object_mut().map(|fields| fields.shift_remove("task"));
            }
            _ => {}
        }
    }
    recorded(context, tool, method::CALL_TOOL, params, &call).await
}

fn find_prompt<'a>(context: &'a Context, name: &Value) -> Result<&'a Item, RpcError> {
    let name = name.as_str().unwrap_or_default();
    let unknown = || RpcError::invalid_params(format!("Unknown prompt: {name}"), None);
    context.offer.prompt(name).ok_or_else(unknown)
}

async fn get_prompt(context: &Context, mut params: Value, call: &Call) -> Result<Value, CallError> {
    let prompt = find_prompt(context, &params["name"])?;
    params["name"] = prompt.own.clone().into();
    recorded(context, prompt, method::GET_PROMPT, params, call).await
}

async fn read_resource(context: &Context, mut params: Value, call: &Call) -> Result<Value, CallError> {
    let resource = context.resource(params["uri"].as_str().unwrap_or_default())?;
    params["uri"] = resource.own.clone().into();
    let mut result = recorded(context, &resource, method::READ_RESOURCE, params, call).await?;
    let contents = result.get_mut("contents").and_then(Value::as_array_mut).into_iter().flatten();
    contents.for_each(|content| resources::restore_uri(&resource, content));
    Ok(result)
}

/// Completions are not recorded, since a client asks at each keystroke.
async fn complete(context: &Context, mut params: Value, call: &Call) -> Result<Value, CallError> {
    let (key, item) = match params["ref"]["uri"].as_str() {
        None => ("name", find_prompt(context, &params["ref"]["name"])?.clone()),
        Some(uri) => {
            let listed =
                context.offer.items(Kind::Template).iter().find(|template| template.offered == uri).cloned();
            ("uri", listed.map_or_else(|| context.resource(uri), Ok)?)
        }
    };
    let nothing = json!({"completion": {"values": []}});
    if !item.provider.listing().has_completions {
        return Ok(nothing);
    }
    params["ref"][key] = item.own.into();
    match context.gateway.supervisor.request(item.provider.name(), method::COMPLETE, params, call).await {
        Err(CallError::Refused(refusal)) if refusal.code == mcp::RpcCode::METHOD_NOT_FOUND => Ok(nothing),
        outcome => outcome,
    }
}

/// Makes the request, and adds it to the activity log. `params` use the provider's own names.
pub async fn recorded(
    context: &Context,
    item: &Item,
    method: &'static str,
    params: Value,
    call: &Call,
) -> Result<Value, CallError> {
    let mut record = Record::begin(&context.gateway, item, method, &params, call);
    let outcome = match &item.provider {
        Provider::Plugin(plugin) => {
            Box::pin(context.gateway.supervisor.request(plugin.name(), method, params, call)).await
        }
        Provider::BuiltIn(_) => call_built_in(context, params, call).await,
    };
    (record.outcome, record.bytes) = match &outcome {
        Ok(result) if result["isError"] == true => (CallOutcome::Error, mcp::message::size(result)),
        Ok(result) => (CallOutcome::Ok, mcp::message::size(result)),
        Err(CallError::Refused(_)) => (CallOutcome::Error, 0),
        Err(CallError::Unavailable(_)) => (CallOutcome::Unavailable, 0),
    };
    outcome
}

/// An activity entry that is written when it is dropped, so that a cancelled call is recorded too.
struct Record<'a> {
    gateway: &'a Gateway,
    item: &'a Item,
    client: &'a str,
    method: &'static str,
    arguments: Option<Value>,
    started: Instant,
    outcome: CallOutcome,
    bytes: usize,
}

impl<'a> Record<'a> {
    fn begin(
        gateway: &'a Gateway,
        item: &'a Item,
        method: &'static str,
        params: &Value,
        call: &'a Call,
    ) -> Self {
        let arguments = params.get("arguments").filter(|_| gateway.activity.retention().record_arguments);
        let arguments = arguments.map(|given| match mcp::message::size(given) {
            ..=MAX_RECORDED_ARGUMENT_BYTES => given.clone(),
            size => format!("({size} bytes, too large to record)").into(),
        });
        let (client, started) = (&*call.traits.name, Instant::now());
        Self { gateway, item, client, method, arguments, started, outcome: CallOutcome::Cancelled, bytes: 0 }
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let (plugin, own) = (self.item.provider.name(), &self.item.own);
        // Without the plugin's mask, nothing says which of the values are its secrets.
        let arguments = self.arguments.take().and_then(|mut arguments| {
            self.gateway.supervisor.mask(plugin)?.apply_to_json(&mut arguments);
            Some(arguments)
        });
        // The values in a URI that was made from a template are arguments too.
        let is_listed =
            self.method != method::READ_RESOURCE || self.item.own_definition(Kind::Resource).is_some();
        let scheme = || format!("{}:…", own.split_once(':').map_or("", |(scheme, _)| scheme));
        let subject = Message::Verbatim(if is_listed { own.clone() } else { scheme() });
        let (method, outcome, bytes) = (self.method, self.outcome, self.bytes);
        let call = Some(CallDetails { method, outcome, duration: self.started.elapsed(), bytes, arguments });
        let entry = Entry::new(ActivityKind::Call, Some(plugin), subject).by(self.client);
        self.gateway.activity.record(Entry { call, ..entry });
    }
}
