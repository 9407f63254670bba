//! What the service does by itself once a day: check, update what may be, and prune.

use std::sync::Arc;
use std::time::Duration;

use plugyard_api::{ApplyUpdate, Error, ErrorCode, Result, UpdateSchedule};
use plugyard_install::{gate, review};
use plugyard_state::clock;
use plugyard_state::desktop::Notice;
use plugyard_state::request::Request;
use plugyard_state::store::Installed;
use tokio_util::sync::CancellationToken;

use super::check_one;
use crate::engine::Engine;
use crate::lifecycle;

const CHECK_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);
/// A service that was started for one command is gone again before this.
const FIRST_PAUSE: Duration = Duration::from_secs(60);
const LATER_PAUSE: Duration = Duration::from_secs(60 * 60);
const PREVIOUS_KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub async fn keep_up(engine: Arc<Engine>, stopping: CancellationToken) {
    let chosen =
        std::env::var("PLUGYARD_UPDATE_INTERVAL").ok().and_then(|text| humantime::parse_duration(&text).ok());
    let interval = chosen.unwrap_or(CHECK_INTERVAL).max(Duration::from_secs(1));
    let request = Request {
        caller: Arc::default(),
        steps: tokio::sync::mpsc::unbounded_channel().0,
        cancel: stopping.clone(),
        user_home: engine.paths.user_home.clone(),
    };
    let mut pause = FIRST_PAUSE;
    while stopping.run_until_cancelled(tokio::time::sleep(pause.min(interval))).await.is_some() {
        pause = LATER_PAUSE;
        if let Err(error) = round(&engine, &request, clock::now().saturating_sub(interval.as_secs())).await {
            tracing::warn!("the check for updates failed: {error}");
        }
    }
}

/// What was last checked at `due` or before is checked again.
async fn round(engine: &Engine, request: &Request, due: u64) -> Result<()> {
    review::prune(&engine.paths.home);
    for plugin in engine.store.plugins() {
        lifecycle::retire_previous(
            engine,
            request,
            plugin.name(),
            clock::now().saturating_sub(PREVIOUS_KEPT_FOR.as_secs()),
        )
        .await?;
    }
    if !engine.store.preference::<UpdateSchedule>()?.enabled {
        return Ok(());
    }
    request.cancellable(engine.catalogs.refresh_due(request, due)).await?;
    for plugin in engine.store.plugins() {
        let upkeep = engine.store.upkeep(plugin.name())?;
        if upkeep.held || upkeep.checked_at.max(upkeep.switched_at).is_some_and(|time| time > due) {
            continue;
        }
        let Ok(Ok(kept)) = request.cancellable(check_one(engine, request, &plugin)).await else { continue };
        let is_wanted = |next: &review::KeptPlugin| {
            gate::check_automatic(&next.plan).is_ok() && upkeep.rejected != Some(next.plan.version_text())
        };
        if !(upkeep.automatic
            && gate::check_automatic(&plugin.plan).is_ok()
            && kept.plugins.iter().all(is_wanted))
        {
            let found = kept.plugins.first().map(|next| next.plan.version_text());
            if let Some(version) = found.as_ref().filter(|_| found != upkeep.available) {
                engine.notifier.notify(plugin.name(), Notice::UpdateAvailable { version });
            }
        } else if let Err(error) = update(engine, request, &plugin, kept).await {
            let cause = error.headline().to_owned();
            if upkeep.problem.as_ref() != Some(&cause) {
                engine.notifier.notify(plugin.name(), Notice::UpdateStopped(&cause));
            }
            engine.store.change_upkeep(plugin.name(), |upkeep| upkeep.problem = Some(cause))?;
        }
    }
    Ok(())
}

/// It accepts no risk, so the gate lets through only what it would for `--yes` alone.
async fn update(
    engine: &Engine,
    request: &Request,
    plugin: &Installed,
    kept: review::KeptReview,
) -> Result<()> {
    let digest = engine.reviews.present(request, kept, Default::default(), None).await?.digest;
    if lifecycle::update(engine, request, ApplyUpdate { digest, ..ApplyUpdate::default() }).await?.switched {
        return Ok(());
    }
    let message = format!("This update of `{}` changes its tools, which needs your approval.", plugin.name());
    Err(Error::new(ErrorCode::ApprovalNeeded, message, "Review it in Plugyard."))
}
