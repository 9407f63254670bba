//! A plugin's tools, prompts and instructions stay as they were approved. What it lists later waits for the user.

mod calls;
mod diff;
mod hints;

use std::sync::Arc;

use plugyard_api::{ActivityKind, ApproveTools, Error, ErrorCode, Event, Result, ToolReview};
use plugyard_manifest::Sharing;
use plugyard_state::State;
use plugyard_state::activity::ActivityLog;
use plugyard_state::audit::Audit;
use plugyard_state::desktop::{Notice, Notifier};
use plugyard_state::events::Events;
use plugyard_state::mcp::{Kind, Listing, Observing};
use plugyard_state::store::{Installed, Store};
use plugyard_state::sync::PluginLocks;

pub use calls::{check_callable, withheld};

/// Holds each plugin to the tools that were approved.
#[derive(Clone)]
pub struct Pinning {
    pub(crate) store: Arc<Store>,
    pub(crate) events: Events,
    pub(crate) activity: ActivityLog,
    pub(crate) notifier: Notifier,
    pub(crate) audit: Audit,
    pub(crate) locks: PluginLocks,
}

impl Pinning {
    pub fn new(state: &State) -> Self {
        let State { store, events, activity, notifier, audit, locks, .. } = state.clone();
        Self { store, events, activity, notifier, audit, locks }
    }

    /// `started` is the plugin as it was when the process that listed `seen` began.
    pub fn observe(&self, started: &Installed, seen: &Listing, kinds: &[Kind]) -> Result<()> {
        let Some(plugin) =
            self.store.find_plugin(started.name()).filter(|plugin| plugin.digest == started.digest)
        else {
            return Ok(());
        };
        let mut listing = Listing::clone(&plugin.listing);
        listing.observe(seen, kinds, how_to_observe(&plugin, &plugin.listing));
        if listing == *plugin.listing {
            return Ok(());
        }
        self.tell_of_new_changes(plugin.name(), &plugin.listing, &listing);
        self.store.save_listing(plugin.name(), &plugin.digest, listing)?;
        self.events.announce(Event::PluginsChanged);
        Ok(())
    }

    /// What deserves a second look in one of `plugin`'s definitions.
    pub fn hints(&self, plugin: &str, definition: &serde_json::Value) -> Vec<String> {
        hints::hints(&self.store.plugins(), plugin, definition)
    }

    /// Tells the user if changes have begun to wait for them.
    pub fn tell_of_new_changes(&self, name: &str, before: &Listing, now: &Listing) {
        if now.pending.is_some() && before.pending.is_none() {
            let note = "Its tools have changed. Clients keep the approved ones until you have reviewed that.";
            self.activity.note(ActivityKind::Change, Some(name), note);
            self.notifier.notify(name, Notice::ToolsChanged);
        }
    }

    pub async fn pending(&self, plugin: &Installed) -> Result<ToolReview> {
        let Some(pending) = plugin.listing.pending.clone() else { return Ok(ToolReview::default()) };
        self.compare(plugin.name(), plugin.listing.clone(), Arc::from(pending)).await
    }

    pub async fn approve(&self, ApproveTools { name, digest }: ApproveTools) -> Result<Arc<Installed>> {
        let _turn = self.locks.plugin(&name).await;
        let shown = self.store.plugin(&name)?.listing.clone();
        let waiting = diff::digest_of_pending(shown.clone()).await?;
        // A process may have listed something else while the digest was made.
        let plugin = self.store.plugin(&name)?;
        if waiting != digest || plugin.listing.pending != shown.pending {
            let message = format!("The tools of `{name}` have changed again since they were shown.");
            return Err(Error::new(ErrorCode::SourceChanged, message, "Look at the changes again."));
        }
        if !waiting.is_empty() {
            let mut listing = Listing::clone(&plugin.listing);
            listing.approve_pending();
            self.store.save_listing(&name, &plugin.digest, listing)?;
            self.audit.record(ActivityKind::Approval, &name, "Approved the changes to its tools.");
            self.events.announce(Event::PluginsChanged);
        }
        self.store.plugin(&name)
    }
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

/// The tools that cannot be called until the user approves them: new ones, and those with another schema.
pub fn waiting_tools(plugin: &Installed) -> Vec<String> {
    let listed = plugin.listing.pending.iter().flat_map(|pending| pending.names(Kind::Tool));
    listed.filter(|tool| plugin.listing.is_withheld(Kind::Tool, tool)).map(str::to_owned).collect()
}
