//! The one interface behind which plugins and the service's own tools stand.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::offer::Offer;
use super::resources::Links;
use crate::engine::Engine;
use crate::mcp::Listing;
use crate::session::{Call, CallError};
use crate::store::Installed;
use crate::supervisor;

/// What one request is served from.
#[derive(Clone)]
pub struct Context {
    pub engine: Arc<Engine>,
    pub offer: Arc<Offer>,
    pub links: Arc<Links>,
}

pub trait Provider: Send + Sync {
    fn name(&self) -> &str;

    fn listing(&self) -> &Listing;

    fn max_output_tokens(&self) -> Option<u32>;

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

    fn request<'a>(
        &'a self,
        context: &'a Context,
        method: &'static str,
        params: Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Result<Value, CallError>> {
        Box::pin(supervisor::request(&context.engine, self.name(), method, params, call))
    }
}
