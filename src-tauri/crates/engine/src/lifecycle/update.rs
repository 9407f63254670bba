//! Moves a plugin to another version, and back. Until one transaction switches it, the old version is untouched.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use plugyard_api::{
    ActivityKind, ApplyUpdate, Approval, Edit, Error, ErrorCode, Event, Result, Rollback, Step, ToolReview,
    Updated,
};
use plugyard_manifest::{Change, Plan};

use super::data;
use super::install::{check_installable, note_source, prepare};
use super::tidy::{delete, tidy};
use crate::confinement::pin_real_paths;
use crate::engine::{Engine, Request};
use crate::missing_settings::setting_flag;
use crate::review::{KeptPlugin, KeptReview, source_changed};
use crate::source::Source;
use crate::store::{History, Installed, Previous};
use crate::{audit, clock, overview, pinning, supervisor};

/// New calls wait meanwhile, so it cannot be for ever.
const CALLS_IN_FLIGHT_LIMIT: Duration = Duration::from_secs(120);

pub async fn update(engine: &Engine, request: &Request, asked: ApplyUpdate) -> Result<Updated> {
    let kept = KeptReview::load(&engine.home, &asked.digest)?;
    let [kept] = kept.plugins.as_slice() else { return Err(source_changed()) };
    check_installable(&kept.plan)?;
    let name = &kept.plan.name;
    let _turn = request.cancellable(async { Ok(engine.lock_plugin(name).await) }).await?;
    let updated = try_and_update(engine, request, kept, asked).await;
    tidy(engine, name).await;
    updated
}

async fn try_and_update(
    engine: &Engine,
    request: &Request,
    kept: &KeptPlugin,
    asked: ApplyUpdate,
) -> Result<Updated> {
    let (plan, old) = (&kept.plan, engine.store.plugin(&kept.plan.name)?);
    let settings = kept.settings(engine).change(engine, request, plan, asked.settings.clone()).await?;
    let changes = settings.changes_from(engine, &old, plan);
    check_accepted(&old, plan, &changes, asked.accept_changes)?;

    let approval =
        Approval { digest: asked.digest, settings: Default::default(), auto_start: None, only: Vec::new() };
    let mut next = request.cancellable(prepare(engine, request, kept, &approval, asked.settings)).await?;
    (next.tuning, next.enabled, next.auto_start) = (old.tuning.clone(), old.enabled, old.auto_start);
    pin_real_paths(engine, plan, &next.values, &mut next.grants);
    let (tools, needs_sign_in) = request.cancellable(try_on_a_copy(engine, request, &old, &mut next)).await?;
    let is_accepted = asked.accept_any_tools
        || asked.accept_tools.as_ref() == Some(&tools.digest)
        || next.limits().follow
        || tools.changes.iter().all(|change| change.change == Edit::Removed);
    if !is_accepted {
        return Ok(Updated { switched: false, changes, tools, plugin: overview::summary(engine, &old) });
    }

    let previous = Previous::of(&old, plan, clock::now());
    let copy = data::copy_of(&old.plan);
    let plugin =
        switch(engine, request, next, History::Set(Box::new(previous)), data::copy(&plan.data_folder, &copy))
            .await?;
    engine.accounts.require(plugin.name(), needs_sign_in);
    note_source(engine, kept)?;
    kept.source.save_token_for(engine, plugin.name()).await;
    let grown =
        changes.iter().filter(|change| change.needs_approval).map(|change| format!(" {}", change.message));
    let what = match kept.source {
        Source::Reimport(_) => "Changed how it starts.".to_owned(),
        _ => format!("Updated from {} to {}.", old.plan.version_text(), plan.version_text()),
    };
    let note = what + &grown.collect::<String>();
    audit::record(engine, ActivityKind::Approval, plugin.name(), &note);
    Ok(Updated { switched: true, changes, tools, plugin: overview::summary(engine, &plugin) })
}

fn check_accepted(old: &Installed, next: &Plan, changes: &[Change], is_accepted: bool) -> Result<()> {
    let name = old.name();
    let waiting: Vec<_> =
        changes.iter().filter(|change| change.needs_approval).map(|change| change.message.as_str()).collect();
    let error = if !next.may_replace(&old.plan) {
        Error::new(
            ErrorCode::SignerChanged,
            format!(
                "This update of `{name}` is not from its signer, so it was stopped. Somebody else may be behind it."
            ),
            format!(
                "Ask its publisher for a handover signed by the old key. To start afresh, run `plugyard remove {name}` and install it."
            ),
        )
    } else if !waiting.is_empty() && !is_accepted {
        Error::new(
            ErrorCode::ApprovalNeeded,
            format!("This update of `{name}` has changes that need your approval."),
            "Review them in Plugyard, or pass `--accept-changes`.",
        )
    } else {
        return Ok(());
    };
    Err(error.with_output(&waiting.join("\n")))
}

/// Gives `next` its listing. Returns how that differs from the approved one, and whether it needs a sign-in.
async fn try_on_a_copy(
    engine: &Engine,
    request: &Request,
    old: &Installed,
    next: &mut Installed,
) -> Result<(ToolReview, bool)> {
    // Where it cannot be tried, its first start is compared with what was approved.
    next.listing = old.listing.clone();
    if let Some(setting) = next.missing_settings().first() {
        if !old.missing_settings().is_empty() {
            return Ok((ToolReview::default(), false));
        }
        let flag = setting_flag("", setting);
        let message = format!("The new version of `{}` needs a value for {}.", next.name(), setting.name);
        return Err(Error::new(
            ErrorCode::NeedsSetup,
            message,
            format!("Give it in the review, or with `{flag}`."),
        ));
    }
    request.step(Step::TrialStart);
    let mut on_a_copy = next.clone();
    on_a_copy.plan.data_folder = format!("{}.trial", next.plan.install_folder);
    data::copy(&next.plan.data_folder, Path::new(&on_a_copy.plan.data_folder)).await?;
    match supervisor::trial(engine, request, &on_a_copy).await {
        Err(error) if error.code == ErrorCode::NeedsSignIn => Ok((ToolReview::default(), true)),
        listing => {
            // A description may name its data folder, which will not be the copy.
            let [copy, real] =
                [&on_a_copy, &*next].map(|plugin| serde_json::json!(plugin.plan.data_folder).to_string());
            let text =
                serde_json::to_string(&listing?)?.replace(copy.trim_matches('"'), real.trim_matches('"'));
            next.listing =
                Arc::new(serde_json::from_str::<crate::mcp::Listing>(&text)?.in_order_of(&old.listing));
            let has_baseline = old.listing.revision.is_some();
            Ok((
                if has_baseline {
                    pinning::compare(engine, old.name(), &old.listing, &next.listing)
                } else {
                    ToolReview::default()
                },
                false,
            ))
        }
    }
}

pub fn has_data_copy(previous: &Previous) -> bool {
    data::copy_of(&previous.plan).is_dir()
}

pub async fn roll_back(
    engine: &Engine,
    request: &Request,
    Rollback { name, restore_data }: Rollback,
) -> Result<Arc<Installed>> {
    let _turn = engine.lock_plugin(&name).await;
    let current = engine.store.plugin(&name)?;
    let previous = engine.store.previous(&name)?.filter(|previous| {
        Path::new(&previous.plan.install_folder).is_dir() && (has_data_copy(previous) || !restore_data)
    });
    let previous = previous.ok_or_else(|| {
        let hint = format!("One is kept for 30 days after an update. `plugyard update {name} --from SOURCE` installs any other.");
        Error::new(ErrorCode::NotFound, format!("`{name}` has no previous version to go back to."), hint)
    })?;
    engine.policies.reload().check_plan(&previous.plan)?;
    let (copy, data_folder) = (data::copy_of(&previous.plan), &current.plan.data_folder);
    let swap_data = async {
        if restore_data {
            // The tidying deletes it from there.
            let discarded = copy.with_extension("discarded");
            delete(&discarded)?;
            plugyard_api::create_private_folder(data_folder.as_ref())?;
            fs_err::rename(data_folder, &discarded)?;
            fs_err::rename(&copy, data_folder)
                .or_else(|error| fs_err::rename(&discarded, data_folder).and(Err(error)))?;
        }
        Ok(())
    };
    let restored = switch(engine, request, previous.restored(&current), History::Clear, swap_data).await;
    if let Ok(plugin) = &restored {
        let left = current.plan.version_text();
        audit::record(
            engine,
            ActivityKind::Approval,
            &name,
            &format!("Rolled back from {left} to {}.", plugin.plan.version_text()),
        );
        engine.store.change_upkeep(&name, |upkeep| upkeep.rejected = Some(left))?;
    }
    tidy(engine, &name).await;
    restored
}

/// Deletes the version before, if it was replaced before `cutoff`.
pub async fn retire_previous(engine: &Engine, name: &str, cutoff: u64) -> Result<()> {
    let _turn = engine.lock_plugin(name).await;
    if engine.store.previous(name)?.is_some_and(|previous| previous.replaced_at < cutoff) {
        engine.store.switch_plugin(Installed::clone(&*engine.store.plugin(name)?), History::Clear)?;
        tidy(engine, name).await;
    }
    Ok(())
}

/// Lets the calls in flight finish, and does `while_stopped` with no process of the plugin running.
async fn switch(
    engine: &Engine,
    request: &Request,
    next: Installed,
    history: History,
    while_stopped: impl Future<Output = Result<()>>,
) -> Result<Arc<Installed>> {
    let name = next.name().to_owned();
    request.step(Step::Waiting);
    let still_busy = |_| {
        Error::new(
            ErrorCode::Timeout,
            format!("`{name}` is still busy with a call, so nothing was changed."),
            "Try again later.",
        )
    };
    let paused = request
        .cancellable(async {
            tokio::time::timeout(CALLS_IN_FLIGHT_LIMIT, engine.supervisor.pause(&name))
                .await
                .map_err(still_busy)
        })
        .await?;
    request.step(Step::Finishing);
    let was_running = engine.supervisor.is_running(&name);
    engine.supervisor.stop(&name).await;
    let switched = while_stopped.await.and_then(|()| engine.store.switch_plugin(next, history));
    // A subscription may have started the old version again.
    engine.supervisor.stop(&name).await;
    drop(paused);
    engine.announce(Event::PluginsChanged);
    if was_running || engine.store.find_plugin(&name).is_some_and(|plugin| plugin.stays_up()) {
        let _ = engine.supervisor.start(&name).await;
    }
    switched
}
