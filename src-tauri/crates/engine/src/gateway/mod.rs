//! The MCP server that AI clients see. It lists tools from the store, so listing starts no process.

mod names;

use std::sync::Arc;

use plugyard_api::Event;
use plugyard_api::socket::Stream;
use rmcp::model::{
    CustomRequest, CustomResult, ErrorCode, ErrorData, InitializeResult, ServerCapabilities,
    SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::broadcast::error::RecvError;
use tokio_util::sync::CancellationToken;

use self::names::gateway_name;
use crate::engine::Engine;
use crate::mcp::{self, LIST_TOOLS, LineTransport, RAW_CALL_TOOL};
use crate::store::Installed;
use crate::supervisor::{self, CallError};

/// Serves one client until it leaves. With `only`, it sees that plugin alone, under its own tool names.
pub async fn serve(engine: Arc<Engine>, stream: Stream, only: Option<String>) {
    let (reader, writer) = tokio::io::split(stream);
    let gone = CancellationToken::new();
    let _cancel_on_return = gone.clone().drop_guard();
    if let Ok(running) =
        (Gateway { engine, only, gone }).serve(LineTransport::new(reader, writer, |_| {})).await
    {
        let _ = running.waiting().await;
    }
}

#[derive(Clone)]
struct Gateway {
    engine: Arc<Engine>,
    only: Option<String>,
    gone: CancellationToken,
}

impl Gateway {
    fn plugins(&self) -> Vec<Arc<Installed>> {
        match &self.only {
            Some(name) => self.engine.store.find_plugin(name).into_iter().collect(),
            None => self.engine.store.plugins(),
        }
    }

    fn offered_name(&self, plugin: &Installed, tool: &str) -> String {
        if self.only.is_some() { tool.to_owned() } else { gateway_name(plugin.name(), tool) }
    }

    fn tools(&self) -> Vec<Value> {
        let mut offered = Vec::new();
        for plugin in self.plugins().iter().filter(|plugin| plugin.enabled) {
            for (name, mut tool) in plugin.tool_names().zip(plugin.tools().iter().cloned()) {
                tool["name"] = self.offered_name(plugin, name).into();
                offered.push(tool);
            }
        }
        offered
    }

    /// Also finds the tools of a plugin that is switched off, so that the model can be told why.
    fn find_tool(&self, offered: &str) -> Option<(String, String)> {
        let name = self.only.as_deref().or(offered.split("__").next())?;
        let plugin = self.engine.store.find_plugin(name)?;
        let tool = plugin.tool_names().find(|tool| self.offered_name(&plugin, tool) == offered)?;
        Some((name.to_owned(), tool.to_owned()))
    }

    async fn call(&self, mut params: Value) -> Result<Value, ErrorData> {
        let offered = params["name"].as_str().unwrap_or_default();
        let unknown = || ErrorData::invalid_params(format!("Unknown tool: {offered}"), None);
        let (plugin, tool) = self.find_tool(offered).ok_or_else(unknown)?;
        params["name"] = tool.into();
        match supervisor::call(&self.engine, &plugin, params).await {
            Ok(result) => Ok(result),
            Err(CallError::Refused(refusal)) => Err(refusal),
            Err(CallError::Unavailable(error)) => {
                let cause = error.message.lines().next().unwrap_or_default();
                Ok(mcp::tool_error(&format!(
                    "{cause} The user can open Plugyard to see its state and fix this."
                )))
            }
        }
    }

    /// Calls `notify` whenever the tools that this client would list have changed.
    fn watch_tools<F: Future, N: Fn() -> F>(&self, notify: N) -> impl Future<Output = ()> + use<F, N> {
        let (gateway, mut events, mut listed) = (self.clone(), self.engine.events(), self.tools());
        async move {
            while let Some(event) = gateway.gone.run_until_cancelled(events.recv()).await {
                if matches!(event, Ok(Event::PluginsChanged) | Err(RecvError::Lagged(_))) {
                    let before = std::mem::replace(&mut listed, gateway.tools());
                    if before != listed {
                        notify().await;
                    }
                }
            }
        }
    }
}

impl ServerHandler for Gateway {
    fn get_info(&self) -> InitializeResult {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        InitializeResult::new(capabilities).with_server_info(mcp::plugyard())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let modern = context.protocol_version().is_some_and(|version| !version.has_initialize());
        let mut result = match request.method.as_str() {
            LIST_TOOLS if modern => json!({"tools": self.tools(), "ttlMs": 0, "cacheScope": "private"}),
            LIST_TOOLS => json!({"tools": self.tools()}),
            RAW_CALL_TOOL => {
                let call =
                    context.ct.run_until_cancelled(self.call(request.params.unwrap_or_default())).await;
                call.ok_or_else(|| ErrorData::internal_error("The call was cancelled.", None))??
            }
            _ => return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None)),
        };
        if modern && result.get("resultType").is_none() {
            result["resultType"] = "complete".into();
        }
        Ok(CustomResult(result))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        tokio::spawn(self.watch_tools(move || {
            let peer = context.peer.clone();
            async move { peer.notify_tool_list_changed().await }
        }));
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        tokio::select! {
            () = self.watch_tools(|| subscription.sink().notify_tool_list_changed()) => {}
            () = subscription.cancelled() => {}
        }
        Ok(())
    }
}
