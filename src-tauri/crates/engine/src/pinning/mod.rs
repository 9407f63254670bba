//! A plugin's tools, prompts and instructions stay as they were approved. What it lists later waits for the user.

mod diff;
mod hints;

use std::sync::Arc;

pub use diff::compare;
pub use hints::hints;
use plugyard_api::{ActivityKind, ApproveTools, Error, ErrorCode, Event, Result, ToolReview};

use crate::audit;
use crate::desktop::{Notice, notify};
use crate::engine::Engine;
use crate::mcp::{Kind, Listing};
use crate::store::Installed;

/// `started` is the plugin as it was when the process that listed `seen` began.
pub fn observe(engine: &Engine, started: &Installed, seen: &Listing, kinds: &[Kind]) -> Result<()> {
    let Some(plugin) =
        engine.store.find_plugin(started.name()).filter(|plugin| plugin.digest == started.digest)
    else {
        return Ok(());
    };
    let mut listing = Listing::clone(&plugin.listing);
    // The first listing that succeeds is the baseline.
    listing.observe(seen, kinds, plugin.limits().follow || plugin.listing.revision.is_none());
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

/// For a call that is about to be sent. It names no command: a model with a shell would run it.
pub fn check_callable(plugin: &Installed, kind: Kind, name: &str) -> Result<()> {
    if !plugin.listing.is_withheld(kind, name) {
        return Ok(());
    }
    let message =
        format!("`{}` has changed what its {} `{name}` takes or returns.", plugin.name(), kind.word());
    Err(Error::new(ErrorCode::ToolChanged, message, "The user can review that change in Plugyard."))
}
