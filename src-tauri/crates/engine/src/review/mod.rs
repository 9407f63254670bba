//! Reviews: a source becomes a plan, which is kept under its digest until it is approved.

mod kept;
mod planner;
mod program;

use std::collections::BTreeSet;

pub use kept::{KeptReview, prune};
use plugyard_api::{Error, ErrorCode, PluginReview, Result, Review, ReviewRequest, SettingChanges, Step};
use plugyard_manifest::{Code, Plan, Values, ViewContext, Warning, WarningCode, newly_granted};

pub use self::planner::FILES_FOLDER;
use self::planner::{Choices, Planner};
use crate::confinement;
use crate::engine::{Engine, Request};
use crate::lifecycle::Settings;
use crate::source::Source;

pub async fn open(engine: &Engine, request: &Request, asked: ReviewRequest) -> Result<Review> {
    request.step(Step::Reading);
    let source = Source::locate(&asked.source, asked.link, engine, request)?;
    let mut kept = match asked
        .expect_digest
        .as_deref()
        .and_then(|digest| KeptReview::load(&engine.home, digest).ok())
    {
        // Resolving again could find newer versions than the ones that were reviewed.
        Some(kept) if kept.is_of(&source, &asked) => {
            kept.read_unchanged_source(engine).await?;
            kept
        }
        _ => {
            let choices =
                Choices { name: asked.name, allow_scripts: asked.allow_scripts, approved_builds: Vec::new() };
            let bundle = source.read(engine, asked.offline).await?;
            Planner { engine, request, offline: asked.offline }.plan(source, bundle, choices).await?
        }
    };
    if asked.expect_digest.as_ref().is_some_and(|digest| *digest != kept.digest()) {
        return Err(source_changed());
    }
    if let Some(unknown) =
        asked.only.iter().find(|name| ![&kept.plan.name, &kept.plan.manifest.name].contains(name))
    {
        let hint = format!("It holds one plugin, `{}`.", kept.plan.name);
        return Err(Error::new(
            ErrorCode::PluginNotFound,
            format!("The source has no plugin `{unknown}`."),
            hint,
        ));
    }
    let changes = SettingChanges { values: asked.values, ..SettingChanges::default() };
    let settings =
        Settings::carried_over(engine, &kept.plan).change(engine, request, &kept.plan, changes).await?;
    match asked.expect_digest {
        Some(_) => check_no_wider(engine, &kept, &settings.values)?,
        None => kept.shown_values.clone_from(&settings.values),
    }
    kept.save(&engine.home)?;
    Ok(show(engine, request, &kept, settings).await)
}

/// A digest covers settings as placeholders. Where the review showed a value, another may not grant more.
fn check_no_wider(engine: &Engine, kept: &KeptReview, values: &Values) -> Result<()> {
    let as_shown: Values = values.clone().into_iter().chain(kept.shown_values.clone()).collect();
    let wider =
        newly_granted(&kept.plan.permissions(&as_shown), &kept.plan.permissions(values), &engine.user_home);
    let Some(right) = wider.first() else { return Ok(()) };
    let message = format!("These settings grant more than the review showed: {right}.");
    Err(Error::new(
        ErrorCode::ApprovalNeeded,
        message,
        "Review it again with these settings, and approve that.",
    ))
}

pub async fn preview(engine: &Engine, request: &Request, digest: &str, values: Values) -> Result<Review> {
    let kept = KeptReview::load(&engine.home, digest)?;
    let settings = Settings::carried_over(engine, &kept.plan).with_typed(engine, request, &kept.plan, values);
    Ok(show(engine, request, &kept, settings).await)
}

/// The first of two approvals: runs the builds that the review named, to learn what would be launched.
pub async fn build(engine: &Engine, request: &Request, digest: &str, values: Values) -> Result<Review> {
    let mut kept = KeptReview::load(&engine.home, digest)?;
    if let Code::NeedsBuild { builds, .. } = &kept.plan.code {
        confinement::check_protection(engine, &kept.plan).await?;
        let bundle = kept.read_unchanged_source(engine).await?;
        let choices = Choices { approved_builds: builds.clone(), ..kept.choices };
        kept = Planner { engine, request, offline: false }.plan(kept.source, bundle, choices).await?;
        kept.save(&engine.home)?;
    }
    preview(engine, request, &kept.digest(), values).await
}

async fn show(engine: &Engine, request: &Request, kept: &KeptReview, settings: Settings) -> Review {
    let plan = &kept.plan;
    let environment =
        if plan.undeclared.is_empty() { None } else { Some(engine.environment.of(&request.caller).await) };
    let mut view = plan.view(&ViewContext {
        values: &settings.values,
        grants: &settings.grants,
        secrets: &settings.secret_names().collect::<BTreeSet<_>>(),
        user_home: &engine.user_home,
        in_environment: &|name| environment.as_ref().is_some_and(|variables| variables.contains_key(name)),
    });
    view.add_warnings(confinement::grant_warnings(engine, plan, &view.permissions, &settings.grants));
    let sandbox = confinement::view(engine, plan, &settings.values, &settings.grants).await;
    let installed = engine.store.find_plugin(&plan.name);
    view.add_warnings(
        installed.iter().filter_map(|installed| replacement_warning(&installed.plan, plan)).collect(),
    );
    let replaces = installed.map(|installed| installed.plan.manifest.version.to_string());
    Review {
        digest: kept.digest(),
        plugins: vec![PluginReview { plan: view, sandbox, replaces }],
        skipped: Vec::new(),
    }
}

fn replacement_warning(installed: &Plan, next: &Plan) -> Option<Warning> {
    let message = if !installed.signer.may_be_replaced_by(&next.signer) {
        format!(
            "`{}` is installed from another signer, so this cannot replace it. Give it another name.",
            next.name
        )
    } else if installed.signer.key.is_none() && installed.source != next.source {
        format!(
            "It takes over the secrets, rights and data of a plugin from another source, {}.",
            installed.source
        )
    } else {
        return None;
    };
    Some(Warning::new(WarningCode::OtherSource, message))
}

fn source_changed() -> Error {
    Error::new(
        ErrorCode::SourceChanged,
        "The source is no longer what was reviewed under that digest, so nothing was installed.",
        "Review it again, and approve what it is now.",
    )
}
