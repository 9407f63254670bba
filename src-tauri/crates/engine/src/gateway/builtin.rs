//! The service's own tools, which a profile can ask for: the plugins' states, and compact mode.

use futures_util::future::BoxFuture;
use plugyard_api::Profile;
use plugyard_runtime::session::{Call, CallError, Traits};
use plugyard_state::mcp::{self, Era, GATEWAY_NAME, Kind, Listing};
use serde_json::{Value, json};

use super::calls;
use super::offer::{Item, Standing};
use super::provider::{Context, Provider};

const STATUS: &str = "status";
const SEARCH: &str = "search_tools";
const DESCRIBE: &str = "describe_tool";
const CALL: &str = "call_tool";
const MAX_MATCHES: usize = 20;
const MAX_SUMMARY_CHARACTERS: usize = 160;

pub struct BuiltIn(Listing);

impl BuiltIn {
    pub fn for_profile(profile: &Profile) -> Option<Self> {
        let tool = |name: &str, description: &str, properties: Value, required: &[&str], read_only: bool| {
            let schema = json!({"type": "object", "properties": properties, "required": required});
            json!({"name": name, "description": description, "inputSchema": schema, "annotations": {"readOnlyHint": read_only}})
        };
        let mut tools = Vec::new();
        if profile.status_tool {
            tools.push(tool(STATUS, "Says which plugins work, and why any does not.", json!({}), &[], true));
        }
        if profile.compact {
            let name = json!({"type": "string", "description": "As the search gave it"});
            let query =
                json!({"type": "string", "description": "A few words on the task, or a plugin's name"});
            tools.extend([
                tool(
                    SEARCH,
                    "Finds tools by keywords. Start here: the user's tools are not listed.",
                    json!({"query": query}),
                    &["query"],
                    true,
                ),
                tool(
                    DESCRIBE,
                    "Gives a tool's description and input schema.",
                    json!({"name": name}),
                    &["name"],
                    true,
                ),
                tool(
                    CALL,
                    "Calls a tool, with arguments that fit its input schema.",
                    json!({"name": name, "arguments": {"type": "object"}}),
                    &["name"],
                    profile.read_only,
                ),
            ]);
        }
        let mut listing = Listing::default();
        listing.set(Kind::Tool, tools);
        (profile.status_tool || profile.compact).then_some(Self(listing))
    }
}

impl Provider for BuiltIn {
    fn name(&self) -> &str {
        GATEWAY_NAME
    }

    fn listing(&self) -> &Listing {
        &self.0
    }

    fn max_output_tokens(&self) -> Option<u32> {
        None
    }

    fn request<'a>(
        &'a self,
        context: &'a Context,
        _: &'static str,
        mut params: Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Value, CallError>> {
        Box::pin(async move {
            let arguments = params["arguments"].take();
            let name = arguments["name"].as_str().unwrap_or_default();
            let tool = context
                .offer
                .tool(name)
                .filter(|(tool, standing)| *standing != Standing::Hidden && is_external(tool));
            let said = match (params["name"].as_str().unwrap_or_default(), tool) {
                (STATUS, _) => status(context),
                (SEARCH, _) => search(context, &call.traits, arguments["query"].as_str().unwrap_or_default()),
                (DESCRIBE, Some((tool, Standing::Waiting))) => return Err(calls::waiting(tool)),
                (DESCRIBE, Some((tool, _))) => tool.definition(Kind::Tool, Era::Modern).to_string(),
                (CALL, Some(_)) => {
                    params["name"] = name.into();
                    params["arguments"] = arguments.get("arguments").cloned().unwrap_or_else(|| json!({}));
                    return calls::call_tool(context, params, call.clone()).await;
                }
                _ => {
                    return Ok(mcp::tool_error(&format!(
                        "There is no tool `{name}`. Find one with `{GATEWAY_NAME}__{SEARCH}`."
                    )));
                }
            };
            Ok(json!({"content": [mcp::text(&said)]}))
        })
    }
}

fn is_external(tool: &Item) -> bool {
    tool.provider.name() != GATEWAY_NAME
}

/// Without their output and next steps, which are for the user.
fn status(context: &Context) -> String {
    let plugins = context.offer.plugins.iter().filter_map(|name| context.gateway.store.find_plugin(name));
    let states = plugins.map(|plugin| {
        let status = context.gateway.supervisor.status(&plugin);
        json!({"plugin": plugin.name(), "state": status.state, "reason": status.reason.lines().next()})
    });
    Value::from_iter(states).to_string()
}

fn search(context: &Context, client: &Traits, query: &str) -> String {
    let query = query.to_lowercase();
    let words: Vec<_> =
        query.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut matches = Vec::new();
    let is_usable = |tool: &&Item| is_external(tool) && tool.provider.has_tool_for(&tool.own, client);
    for tool in context.offer.items(Kind::Tool).iter().filter(is_usable) {
        let definition = tool.provider.listing().find(Kind::Tool, &tool.own);
        let definition = definition.map(mcp::Definition::value).unwrap_or_default();
        let description = definition["description"].as_str().unwrap_or_default();
        let (name, about) = (tool.offered.to_lowercase(), description.to_lowercase());
        let score: usize = words
            .iter()
            .map(|word| 3 * usize::from(name.contains(word)) + usize::from(about.contains(word)))
            .sum();
        if score > 0 || words.is_empty() {
            matches.push((std::cmp::Reverse(score), &tool.offered, description.to_owned()));
        }
    }
    if matches.is_empty() {
        return format!("No tool matches. The plugins are: {}.", context.offer.plugins.join(", "));
    }
    matches.sort();
    let line = |(_, name, description): &(_, &String, String)| {
        let summary = description.trim().lines().next().unwrap_or_default();
        format!("{name}: {}", summary.chars().take(MAX_SUMMARY_CHARACTERS).collect::<String>())
    };
    let more = (matches.len() > MAX_MATCHES)
        .then(|| format!("({} more match; use other words)", matches.len() - MAX_MATCHES));
    matches.iter().take(MAX_MATCHES).map(line).chain(more).collect::<Vec<_>>().join("\n")
}
