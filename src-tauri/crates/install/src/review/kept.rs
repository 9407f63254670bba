//! A review on disk, so that approving it later installs the very versions that it showed.

use std::path::Path;
use std::time::Duration;

use plugyard_api::{Home, Offer, Profile, Result, Skipped, Way};
use plugyard_manifest::{Code, Plan, Values, sha256};
use plugyard_state::request::Request;
use plugyard_state::store::Store;
use serde::{Deserialize, Serialize};

use crate::gate::Route;
use crate::packages::Recipe;
use crate::reader::{Bundle, Candidate, Preset, Reader, source_changed};
use crate::settings::Settings;
use crate::source::{Place, Source, Sources};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Default, Serialize, Deserialize)]
pub struct KeptReview {
    pub plugins: Vec<KeptPlugin>,
    pub skipped: Vec<Skipped>,
    pub profiles: Vec<Profile>,
}

#[derive(Serialize, Deserialize)]
pub struct KeptPlugin {
    pub source: Source,
    pub plan: Plan,
    pub recipe: Option<Recipe>,
    pub(super) choices: Choices,
    /// The settings with which it was last shown.
    pub(super) shown_values: Values,
    #[serde(default)]
    pub origin: Origin,
}

/// Which of its source's plugins it is, and what came with it.
#[derive(Default, Serialize, Deserialize)]
pub struct Origin {
    /// `None` for the only one.
    pub candidate: Option<String>,
    pub foreign_name: String,
    pub ways: Vec<Way>,
    pub is_foreign: bool,
    /// The settings for which the source holds a key.
    pub keys: Vec<String>,
    pub preset: Option<Preset>,
    /// The entries that adopting it rewires.
    pub places: Vec<Place>,
    #[serde(default)]
    pub offers: Vec<Offer>,
}

impl KeptReview {
    /// Covers the plans, and whatever else approving them would do.
    pub fn digest(&self) -> String {
        let plans = Plan::digest(&self.plugins.iter().map(|plugin| plugin.plan.clone()).collect::<Vec<_>>());
        let extras: Vec<_> =
            self.plugins.iter().map(|plugin| (&plugin.origin.preset, &plugin.origin.places)).collect();
        if self.profiles.is_empty()
            && extras.iter().all(|(preset, places)| preset.is_none() && places.is_empty())
        {
            return plans;
        }
        sha256(serde_json::json!([plans, extras, self.profiles]).to_string())
    }

    pub fn load(home: &Home, digest: &str) -> Result<Self> {
        let is_digest = digest.len() == 64 && digest.chars().all(|digit| digit.is_ascii_hexdigit());
        let text = is_digest
            .then(|| fs_err::read(home.reviews_folder().join(digest)).ok())
            .flatten()
            .unwrap_or_default();
        let kept = serde_json::from_slice::<Self>(&text).ok();
        kept.filter(|kept| kept.digest() == digest && kept.plugins.iter().all(KeptPlugin::has_the_plans_lock))
            .ok_or_else(source_changed)
    }

    pub(super) fn save(&self, home: &Home) -> Result<()> {
        plugyard_state::whole_file::write_private(
            &home.reviews_folder().join(self.digest()),
            &serde_json::to_vec(self)?,
        )
    }
}

impl KeptPlugin {
    pub fn answers_to(&self, name: &str) -> bool {
        [&self.plan.name, &self.plan.manifest.name, &self.origin.foreign_name].iter().any(|own| *own == name)
            || self.origin.places.iter().any(|place| place.name() == name)
    }

    /// The route by which it replaces the installed plugin, if it is applied as an update.
    pub fn update_route(&self) -> Route {
        if matches!(self.source, Source::Reimport(_)) { Route::Reimport } else { Route::Update }
    }

    pub fn way(&self) -> Option<&str> {
        self.choices.way.as_deref()
    }

    /// With what its source brings along. The source's keys count as set, and have no values yet.
    pub fn settings(&self, store: &Store) -> Settings {
        Settings::carried_over(store, &self.plan)
            .with_preset(self.origin.preset.as_ref())
            .with_keys(self.origin.keys.iter().map(|name| (name.clone(), String::new())))
    }

    fn has_the_plans_lock(&self) -> bool {
        match (&self.plan.code, &self.recipe) {
            (Code::Package(package), Some(recipe)) => package.lock_sha256 == sha256(&recipe.lock),
            (Code::Package(_), None) | (_, Some(_)) => false,
            (_, None) => true,
        }
    }

    pub(super) async fn read_candidate(&self, sources: &Sources, request: &Request) -> Result<Candidate> {
        let candidates = self.source.read(sources, request, false).await?.candidates;
        let is_it =
            |candidate: &Candidate| self.origin.candidate.as_ref().is_none_or(|name| *name == candidate.name);
        candidates
            .into_iter()
            .find(is_it)
            .filter(|found| found.preset == self.origin.preset)
            .ok_or_else(source_changed)
    }

    /// Reads the source again, and refuses it if a byte or its signer's standing has changed.
    pub async fn read_unchanged_source(&self, sources: &Sources, request: &Request) -> Result<Bundle> {
        let candidate = self.read_candidate(sources, request).await?;
        let route = candidate
            .routes
            .iter()
            .find(|route| self.choices.way.as_ref().is_none_or(|way| *way == route.way.id));
        let bundle = route
            .ok_or_else(source_changed)?
            .bundle(&sources.http, request, Reader::new(&sources.store, request)?, false)
            .await?;
        let is_unchanged = bundle.hashes == self.plan.files
            && bundle.signer == self.plan.signer
            && bundle.keys.keys().eq(&self.origin.keys)
            && bundle.read.text == self.plan.manifest_text.as_deref().unwrap_or_default();
        if is_unchanged { Ok(bundle) } else { Err(source_changed()) }
    }
}

/// Deletes the reviews that are old, and those in which Plugyard 0.2.0 kept an address with a token.
pub fn prune(home: &Home) {
    delete_reviews(home, |file| {
        let age = file.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > KEPT_FOR)
            || has_plugin(
                file,
                |plugin| matches!(&plugin.source, Source::Url(url) if *url != plugin.plan.source),
            )
    });
}

/// A review holds the settings with which it was shown, and one of those has become a secret.
pub fn forget_reviews_of(home: &Home, name: &str) {
    delete_reviews(home, |file| has_plugin(file, |plugin| plugin.plan.name == name));
}

fn has_plugin(file: &Path, is_it: impl Fn(&KeptPlugin) -> bool) -> bool {
    let kept = fs_err::read(file).ok().and_then(|text| serde_json::from_slice::<KeptReview>(&text).ok());
    kept.is_some_and(|kept| kept.plugins.iter().any(is_it))
}

fn delete_reviews(home: &Home, should_go: impl Fn(&Path) -> bool) {
    let files = fs_err::read_dir(home.reviews_folder()).into_iter().flatten().flatten();
    for file in files.map(|file| file.path()).filter(|file| should_go(file)) {
        let _ = fs_err::remove_file(file);
    }
}

/// What the user has chosen that shapes the plan.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub name: Option<String>,
    pub allow_scripts: bool,
    pub approved_builds: Vec<String>,
    /// Once planned, the way that was taken.
    pub way: Option<String>,
    pub unconfined: bool,
}
