//! Moves a plugin to another version. Until one transaction switches it, the old version is untouched.

use std::path::Path;
use std::sync::Arc;

use plugyard_api::{ActivityKind, ApplyUpdate, Error, ErrorCode, Result, Step, ToolReview, Updated};
use plugyard_install::gate::{self, Route};
use plugyard_install::reader::source_changed;
use plugyard_install::review::{KeptPlugin, KeptReview};
use plugyard_manifest::Side;
use plugyard_state::missing_settings::setting_flag;
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use super::data;
use super::install::{check_installable, prepare};
use super::switch::{Kind, in_turn, switch};
use crate::engine::Engine;
use crate::overview;

pub async fn update(engine: &Engine, request: &Request, asked: ApplyUpdate) -> Result<Updated> {
    let kept = KeptReview::load(&engine.paths.home, &asked.digest)?;
    let [kept] = kept.plugins.as_slice() else { return Err(source_changed()) };
    check_installable(&kept.plan)?;
    in_turn(engine, request, &kept.plan.name, try_and_update(engine, request, kept, asked)).await
}

async fn try_and_update(
    engine: &Engine,
    request: &Request,
    kept: &KeptPlugin,
    asked: ApplyUpdate,
) -> Result<Updated> {
    let (plan, old, route) = (&kept.plan, engine.store.plugin(&kept.plan.name)?, kept.update_route());
    let settings = kept
        .settings(&engine.store)
        .change(&engine.environment, request, plan, asked.settings.clone())
        .await?;
    let changes = gate::changes(
        &engine.confinement,
        route,
        &old,
        Side { plan, values: &settings.values, grants: &settings.grants },
    );
    gate::check_signer(&old.plan, plan, &changes)?;
    gate::check_change(route, plan, &changes, &asked.accepts)?;

    let prepared = prepare(engine, request, kept, &asked.digest, None, asked.settings.clone());
    let mut next = request.cancellable(prepared).await?;
    (next.tuning, next.enabled, next.auto_start) = (old.tuning.clone(), old.enabled, old.auto_start);
    engine.confinement.pin_real_paths(plan, &next.values, &mut next.grants);
    let (tools, needs_sign_in) = request.cancellable(try_on_a_copy(engine, request, &old, &mut next)).await?;
    if !gate::accepts_tools(&asked, &next, &tools) {
        return Ok(Updated { switched: false, changes, tools, plugin: overview::summary(engine, &old) });
    }

    let what = match route {
        Route::Reimport => "Changed how it starts.".to_owned(),
        _ => format!("Updated from {} to {}.", old.plan.version_text(), plan.version_text()),
    };
    let log =
        || engine.audit.record(ActivityKind::Approval, &plan.name, &gate::with_approved(what, &changes));
    let plugin = switch(engine, request, next, Kind::Update { kept, needs_sign_in }, log).await?;
    kept.source.save_token_for(&engine.sources, plugin.name()).await;
    Ok(Updated { switched: true, changes, tools, plugin: overview::summary(engine, &plugin) })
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
    match engine.supervisor.trial(request, &on_a_copy).await {
        Err(error) if error.code == ErrorCode::NeedsSignIn => Ok((ToolReview::default(), true)),
        listing => {
            // A description may name its data folder, which will not be the copy.
            let [copy, real] =
                [&on_a_copy, &*next].map(|plugin| serde_json::json!(plugin.plan.data_folder).to_string());
            let text =
                serde_json::to_string(&listing?)?.replace(copy.trim_matches('"'), real.trim_matches('"'));
            next.listing = Arc::new(
                serde_json::from_str::<plugyard_state::mcp::Listing>(&text)?.in_order_of(&old.listing),
            );
            if old.listing.revision.is_none() {
                return Ok((ToolReview::default(), false));
            }
            Ok((engine.pinning.compare(old.name(), old.listing.clone(), next.listing.clone()).await?, false))
        }
    }
}
