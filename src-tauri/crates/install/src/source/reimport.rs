//! The source of a new plan for an imported plugin that is installed.

use plugyard_api::Result;
use plugyard_state::Installed;
use serde::{Deserialize, Serialize};

use super::Sources;
use crate::reader::{Bundle, Candidate, Contents, source_changed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reimport {
    plugin: String,
    /// The digest of the plan that it starts from.
    digest: String,
    /// The source that the plugin keeps.
    pub shown: String,
    /// The id of its new bundle, which may hold a secret and so waits in memory.
    id: String,
    /// The user has changed how it starts. Otherwise it is imported afresh.
    pub is_edit: bool,
}

impl Reimport {
    pub fn new(sources: &Sources, plugin: &Installed, bundle: Bundle, is_edit: bool) -> Self {
        let id = sources.reimported.keep(&plugyard_state::random::token(), bundle);
        Self {
            plugin: plugin.name().to_owned(),
            digest: plugin.digest.clone(),
            shown: plugin.plan.source.clone(),
            id,
            is_edit,
        }
    }

    pub(super) fn read(&self, sources: &Sources) -> Result<Contents> {
        let is_current = sources.store.plugin(&self.plugin)?.digest == self.digest;
        let bundle =
            sources.reimported.get(&self.id).ok().filter(|_| is_current).ok_or_else(source_changed)?;
        Ok(Contents { candidates: vec![Candidate::new(self.plugin.clone(), bundle)], ..Contents::default() })
    }
}
