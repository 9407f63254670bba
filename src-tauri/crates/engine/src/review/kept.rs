//! A review on disk, so that approving it later installs the very versions that it showed.

use std::io::Write;
use std::time::Duration;

use plugyard_api::{Home, Result, ReviewRequest};
use plugyard_manifest::{Code, Plan, sha256};
use serde::{Deserialize, Serialize};

use super::planner::Choices;
use super::source_changed;
use crate::engine::Engine;
use crate::packages::Recipe;
use crate::source::{Bundle, Source};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub struct KeptReview {
    pub source: Source,
    pub plan: Plan,
    pub recipe: Option<Recipe>,
    pub(super) choices: Choices,
    /// The settings with which it was last shown.
    pub(super) shown_values: plugyard_manifest::Values,
}

impl KeptReview {
    pub fn digest(&self) -> String {
        Plan::digest(std::slice::from_ref(&self.plan))
    }

    pub fn load(home: &Home, digest: &str) -> Result<Self> {
        let is_digest = digest.len() == 64 && digest.chars().all(|digit| digit.is_ascii_hexdigit());
        let text = is_digest.then(|| fs_err::read(home.reviews_folder().join(digest)).ok()).flatten();
        let kept = text.and_then(|text| serde_json::from_slice::<Self>(&text).ok());
        kept.filter(|kept| kept.digest() == digest && kept.has_the_plans_lock()).ok_or_else(source_changed)
    }

    /// A choice that `asked` leaves out is taken from the review; one that it adds makes it another review.
    pub(super) fn is_of(&self, source: &Source, asked: &ReviewRequest) -> bool {
        self.source == *source
            && asked.name.as_ref().is_none_or(|name| *name == self.plan.name)
            && (self.choices.allow_scripts || !asked.allow_scripts)
    }

    fn has_the_plans_lock(&self) -> bool {
        match (&self.plan.code, &self.recipe) {
            (Code::Package(package), Some(recipe)) => package.lock_sha256 == sha256(&recipe.lock),
            (Code::Package(_), None) | (_, Some(_)) => false,
            (_, None) => true,
        }
    }

    pub(super) fn save(&self, home: &Home) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(home.scratch_folder())?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.persist(home.reviews_folder().join(self.digest())).map_err(std::io::Error::from)?;
        Ok(())
    }

    /// Reads the source again, and refuses it if a byte or its signer's standing has changed.
    pub async fn read_unchanged_source(&self, engine: &Engine) -> Result<Bundle> {
        let bundle = self.source.read(engine, false).await?;
        if bundle.hashes == self.plan.files && bundle.signer == self.plan.signer {
            Ok(bundle)
        } else {
            Err(source_changed())
        }
    }
}

pub fn prune(home: &Home) {
    for file in fs_err::read_dir(home.reviews_folder()).into_iter().flatten().flatten() {
        let age = file.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs_err::remove_file(file.path());
        }
    }
}
