//! Reviews: a source becomes plans, which are kept under their digest until they are approved.

mod addressing;
mod kept;
mod offers;
mod outlook;
mod planner;
mod risks;

mod view;

use std::sync::Arc;

use futures_util::{FutureExt, StreamExt};
use plugyard_api::{
    BuildApproval, Error, ErrorCode, Lock, Result, Review, ReviewRequest, Revise, SettingChanges, Skipped,
    Step,
};
use plugyard_manifest::{Code, Values};
use plugyard_runtime::confinement::Confinement;
use plugyard_state::State;
use plugyard_state::environment::Environment;
use plugyard_state::paths::Paths;
use plugyard_state::policy::Policies;
use plugyard_state::request::Request;
use plugyard_state::store::Store;

pub use self::addressing::no_such_plugin;
use self::planner::Planner;
use crate::earlier_state;
use crate::packages::{Packages, lock_file_name};
use crate::reader::{Candidate, Contents, source_changed};
use crate::source::{Place, Source, Sources};
pub use kept::{Choices, KeptPlugin, KeptReview, forget_reviews_of, prune};

/// Each is resolved with a registry, and a person has to read it.
const MAX_PLUGINS_ONLINE: usize = 50;
const RESOLVED_AT_ONCE: usize = 4;

/// Makes, keeps and shows reviews.
#[derive(Clone)]
pub struct Reviews {
    pub(crate) paths: Arc<Paths>,
    pub(crate) store: Arc<Store>,
    pub(crate) environment: Arc<Environment>,
    pub(crate) policies: Arc<Policies>,
    pub(crate) confinement: Confinement,
    pub(crate) sources: Sources,
    pub(crate) packages: Packages,
}

impl Reviews {
    pub fn new(state: &State, confinement: Confinement, sources: Sources, packages: Packages) -> Self {
        let State { paths, store, environment, policies, .. } = state.clone();
        Self { paths, store, environment, policies, confinement, sources, packages }
    }
}

/// One plugin to plan.
pub struct Wanted {
    pub source: Source,
    pub candidate: Candidate,
    pub choices: Choices,
    pub places: Vec<Place>,
}

impl Reviews {
    pub async fn open(&self, request: &Request, asked: ReviewRequest) -> Result<Review> {
        request.step(Step::Reading);
        let source = Source::locate(&asked.source, asked.link, &self.sources, request)?;
        let earlier =
            asked.expect_digest.as_deref().and_then(|digest| KeptReview::load(&self.paths.home, digest).ok());
        // Resolving again could find newer versions than the ones that were reviewed.
        let kept = match earlier.filter(|kept| is_of(kept, &source, &asked)) {
            Some(kept) => {
                for plugin in &kept.plugins {
                    plugin.read_unchanged_source(&self.sources, request).await?;
                }
                kept
            }
            None => self.plan_source(request, source, &asked).await?,
        };
        kept.check_names(&asked.only)?;
        self.present(request, kept, asked.values, asked.expect_digest).await
    }

    async fn plan_source(
        &self,
        request: &Request,
        source: Source,
        asked: &ReviewRequest,
    ) -> Result<KeptReview> {
        let Contents { mut candidates, mut skipped, profiles, is_import } =
            source.read(&self.sources, request, asked.offline).await?;
        let is_known = |name: &&String| {
            asked.name.as_ref() == Some(name)
                || candidates.iter().any(|candidate| candidate.answers_to(name))
                || skipped.iter().any(|skipped| skipped.name == **name)
        };
        if let Some(unknown) = asked.only.iter().chain(&asked.unconfined).find(|name| !is_known(name)) {
            return Err(no_such_plugin(unknown, candidates.iter().map(|candidate| candidate.name.as_str())));
        }
        if is_import && !asked.only.is_empty() {
            candidates.retain(|candidate| asked.only.iter().any(|name| candidate.answers_to(name)));
            skipped.retain(|skipped| asked.only.contains(&skipped.name));
        }
        let count = candidates.len();
        if (count > 1 && asked.name.is_some()) || (count > MAX_PLUGINS_ONLINE && !asked.offline) {
            let message = format!("The source holds {count} plugins, which is too many for this.");
            return Err(Error::new(
                ErrorCode::Usage,
                message,
                "Choose with `--only NAME`. `review --offline` lists them all.",
            ));
        }
        let wanted = |candidate: Candidate| {
            let has_way =
                |way: &String| count == 1 || candidate.routes.iter().any(|route| route.way.id == *way);
            let choices = Choices {
                name: asked.name.clone(),
                allow_scripts: asked.allow_scripts,
                approved_builds: Vec::new(),
                way: asked.way.clone().filter(has_way),
                unconfined: asked
                    .unconfined
                    .iter()
                    .any(|name| candidate.answers_to(name) || asked.name.as_ref() == Some(name)),
            };
            Wanted { source: source.clone(), candidate, choices, places: Vec::new() }
        };
        let mut kept = KeptReview { plugins: Vec::new(), skipped, profiles };
        for (name, error) in self
            .plan_all(request, candidates.into_iter().map(wanted).collect(), asked.offline, &mut kept)
            .await
        {
            if !is_import || error.code == ErrorCode::Usage {
                return Err(error);
            }
            kept.skipped.push(Skipped::failed(name, error));
        }
        Ok(kept)
    }

    /// Adds to `kept` those that can be planned, and returns why each other cannot.
    pub async fn plan_all(
        &self,
        request: &Request,
        wanted: Vec<Wanted>,
        offline: bool,
        kept: &mut KeptReview,
    ) -> Vec<(String, Error)> {
        let planner = &Planner { reviews: self, request, offline };
        let plan = |Wanted { source, candidate, choices, places }| async move {
            let mut plugin = planner
                .plan(&source, &candidate, choices)
                .await
                .map_err(|error| (candidate.foreign_name, error))?;
            plugin.origin.places = places;
            Ok(plugin)
        };
        let pending: Vec<_> = wanted.into_iter().map(|wanted| plan(wanted).boxed()).collect();
        let planned: Vec<_> = futures_util::stream::iter(pending).buffered(RESOLVED_AT_ONCE).collect().await;
        planned
            .into_iter()
            .filter_map(|planned| planned.map(|plugin| kept.plugins.push(plugin)).err())
            .collect()
    }

    /// Checks the values, keeps the review, and shows it.
    pub async fn present(
        &self,
        request: &Request,
        mut kept: KeptReview,
        values: Values,
        expect_digest: Option<String>,
    ) -> Result<Review> {
        if expect_digest.as_ref().is_some_and(|digest| *digest != kept.digest()) {
            return Err(source_changed());
        }
        let divided = kept.divide(SettingChanges { values, ..SettingChanges::default() })?;
        let mut all = Vec::new();
        for (plugin, changes) in kept.plugins.iter_mut().zip(divided) {
            let settings = plugin
                .settings(&self.store)
                .change(&self.environment, request, &plugin.plan, changes)
                .await?;
            match expect_digest {
                Some(_) => self.check_no_wider(plugin, &settings.values)?,
                None => plugin.shown_values.clone_from(&settings.values),
            }
            all.push(settings);
        }
        kept.save(&self.paths.home)?;
        Ok(self.show(request, &kept, all).await)
    }

    /// A digest covers settings as placeholders. Where the review showed a value, another may not grant more.
    fn check_no_wider(&self, kept: &KeptPlugin, values: &Values) -> Result<()> {
        let as_shown: Values = values.clone().into_iter().chain(kept.shown_values.clone()).collect();
        let wider =
            self.confinement.widenings(&kept.plan.permissions(&as_shown), &kept.plan.permissions(values));
        let Some(right) = wider.first() else { return Ok(()) };
        let message = format!("These settings grant more than the review showed: {right}.");
        Err(Error::new(
            ErrorCode::ApprovalNeeded,
            message,
            "Review it again with these settings, and approve that.",
        ))
    }

    pub async fn preview(&self, request: &Request, digest: &str, values: Values) -> Result<Review> {
        let kept = KeptReview::load(&self.paths.home, digest)?;
        let settings = kept.plugins.iter().enumerate().map(|(index, plugin)| {
            let mut own = values.clone();
            own.retain(|key, _| kept.owner(key) == Ok(index));
            plugin.settings(&self.store).with_typed(request, &plugin.plan, own)
        });
        Ok(self.show(request, &kept, settings.collect()).await)
    }

    pub fn lock(&self, digest: &str) -> Result<Option<Lock>> {
        Ok(KeptReview::load(&self.paths.home, digest)?.plugins.into_iter().find_map(|plugin| {
            match (plugin.plan.code, plugin.recipe) {
                (Code::Package(package), Some(recipe)) => {
                    Some(Lock { file_name: lock_file_name(package.ecosystem).to_owned(), text: recipe.lock })
                }
                _ => None,
            }
        }))
    }

    /// The first of two approvals: runs the builds that the review named, to learn what would be launched.
    pub async fn build(&self, request: &Request, asked: BuildApproval) -> Result<Review> {
        let BuildApproval { digest, values, is_update, accepts } = asked;
        let mut kept = KeptReview::load(&self.paths.home, &digest)?;
        risks::check_builds(&kept, is_update, &accepts)?;
        for mut plugin in std::mem::take(&mut kept.plugins) {
            let built = async {
                let Code::NeedsBuild { builds, .. } = &plugin.plan.code else { return Ok(()) };
                self.confinement.check_protection(&plugin.plan).await?;
                plugin.read_unchanged_source(&self.sources, request).await?;
                let choices = Choices { approved_builds: builds.clone(), ..plugin.choices.clone() };
                self.plan_again(request, &mut plugin, choices).await
            };
            match built.await {
                Ok(()) => kept.plugins.push(plugin),
                // A server that does not build stays as it is, and stops the adoption of no other.
                Err(error) if !plugin.origin.places.is_empty() => {
                    kept.skipped.push(Skipped::failed(plugin.plan.name, error))
                }
                Err(error) => return Err(error),
            }
        }
        kept.save(&self.paths.home)?;
        self.preview(request, &kept.digest(), values).await
    }

    pub async fn revise(&self, request: &Request, asked: Revise) -> Result<Review> {
        let mut kept = KeptReview::load(&self.paths.home, &asked.digest)?;
        kept.check_names(std::slice::from_ref(&asked.name))?;
        for plugin in kept.plugins.iter_mut().filter(|plugin| plugin.plan.name == asked.name) {
            let before = plugin.choices.clone();
            let choices = Choices {
                way: asked.way.clone().or(before.way.clone()),
                unconfined: asked.unconfined.unwrap_or(before.unconfined),
                ..before
            };
            self.plan_again(request, plugin, choices).await?;
        }
        kept.save(&self.paths.home)?;
        self.preview(request, &kept.digest(), asked.values).await
    }

    async fn plan_again(&self, request: &Request, plugin: &mut KeptPlugin, choices: Choices) -> Result<()> {
        let candidate = plugin.read_candidate(&self.sources, request).await?;
        let mut planned = Planner { reviews: self, request, offline: false }
            .plan(&plugin.source, &candidate, choices)
            .await?;
        planned.origin.places = std::mem::take(&mut plugin.origin.places);
        let was_accepted =
            |id: &str| plugin.origin.offers.iter().any(|offer| offer.accepted && offer.id == id);
        earlier_state::accept(&mut planned.plan, &mut planned.origin.offers, |offer| was_accepted(&offer.id));
        *plugin = planned;
        Ok(())
    }
}

/// A choice that `asked` leaves out is taken from the review; one that it adds makes it another review.
fn is_of(kept: &KeptReview, source: &Source, asked: &ReviewRequest) -> bool {
    !kept.plugins.is_empty()
        && kept.plugins.iter().all(|KeptPlugin { source: own, plan, choices, .. }| {
            own == source
                && asked.name.as_ref().is_none_or(|name| *name == plan.name)
                && (choices.allow_scripts || !asked.allow_scripts)
                && (asked.way.is_none() || choices.way.is_none() || asked.way == choices.way)
                && (choices.unconfined || !asked.unconfined.contains(&plan.name))
        })
}
