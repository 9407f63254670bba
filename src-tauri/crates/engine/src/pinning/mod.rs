//! A plugin's tools, prompts and instructions stay as they were approved. What it lists later waits for the user.

mod calls;
mod diff;
mod hints;

use std::sync::Arc;

pub use calls::{check_callable, note_new_tools, withheld};
pub use diff::compare;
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
    listing.observe(seen, kinds, how_to_observe(&plugin, &plugin.listing));
    if listing == *plugin.listing {
        return Ok(());
    }
    tell_of_new_changes(engine, plugin.name(), &plugin.listing, &listing);
    engine.store.save_listing(plugin.name(), &plugin.digest, listing)?;
    engine.announce(Event::PluginsChanged);
    Ok(())
}

/// What deserves a second look in one of `plugin`'s definitions.
pub fn hints(engine: &Engine, plugin: &str, definition: &serde_json::Value) -> Vec<String> {
    hints::hints(&engine.store.plugins(), plugin, definition)
}

fn how_to_observe(plugin: &Installed, approved: &Listing) -> Observing {
    Observing {
        // The first listing that succeeds is the baseline.
        follows: plugin.limits().follow || approved.revision.is_none(),
        is_one_of_many: plugin.limits().sharing == Sharing::PerClient
            || plugin.plan.uses_project(&plugin.values),
    }
}

/// The listing of `next`, whose trial start has listed `seen`. Whoever installs or changes a setting has seen no tools, so what
/// differs from the approved ones of `replaced` waits for approval, as after any other start.
pub fn after_trial(replaced: &Installed, next: &Installed, seen: Listing) -> Listing {
    let how = how_to_observe(next, &replaced.listing);
    if how.follows {
        return seen.in_order_of(&replaced.listing);
    }
    let mut listing = Listing::clone(&replaced.listing);
    // With the same code and settings, another client's process may still list what the trial did not.
    let is_same = next.plan.install_folder == replaced.plan.install_folder && next.values == replaced.values;
    if !(how.is_one_of_many && is_same) {
        listing.drop_unlisted(&seen);
    }
    listing.observe(&seen, &Kind::ALL, how);
    listing.conditions = seen.conditions;
    listing
}

/// Tells the user if changes have begun to wait for them.
pub fn tell_of_new_changes(engine: &Engine, name: &str, before: &Listing, now: &Listing) {
    if now.pending.is_some() && before.pending.is_none() {
        let note = "Its tools have changed. Clients keep the approved ones until you have reviewed that.";
        engine.activity.note(ActivityKind::Change, Some(name), note);
        notify(engine, name, Notice::ToolsChanged);
    }
}

pub async fn pending(engine: &Engine, plugin: &Installed) -> Result<ToolReview> {
    let Some(pending) = plugin.listing.pending.clone() else { return Ok(ToolReview::default()) };
    compare(engine, plugin.name(), plugin.listing.clone(), Arc::from(pending)).await
}

pub async fn approve(engine: &Engine, ApproveTools { name, digest }: ApproveTools) -> Result<Arc<Installed>> {
    let _turn = engine.lock_plugin(&name).await;
    let shown = engine.store.plugin(&name)?.listing.clone();
    let waiting = diff::digest_of_pending(shown.clone()).await?;
    // A process may have listed something else while the digest was made.
    let plugin = engine.store.plugin(&name)?;
    if waiting != digest || plugin.listing.pending != shown.pending {
        let message = format!("The tools of `{name}` have changed again since they were shown.");
        return Err(Error::new(ErrorCode::SourceChanged, message, "Look at the changes again."));
    }
    if !waiting.is_empty() {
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
