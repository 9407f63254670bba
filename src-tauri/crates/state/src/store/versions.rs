//! What updating a plugin needs to remember: its source, its last check, its files and the version before.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use plugyard_api::Result;
use plugyard_manifest::{Grants, Plan, Side, Values};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Installed, Json, SecretEntry, Store};
use crate::environment::Variables;
use crate::mcp::Listing;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Upkeep {
    /// Which of its source's plugins it is.
    pub candidate: Option<String>,
    pub way: Option<String>,
    pub held: bool,
    pub automatic: bool,
    /// When its source was asked for a version newer than the installed one, in seconds since 1970.
    pub checked_at: Option<u64>,
    /// When the installed version came. The daily check waits a day from then too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switched_at: Option<u64>,
    pub available: Option<String>,
    pub problem: Option<String>,
    /// It was rolled back from, so it is not installed again by itself.
    pub rejected: Option<String>,
    /// False for what Plugyard 0.2.0 installed, until the user has taken or declined its new review.
    pub new_review_answered: bool,
    /// The user has changed how it starts, so its original entry no longer says that.
    pub launch_edited: bool,
}

impl Upkeep {
    /// What the last check found was about the version that is `left`, so it no longer holds.
    pub fn note_rollback(&mut self, left: Option<String>, now: u64) {
        (self.checked_at, self.available, self.problem) = (None, None, None);
        (self.rejected, self.switched_at) = (left, Some(now));
    }
}

#[derive(Serialize, Deserialize)]
pub struct Previous {
    pub plan: Plan,
    digest: String,
    pub values: Values,
    pub grants: Grants,
    secrets: BTreeMap<String, SecretEntry>,
    /// Those whose settings the next version no longer has under that name.
    kept_secrets: Vec<String>,
    environment: Variables,
    pub listing: Listing,
    /// Seconds since 1970.
    pub replaced_at: u64,
    /// Where the copy of its data is, if the usual place held that of the version before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    data_copy: Option<PathBuf>,
}

/// What becomes of the previous version when a plugin is saved.
pub enum History {
    Keep,
    Clear,
    Set(Box<Previous>),
}

impl Previous {
    /// `earlier` is the previous version until this one is saved, and its data must stay whole until then.
    pub fn of(old: &Installed, next: &Plan, now: u64, earlier: Option<&Self>) -> Self {
        let is_taken = earlier.is_some_and(|earlier| earlier.data_copy() == beside(&old.plan, "data"));
        let is_dropped = |name: &&String| {
            next.manifest.migrated(&old.plan.manifest.version, name).as_ref() != Some(name)
                || !next.manifest.setting(name).is_some_and(|setting| next.can_be_secret(setting))
        };
        Self {
            plan: old.plan.clone(),
            digest: old.digest.clone(),
            values: old.values.clone(),
            grants: old.grants.clone(),
            secrets: old.secrets.clone(),
            kept_secrets: old.secrets.keys().filter(is_dropped).cloned().collect(),
            environment: old.environment.clone(),
            listing: Listing::clone(&old.listing),
            replaced_at: now,
            data_copy: is_taken.then(|| beside(&old.plan, "data2")),
        }
    }

    pub fn side(&self) -> Side<'_> {
        Side { plan: &self.plan, values: &self.values, grants: &self.grants }
    }

    /// The plugin's data as it was when this version was replaced.
    pub fn data_copy(&self) -> PathBuf {
        self.data_copy.clone().unwrap_or_else(|| beside(&self.plan, "data"))
    }

    /// Where today's data waits while a rollback that restores the copy is not committed yet.
    pub fn data_set_aside(&self) -> PathBuf {
        beside(&self.plan, &format!("data-since-{}", self.replaced_at))
    }

    /// For a value that this version held as plain text.
    pub fn add_secret(&mut self, setting: String, entry: SecretEntry, current: &Installed) {
        if !current.secrets.contains_key(&setting) {
            self.kept_secrets.push(setting.clone());
        }
        self.secrets.insert(setting, entry);
    }

    /// A secret that has been changed since stays changed: the old one may be revoked.
    pub fn restored(self, current: &Installed) -> Installed {
        let secret = |name: &String| {
            let now_called = current.plan.manifest.migrated(&self.plan.manifest.version, name);
            let kept = self.secrets.get(name).filter(|_| self.kept_secrets.contains(name));
            Some((name.clone(), now_called.and_then(|name| current.secrets.get(&name)).or(kept)?.clone()))
        };
        let declared = self
            .plan
            .manifest
            .config
            .iter()
            .filter(|setting| setting.secret || self.secrets.contains_key(&setting.name));
        let secrets = declared.filter_map(|setting| secret(&setting.name)).collect();
        let Self { plan, digest, values, grants, environment, listing, .. } = self;
        Installed {
            plan,
            digest,
            values,
            grants,
            secrets,
            environment,
            listing: Arc::new(listing),
            ..current.clone()
        }
    }
}

fn beside(plan: &Plan, extension: &str) -> PathBuf {
    PathBuf::from(format!("{}.{extension}", plan.install_folder))
}

pub(super) fn write_upkeep(
    database: &Connection,
    plugin: &str,
    change: impl FnOnce(&mut Upkeep),
) -> rusqlite::Result<()> {
    let before: Upkeep =
        record(database, "SELECT record FROM upkeep WHERE plugin = ?", plugin)?.unwrap_or_default();
    let mut upkeep = before.clone();
    change(&mut upkeep);
    if upkeep == before {
        return Ok(());
    }
    // It may have been removed meanwhile.
    let insert = "INSERT OR REPLACE INTO upkeep SELECT name, ? FROM plugins WHERE name = ?";
    database.execute(insert, params![Json(&upkeep), plugin]).map(drop)
}

pub(super) fn write_history(
    database: &Connection,
    plugin: &str,
    history: &History,
) -> rusqlite::Result<usize> {
    match history {
        History::Keep => Ok(0),
        History::Clear => database.execute("DELETE FROM previous_versions WHERE plugin = ?", [plugin]),
        History::Set(previous) => {
            let kept: Vec<_> = previous
                .kept_secrets
                .iter()
                .filter_map(|name| Some(&previous.secrets.get(name)?.account))
                .collect();
            database.execute(
                "INSERT OR REPLACE INTO previous_versions VALUES (?, ?, ?)",
                params![plugin, Json(previous), Json(kept)],
            )
        }
    }
}

impl Store {
    pub fn upkeep(&self, plugin: &str) -> Result<Upkeep> {
        Ok(self.record("SELECT record FROM upkeep WHERE plugin = ?", plugin)?.unwrap_or_default())
    }

    pub fn change_upkeep(&self, plugin: &str, change: impl FnOnce(&mut Upkeep)) -> Result<()> {
        self.transaction(|database| write_upkeep(database, plugin, change))
    }

    pub fn previous(&self, plugin: &str) -> Result<Option<Previous>> {
        self.record("SELECT record FROM previous_versions WHERE plugin = ?", plugin)
    }

    pub fn file_hashes(&self, folder: &str) -> Result<Option<BTreeMap<String, String>>> {
        self.record("SELECT hashes FROM installed_files WHERE folder = ?", folder)
    }

    /// `None` forgets them.
    pub fn set_file_hashes(&self, folder: &str, hashes: Option<&BTreeMap<String, String>>) -> Result<()> {
        self.transaction(|database| match hashes {
            Some(hashes) => database.execute(
                "INSERT OR REPLACE INTO installed_files VALUES (?, ?)",
                params![folder, Json(hashes)],
            ),
            None => database.execute("DELETE FROM installed_files WHERE folder = ?", [folder]),
        })
        .map(drop)
    }

    fn record<T: DeserializeOwned>(&self, select: &str, key: &str) -> Result<Option<T>> {
        self.transaction(|database| record(database, select, key))
    }
}

fn record<T: DeserializeOwned>(
    database: &Connection,
    select: &str,
    key: &str,
) -> rusqlite::Result<Option<T>> {
    database.query_row(select, [key], |row| Ok(row.get::<_, Json<T>>(0)?.0)).optional()
}
