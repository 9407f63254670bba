//! All that one plugin offers, as the front ends show it.

use plugyard_api::{Dropped, Message, OfferedTool, Offering, message};
use plugyard_runtime::pinning::Pinning;
use plugyard_state::Installed;
use plugyard_state::mcp::{Definition, Kind};

use super::cost::tool_cost;
use super::names::gateway_name;
use super::offer::{is_read_only, listed_name};

pub fn offering(pinning: &Pinning, plugin: &Installed) -> Offering {
    let listing = &plugin.listing;
    let tool = |listed: &Definition| {
        let (name, definition) = (listed.identity(Kind::Tool), listed.value());
        OfferedTool {
            name: name.to_owned(),
            alias: plugin.overrides.aliases.get(name).cloned(),
            offered_as: gateway_name(plugin.name(), listed_name(plugin, name)),
            enabled: !plugin.overrides.disabled_tools.contains(name),
            read_only: is_read_only(&definition),
            token_cost: tool_cost(listed),
            withheld: listing.is_withheld(Kind::Tool, name),
            hints: pinning.hints(plugin.name(), &definition),
            definition,
        }
    };
    Offering {
        revision: listing.revision.as_ref().map(ToString::to_string),
        instructions: listing.instructions.clone(),
        tools: listing.of(Kind::Tool).iter().map(tool).collect(),
        prompts: listing.values(Kind::Prompt),
        resources: listing.values(Kind::Resource),
        resource_templates: listing.values(Kind::Template),
        dropped: listing.dropped.clone(),
    }
}

pub fn describe_dropped(Dropped { kind, name, reason, .. }: &Dropped) -> Message {
    message!(gateway_left_out(kind, name, reason))
}
