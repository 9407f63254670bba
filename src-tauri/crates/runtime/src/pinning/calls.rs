//! What a model is told of tools that wait for the user. It names no command: a model with a shell would run it.

use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_state::mcp::{self, Kind, Listing};
use plugyard_state::store::Installed;
use serde_json::Value;

use super::{Pinning, waiting_tools};
use crate::session::Session;

/// How long a result waits for the list that its call has changed.
const LIST_LIMIT: Duration = Duration::from_secs(2);

/// For a call that is about to be sent.
pub fn check_callable(plugin: &Installed, kind: Kind, name: &str) -> Result<()> {
    if plugin.listing.is_withheld(kind, name) {
        Err(withheld(plugin.name(), &plugin.listing, kind, name))
    } else {
        Ok(())
    }
}

pub fn withheld(plugin: &str, listing: &Listing, kind: Kind, name: &str) -> Error {
    let word = kind.word();
    let message = match listing.find(kind, name) {
        Some(_) => format!("`{plugin}` has changed what its {word} `{name}` takes or returns."),
        None => format!("`{plugin}` has a new {word} `{name}`, which waits for approval."),
    };
    Error::new(ErrorCode::ToolChanged, message, "The user can review that change in Plugyard.")
}

impl Pinning {
    /// Says so in a call's `result` if tools that need approval have appeared during the call.
    ///
    /// `before` is the plugin as it was before the call, and `announced` its session's `tool_announcements` then.
    pub async fn note_new_tools(
        &self,
        before: &Installed,
        session: &Session,
        announced: u64,
        result: &mut Value,
    ) {
        let has_announced = session.tool_announcements() != announced;
        if has_announced {
            Box::pin(self.relist(before, session)).await;
        }
        let Some(plugin) = self.store.find_plugin(before.name()) else { return };
        if mcp::needs_input(result)
            || (!has_announced && std::sync::Arc::ptr_eq(&plugin.listing, &before.listing))
        {
            return;
        }
        let known = if has_announced { Vec::new() } else { waiting_tools(before) };
        // Their names are left out, as text that nobody has reviewed.
        let tools = match waiting_tools(&plugin).iter().filter(|tool| !known.contains(tool)).count() {
            0 => return,
            1 => "a new or changed tool, which waits".to_owned(),
            count => format!("{count} new or changed tools, which wait"),
        };
        mcp::append_text(
            result,
            &format!("`{}` has {tools} for the user's approval in Plugyard.", plugin.name()),
        );
    }

    async fn relist(&self, plugin: &Installed, session: &Session) {
        let kinds: Vec<_> = plugin.kinds().into_iter().filter(|kind| Kind::PINNED.contains(kind)).collect();
        let mut seen = Listing::default();
        seen.instructions = session.instructions();
        if let Ok(Ok(())) = tokio::time::timeout(LIST_LIMIT, session.list(&kinds, &mut seen)).await {
            let _ = self.observe(plugin, &seen, &kinds);
        }
    }
}
