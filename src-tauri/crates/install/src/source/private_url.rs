//! A download address with a token in its query. It waits for its approval in memory, and is then kept as a secret.

use plugyard_api::{Result, Secret, failure, message};
use plugyard_state::store::source_owner;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Sources;
use crate::reader::source_changed;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PrivateUrl {
    /// The address without its query.
    pub shown: String,
    whole: Whole,
}

/// Where the whole address is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Whole {
    InMemory { id: String },
    SavedFor { plugin: String },
}

impl PrivateUrl {
    pub fn typed(sources: &Sources, url: &Url) -> Self {
        let whole = Whole::InMemory { id: sources.pasted.keep(url.as_str(), url.to_string()) };
        Self { shown: without_query(url.as_str()).to_owned(), whole }
    }

    /// The saved address for an update of `plugin` from its own `source`.
    pub fn saved(sources: &Sources, plugin: &str, source: &str) -> Option<Self> {
        let is_saved = source.starts_with("https://") && sources.store.source_address(plugin).ok()?.is_some();
        is_saved
            .then(|| Self { shown: source.to_owned(), whole: Whole::SavedFor { plugin: plugin.to_owned() } })
    }

    pub async fn address(&self, sources: &Sources) -> Result<String> {
        let plugin = match &self.whole {
            Whole::InMemory { id } => return sources.pasted.get(id).map_err(|_| source_changed()),
            Whole::SavedFor { plugin } => plugin,
        };
        let saved = match sources.store.source_address(plugin)? {
            Some(entry) => sources.secrets.get(&entry).await?,
            None => None,
        };
        let Secret(address) = saved
            .ok_or_else(|| failure!(SourceNotFound, source_token_gone(plugin), next_source_whole_address))?;
        // The plugin may have moved to another source since, which must not get this token.
        Ok(if without_query(&address) == self.shown { address } else { self.shown.clone() })
    }

    /// Saves the address for a plugin that has just been installed from it. The install stands also if that fails.
    pub async fn save_for(&self, sources: &Sources, plugin: &str) {
        let Whole::InMemory { id } = &self.whole else { return };
        let saved = async {
            let address = Secret(sources.pasted.get(id)?);
            let entry = sources.secrets.write(&source_owner(plugin), "address", address).await?;
            sources.store.set_source_address(plugin, &entry)
        };
        if let Err(error) = saved.await {
            let problem = Some(message!(source_token_not_kept(cause = error)));
            let _ = sources.store.change_update_state(plugin, |state| state.problem = problem);
        }
    }
}

pub(super) fn without_query(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or(address)
}
