//! Finds a plugin's next version. Installing it is `lifecycle`'s job.

mod background;
mod latest;

use futures_util::{FutureExt, StreamExt};
use plugyard_api::{
    CheckUpdates, Event, PreviousVersion, Result, Review, Skipped, Step, UpdateChoices, UpdateRequest,
    UpdateStatus,
};
use plugyard_install::gate::{self, Route};
use plugyard_install::reader::{Candidate, Target};
use plugyard_install::review::{self, Choices, KeptReview, Wanted};
use plugyard_install::source::Source;
use plugyard_manifest::{Code, Mode, Plan};
use plugyard_state::clock;
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use crate::engine::Engine;
pub use background::keep_up;

const CHECKED_AT_ONCE: usize = 4;

/// `Err` says why there is nothing to install.
type Next = std::result::Result<KeptReview, String>;

pub fn status(engine: &Engine, plugin: &Installed) -> UpdateStatus {
    let upkeep = engine.store.upkeep(plugin.name()).unwrap_or_default();
    let previous = engine.store.previous(plugin.name()).ok().flatten().map(|previous| PreviousVersion {
        version: previous.plan.version_text(),
        changes: gate::changes(&engine.confinement, Route::Rollback, plugin, previous.side()),
        has_data: previous.data_copy().is_dir(),
    });
    UpdateStatus {
        name: plugin.name().to_owned(),
        installed: plugin.plan.version_text(),
        available: upkeep.available,
        checked_at: upkeep.checked_at.map(clock::text),
        problem: upkeep.problem,
        held: upkeep.held,
        automatic: upkeep.automatic,
        may_be_automatic: gate::check_automatic(&plugin.plan).is_ok(),
        has_source: latest::has_source(&plugin.plan),
        previous,
    }
}

pub fn choose(
    engine: &Engine,
    UpdateChoices { name, held, automatic }: UpdateChoices,
) -> Result<UpdateStatus> {
    let plugin = engine.store.plugin(&name)?;
    if automatic == Some(true) {
        gate::check_automatic(&plugin.plan)?;
    }
    engine.store.change_upkeep(&name, |upkeep| {
        (upkeep.held, upkeep.automatic) =
            (held.unwrap_or(upkeep.held), automatic.unwrap_or(upkeep.automatic));
    })?;
    engine.events.announce(Event::PluginsChanged);
    Ok(status(engine, &plugin))
}

pub async fn check(
    engine: &Engine,
    request: &Request,
    CheckUpdates { names }: CheckUpdates,
) -> Result<Vec<UpdateStatus>> {
    let plugins = if names.is_empty() {
        engine.store.plugins()
    } else {
        names.iter().map(|name| engine.store.plugin(name)).collect::<Result<_>>()?
    };
    engine.catalogs.refresh_for(request, &plugins).await;
    let pending: Vec<_> = plugins.iter().map(|plugin| check_one(engine, request, plugin).boxed()).collect();
    futures_util::stream::iter(pending).buffered(CHECKED_AT_ONCE).count().await;
    Ok(plugins.iter().map(|plugin| status(engine, plugin)).collect())
}

/// Remembers what it found, or why it could not look.
async fn check_one(engine: &Engine, request: &Request, plugin: &Installed) -> Result<Next> {
    let next = find(engine, request, plugin, None, false).await;
    note(engine, plugin, &next)?;
    next
}

fn note(engine: &Engine, plugin: &Installed, next: &Result<Next>) -> Result<()> {
    let catalogs_problem = engine.catalogs.problem_of(&plugin.plan);
    engine.store.change_upkeep(plugin.name(), |upkeep| {
        upkeep.checked_at = Some(clock::now());
        upkeep.problem = next.as_ref().err().map(|error| error.headline().to_owned()).or(catalogs_problem);
        if let Ok(next) = next {
            upkeep.available =
                next.as_ref().ok().and_then(|kept| Some(kept.plugins.first()?.plan.version_text()));
        }
    })?;
    engine.events.announce(Event::PluginsChanged);
    Ok(())
}

pub async fn review(engine: &Engine, request: &Request, asked: UpdateRequest) -> Result<Review> {
    request.step(Step::Reading);
    let plugin = engine.store.plugin(&asked.name)?;
    let from = asked
        .from
        .as_deref()
        .map(|typed| Source::locate(typed, false, &engine.sources, request))
        .transpose()?;
    let next = if engine.store.upkeep(&asked.name)?.held {
        Err(format!("It is held at version {}.", plugin.plan.version_text()))
    } else if from.is_some() {
        find(engine, request, &plugin, from, asked.allow_scripts).await?
    } else {
        engine.catalogs.refresh_for(request, std::slice::from_ref(&plugin)).await;
        let next = find(engine, request, &plugin, None, asked.allow_scripts).await;
        note(engine, &plugin, &next)?;
        next?
    };
    let kept = next.unwrap_or_else(|reason| KeptReview {
        skipped: vec![Skipped::because(asked.name, reason)],
        ..KeptReview::default()
    });
    engine.reviews.present(request, kept, asked.values, None).await
}

/// From its own source only a newer version counts. From another, any that differs.
async fn find(
    engine: &Engine,
    request: &Request,
    plugin: &Installed,
    from: Option<Source>,
    allow_scripts: bool,
) -> Result<Next> {
    let (plan, upkeep, is_chosen) = (&plugin.plan, engine.store.upkeep(plugin.name())?, from.is_some());
    let Some(source) = from.map(Ok).or_else(|| latest::source_of(engine, request, plan)).transpose()? else {
        return Ok(Err("It has no source with versions.".to_owned()));
    };
    let up_to_date = || {
        let doubt = engine
            .catalogs
            .problem_of(plan)
            .map(|problem| format!(" That is by an earlier copy of its catalog. {problem}"));
        Ok(Err(format!("It is up to date, at version {}.{}", plan.version_text(), doubt.unwrap_or_default())))
    };
    let mut contents = source.read(&engine.sources, request, false).await?;
    let count = contents.candidates.len();
    let is_it = |candidate: &Candidate| {
        count == 1
            || [upkeep.candidate.as_ref(), Some(&plan.manifest.name), Some(&plan.name)]
                .contains(&Some(&candidate.name))
    };
    let Some(index) = contents.candidates.iter().position(is_it) else {
        return Err(if contents.skipped.is_empty() {
            review::no_such_plugin(&plan.name, [].into_iter())
        } else {
            Skipped::as_error(&contents.skipped)
        });
    };
    let candidate = contents.candidates.swap_remove(index);
    if let (Target::Here(bundle), false) = (&candidate.routes[0].target, is_chosen) {
        let may_hide_a_newer_package = matches!(&plan.code, Code::Package(package) if !package.lock_shipped);
        if bundle.read.manifest.version <= plan.manifest.version && !may_hide_a_newer_package {
            return up_to_date();
        }
    }

    let choices = Choices {
        name: Some(plan.name.clone()),
        allow_scripts: allow_scripts
            || matches!(&plan.code, Code::Package(package) if package.runs_install_scripts),
        approved_builds: Vec::new(),
        way: upkeep.way.filter(|way| candidate.routes.iter().any(|route| route.way.id == *way)),
        unconfined: plan.mode == Mode::Host,
    };
    let mut kept = KeptReview::default();
    let wanted = vec![Wanted { source, candidate, choices, places: Vec::new() }];
    if let Some((_, error)) = engine.reviews.plan_all(request, wanted, false, &mut kept).await.pop() {
        return Err(error);
    }
    let pinned_source = if let Code::Package(package) = &plan.code { package.source.as_ref() } else { None };
    let is_new = |next: &Plan| match &next.code {
        _ if is_chosen => {
            next.install_folder != plan.install_folder
                || next.manifest != plan.manifest
                || next.signer.key != plan.signer.key
        }
        // The build of a repository is named after its commit.
        Code::NeedsBuild { builds, .. } if pinned_source.is_some() => {
            !builds.iter().any(|build| pinned_source.is_some_and(|source| source.starts_with(build)))
        }
        // Often only its build can tell its version.
        Code::NeedsBuild { .. } => {
            next.manifest.version > plan.manifest.version
                || matches!(&plan.code, Code::Package(package) if package.source_builds.is_empty())
        }
        _ => next.release() > plan.release(),
    };
    if kept.plugins.iter().any(|next| is_new(&next.plan)) { Ok(Ok(kept)) } else { up_to_date() }
}
