//! What Plugyard has written into AI clients' files, and what it takes to undo that.

use std::path::PathBuf;

use plugyard_api::{Result, Scope};
use plugyard_edit::Reversal;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Json, SecretEntry, Store, secrets};

/// The owner of the secret that encrypts backups. No plugin can have this name.
pub const BACKUP_KEY_OWNER: &str = "#clients";

#[derive(Clone, Serialize, Deserialize)]
pub struct ClientRecord {
    pub client: String,
    pub file: PathBuf,
    pub path: Vec<String>,
    pub scope: Scope,
    /// The profile that limits an entry for one plugin.
    #[serde(default)]
    pub profile: Option<String>,
    pub made: CreatedPaths,
    /// For an added entry: how to undo the edit exactly, while nothing else in the file has changed.
    pub reversal: Option<Reversal>,
    /// For an adopted entry.
    pub backup: Option<Backup>,
    /// Tells whether the plugin is still as it was when it was adopted.
    pub adopted_as: Option<String>,
    /// Plugyard's entry is gone. Only the backup is left, until the user restores it or gives it up.
    #[serde(default)]
    pub is_only_backup: bool,
}

impl ClientRecord {
    pub fn profile(&self) -> Option<&String> {
        if let Scope::Profile(name) = &self.scope { Some(name) } else { self.profile.as_ref() }
    }
}

/// What Plugyard had to create for an entry, and deletes again with the last entry.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct CreatedPaths {
    pub folders: usize,
    pub file: bool,
    pub parent_keys: usize,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backup {
    /// An age file, in base64.
    Sealed(String),
    Plain(String),
}

impl Store {
    /// Oldest first.
    pub fn client_records(&self) -> Result<Vec<ClientRecord>> {
        self.all_records("SELECT record FROM client_entries ORDER BY rowid")
    }

    /// Makes `records` all that is known about `file`.
    pub fn set_client_records(&self, file: &std::path::Path, records: &[ClientRecord]) -> Result<()> {
        let file = file.to_string_lossy();
        self.transaction(|database| {
            database.execute("DELETE FROM client_entries WHERE file = ?", [&*file])?;
            let insert = "INSERT OR REPLACE INTO client_entries (file, path, record) VALUES (?, ?, ?)";
            records.iter().try_for_each(|record| {
                // A later entry in the same place must not replace such a backup.
                let mut key = record.path.clone();
                key.extend(record.is_only_backup.then(|| "#backup".to_owned()));
                database.execute(insert, params![&*file, Json(key), Json(record)]).map(drop)
            })
        })
    }

    pub fn backup_key(&self) -> Result<Option<SecretEntry>> {
        self.transaction(|database| secrets::only_entry(database, BACKUP_KEY_OWNER))
    }

    pub fn set_backup_key(&self, entry: Option<&SecretEntry>) -> Result<()> {
        self.transaction(|database| secrets::set_in_use(database, BACKUP_KEY_OWNER, entry))
    }
}
