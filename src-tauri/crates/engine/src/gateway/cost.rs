//! Estimates how many tokens of a model's prompt a plugin takes.

use plugyard_state::mcp::{BYTES_PER_TOKEN, Definition, Kind};
use plugyard_state::store::Installed;

use super::provider::Provider;

pub fn tool_cost(tool: &Definition) -> u32 {
    tool.prompt_bytes.div_ceil(BYTES_PER_TOKEN) as u32
}

pub fn cost<'a>(provider: &dyn Provider, tools: impl Iterator<Item = &'a Definition>) -> u32 {
    let instructions =
        provider.listing().instructions.as_ref().map_or(0, |text| text.len().div_ceil(BYTES_PER_TOKEN));
    instructions as u32 + tools.map(tool_cost).sum::<u32>()
}

/// Of the tools that are switched on.
pub fn token_cost(plugin: &Installed) -> u32 {
    let tools = plugin.listing.of(Kind::Tool).iter();
    cost(plugin, tools.filter(|tool| !plugin.tuning.disabled_tools.contains(tool.identity(Kind::Tool))))
}
