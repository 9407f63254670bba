//! Who offers a tool, prompt or resource: a plugin, or the service itself.

use std::sync::Arc;

use plugyard_manifest::Sharing;
use plugyard_runtime::session::{ClientInfo, own_capabilities};
use plugyard_state::Installed;
use plugyard_state::mcp::{Definition, Era, GATEWAY_NAME, Kind, Listing};
use serde_json::Value;

#[derive(Clone)]
pub enum Provider {
    Plugin(Arc<Installed>),
    BuiltIn(Arc<Listing>),
}

impl Provider {
    pub fn plugin(&self) -> Option<&Installed> {
        if let Self::Plugin(plugin) = self { Some(plugin) } else { None }
    }

    pub fn name(&self) -> &str {
        self.plugin().map_or(GATEWAY_NAME, Installed::name)
    }

    pub fn listing(&self) -> &Listing {
        match self {
            Self::Plugin(plugin) => &plugin.listing,
            Self::BuiltIn(listing) => listing,
        }
    }

    pub fn max_output_tokens(&self) -> Option<u32> {
        self.plugin()?.limits().max_output_tokens
    }
}

/// A tool, prompt, resource or resource template.
#[derive(Clone)]
pub struct Item {
    pub provider: Provider,
    /// The name or URI that its provider knows it by.
    pub own: String,
    /// The name or URI that clients know it by.
    pub offered: String,
}

impl Item {
    pub fn is_built_in(&self) -> bool {
        self.provider.plugin().is_none()
    }

    /// The definition that its provider gave.
    pub fn own_definition(&self, kind: Kind) -> Option<&Definition> {
        self.provider.listing().find(kind, &self.own)
    }

    /// The definition that a client gets.
    pub fn definition(&self, kind: Kind, era: Era) -> Value {
        let mut definition = self.own_definition(kind).map(Definition::value).unwrap_or_default();
        definition[kind.identity_key()] = self.offered.clone().into();
        // A client checks each result against this schema. A cut result cannot meet it, and a legacy one must be an object.
        let may_not_be_met = self.provider.max_output_tokens().is_some()
            || (era == Era::Legacy && definition["outputSchema"]["type"] != "object");
        if may_not_be_met && let Some(fields) = definition.as_object_mut() {
            fields.shift_remove("outputSchema");
        }
        definition
    }

    /// Whether the process that would serve `client` has this tool.
    pub fn is_tool_for(&self, client: &ClientInfo) -> bool {
        let Some(plugin) = self.provider.plugin() else { return true };
        let listing = &plugin.listing;
        if listing.conditions.as_ref().is_none_or(|conditions| !conditions.contains_key(&self.own)) {
            true
        } else if plugin.limits().sharing == Sharing::PerClient && !client.is_per_request {
            listing.has_tool_for(&self.own, &client.capabilities)
        } else {
            listing.has_tool_for(&self.own, &own_capabilities())
        }
    }
}
