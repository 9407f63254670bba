//! The one interface behind which plugins and the service's own tools stand.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use plugyard_manifest::Sharing;
use plugyard_runtime::session::{Call, CallError, Traits, own_capabilities};
use plugyard_state::mcp::Listing;
use plugyard_state::store::Installed;
use serde_json::Value;

use super::Gateway;
use super::offer::Offer;
use super::resources::Links;

/// What one request is served from.
#[derive(Clone)]
pub struct Context {
    pub gateway: Arc<Gateway>,
    pub offer: Arc<Offer>,
    pub links: Arc<Links>,
}

pub trait Provider: Send + Sync {
    fn name(&self) -> &str;

    fn listing(&self) -> &Listing;

    fn max_output_tokens(&self) -> Option<u32>;

    /// Whether the process that would serve `client` has the tool.
    fn has_tool_for(&self, _tool: &str, _client: &Traits) -> bool {
        true
    }

    /// `params` use the provider's own names.
    fn request<'a>(
        &'a self,
        context: &'a Context,
        method: &'static str,
        params: Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Value, CallError>>;
}

impl Provider for Installed {
    fn name(&self) -> &str {
        self.name()
    }

    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn max_output_tokens(&self) -> Option<u32> {
        self.limits().max_output_tokens
    }

    fn has_tool_for(&self, tool: &str, client: &Traits) -> bool {
        if self.listing.conditions.as_ref().is_none_or(|conditions| !conditions.contains_key(tool)) {
            return true;
        }
        if self.limits().sharing == Sharing::PerClient && !client.is_per_request {
            self.listing.has_tool_for(tool, &client.capabilities)
        } else {
            self.listing.has_tool_for(tool, &own_capabilities())
        }
    }

    fn request<'a>(
        &'a self,
        context: &'a Context,
        method: &'static str,
        params: Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Value, CallError>> {
        Box::pin(context.gateway.supervisor.request(self.name(), method, params, call))
    }
}
