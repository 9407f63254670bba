//! A plugin's tools, prompts and instructions stay as they were approved. What it lists later waits for the user.

mod calls;
mod diff;
mod hints;

use std::sync::Arc;

pub use calls::{check_callable, note_new_tools, withheld};
pub use diff::compare;
pub use hints::hints;
use plugyard_api::{ActivityKind, ApproveTools, Error, ErrorCode, Event, Result, ToolReview};
use plugyard_manifest::Sharing;

use crate::audit;
use crate::desktop::{Notice, notify};
use crate::engine::Engine;
use crate::mcp::{Kind, Listing, Observing};
use crate::store::Installed;

/// `started` is the plugin as it was when the process that listed `seen` began.
pub fn observe(engine: &Engine, started: &Installed, seen: &Listing, kinds: &[Kind]) -> Result<()> {
    let Some(plugin) =
        engine.store.find_plugin(started.name()).filter(|plugin| plugin.digest == started.digest)
    else {
        return Ok(());
    };
    let mut listing = Listing::clone(&plugin.listing);
    let how = Observing {
        // The first listing that succeeds is the baseline.
        follows: plugin.limits().follow || plugin.listing.revision.is_none(),
        is_one_of_many: plugin.limits().sharing == Sharing::PerClient
            || plugin.plan.uses_project(&plugin.values),
    };
    listing.observe(seen, kinds, how);
    if listing == *plugin.listing {
        return Ok(());
    }
    if listing.pending.is_some() && plugin.listing.pending.is_none() {
        let note = "Its tools have changed. Clients keep the approved ones until you have reviewed that.";
        engine.activity.note(ActivityKind::Change, Some(plugin.name()), note);
        notify(engine, plugin.name(), Notice::ToolsChanged);
    }
    engine.store.save_listing(plugin.name(), &plugin.digest, listing)?;
    engine.announce(Event::PluginsChanged);
    Ok(())
}

pub fn pending(engine: &Engine, plugin: &Installed) -> ToolReview {
    plugin
        .listing
        .pending
        .as_ref()
        .map(|pending| compare(engine, plugin.name(), &plugin.listing, pending))
        .unwrap_or_default()
}

pub async fn approve(engine: &Engine, ApproveTools { name, digest }: ApproveTools) -> Result<Arc<Installed>> {
    let _turn = engine.lock_plugin(&name).await;
    let plugin = engine.store.plugin(&name)?;
    let waiting = pending(engine, &plugin);
    if waiting.digest != digest {
        let message = format!("The tools of `{name}` have changed again since they were shown.");
        return Err(Error::new(ErrorCode::SourceChanged, message, "Look at the changes again."));
    }
    if !waiting.changes.is_empty() {
        let mut listing = Listing::clone(&plugin.listing);
        listing.approve_pending();
        engine.store.save_listing(&name, &plugin.digest, listing)?;
        audit::record(engine, ActivityKind::Approval, &name, "Approved the changes to its tools.");
        engine.announce(Event::PluginsChanged);
    }
    engine.store.plugin(&name)
}

/// The tools that cannot be called until the user approves them: new ones, and those with another schema.
pub fn waiting_tools(plugin: &Installed) -> Vec<String> {
    let listed = plugin.listing.pending.iter().flat_map(|pending| pending.names(Kind::Tool));
    listed.filter(|tool| plugin.listing.is_withheld(Kind::Tool, tool)).map(str::to_owned).collect()
}
