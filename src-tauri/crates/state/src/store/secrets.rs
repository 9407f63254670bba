//! Which entries exist in the keychain or vault, and which of them are in use.

use std::collections::BTreeMap;

use plugyard_api::{Result, SecretStore};
use rusqlite::{Connection, params};

use super::{Json, Store, failure};
use crate::sync::{lock, step_aside};

/// Where one secret's value is. An entry is written once; a new value gets a new entry.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SecretEntry {
    pub store: SecretStore,
    pub account: String,
}

/// The owner of the entry that holds the address of a plugin's source, where that has a token in it.
pub fn source_owner(plugin: &str) -> String {
    format!("?{plugin}")
}

pub(super) fn entries(
    connection: &Connection,
    plugin: &str,
    in_use: bool,
) -> rusqlite::Result<Vec<(String, SecretEntry)>> {
    let mut statement =
        connection.prepare("SELECT name, store, account FROM secrets WHERE plugin = ? AND in_use = ?")?;
    let rows = statement.query_map(params![plugin, in_use], |row| {
        Ok((row.get(0)?, SecretEntry { store: row.get::<_, Json<_>>(1)?.0, account: row.get(2)? }))
    })?;
    rows.collect()
}

pub(super) fn set_in_use<'a>(
    connection: &Connection,
    plugin: &str,
    entries: impl IntoIterator<Item = &'a SecretEntry>,
) -> rusqlite::Result<()> {
    connection.execute("UPDATE secrets SET in_use = 0 WHERE plugin = ?", [plugin])?;
    for entry in entries {
        connection.execute("UPDATE secrets SET in_use = 1 WHERE account = ?", [&entry.account])?;
    }
    Ok(())
}

/// A migration may have renamed an entry's setting, and a rollback may need entries that nothing else does.
pub(super) fn set_for_plugin(
    connection: &Connection,
    plugin: &str,
    entries: &BTreeMap<String, SecretEntry>,
) -> rusqlite::Result<()> {
    set_in_use(connection, plugin, entries.values())?;
    for (name, entry) in entries {
        connection.execute("UPDATE secrets SET name = ? WHERE account = ?", [name, &entry.account])?;
    }
    let keep = "UPDATE secrets SET in_use = 2 WHERE in_use = 0 AND account IN
                (SELECT value FROM previous_versions, json_each(kept_secrets) WHERE previous_versions.plugin = ?)";
    connection.execute(keep, [plugin]).map(drop)
}

impl Store {
    /// Records an entry before it is written. It stays unused until a saved plugin names it.
    pub fn reserve_secret(&self, store: SecretStore, plugin: &str, name: &str) -> Result<SecretEntry> {
        let account = self.transaction(|database| {
            database.query_row(
                "INSERT INTO secrets (account, store, plugin, name, in_use)
                 VALUES (?2 || '/' || ?3 || '/' || lower(hex(randomblob(8))), ?1, ?2, ?3, 0) RETURNING account",
                params![Json(store), plugin, name],
                |row| row.get(0),
            )
        })?;
        Ok(SecretEntry { store, account })
    }

    pub fn unused_secrets(&self, plugin: &str) -> Result<Vec<SecretEntry>> {
        let unused = self.transaction(|database| {
            Ok([entries(database, plugin, false)?, entries(database, &source_owner(plugin), false)?].concat())
        })?;
        Ok(unused.into_iter().map(|(_, entry)| entry).collect())
    }

    pub fn source_address(&self, plugin: &str) -> Result<Option<SecretEntry>> {
        Ok(self
            .transaction(|database| entries(database, &source_owner(plugin), true))?
            .pop()
            .map(|(_, entry)| entry))
    }

    pub fn set_source_address(&self, plugin: &str, entry: &SecretEntry) -> Result<()> {
        self.transaction(|database| set_in_use(database, &source_owner(plugin), [entry]))
    }

    /// Writes the file anew, since SQLite leaves what was deleted or replaced in its free space.
    pub fn erase_deleted(&self) -> Result<()> {
        let rewrite = "VACUUM; PRAGMA wal_checkpoint(TRUNCATE);";
        step_aside(|| lock(&self.connection).execute_batch(rewrite)).map_err(failure)
    }

    pub fn plugins_with_unused_secrets(&self) -> Result<Vec<String>> {
        self.transaction(|database| {
            let mut statement = database.prepare("SELECT DISTINCT plugin FROM secrets WHERE NOT in_use")?;
            statement.query_map([], |row| row.get(0))?.collect()
        })
    }

    pub fn forget_secret(&self, entry: &SecretEntry) -> Result<()> {
        self.transaction(|database| {
            database.execute("DELETE FROM secrets WHERE account = ?", [&entry.account])
        })?;
        Ok(())
    }
}
