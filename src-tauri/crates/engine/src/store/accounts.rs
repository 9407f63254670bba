//! What is known about each plugin's account, and which secret entry holds its tokens.

use plugyard_api::Result;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Json, SecretEntry, Store, secrets};

/// Apart from the plugin's own secrets, since tokens change while its settings are being changed.
pub fn token_owner(plugin: &str) -> String {
    format!("@{plugin}")
}

pub fn plugin_of_owner(owner: &str) -> &str {
    owner.trim_start_matches('@')
}

impl Store {
    pub fn accounts<R: DeserializeOwned>(&self) -> Result<Vec<(String, R, Option<SecretEntry>)>> {
        self.transaction(|database| {
            let mut statement = database.prepare("SELECT plugin, record FROM accounts")?;
            let rows = statement.query_map([], |row| {
                let plugin: String = row.get(0)?;
                let entry =
                    secrets::entries(database, &token_owner(&plugin), true)?.pop().map(|(_, entry)| entry);
                Ok((plugin, row.get::<_, Json<_>>(1)?.0, entry))
            });
            rows?.collect()
        })
    }

    /// Switches the record and its tokens in one transaction.
    pub fn save_account(
        &self,
        plugin: &str,
        record: &impl Serialize,
        entry: Option<&SecretEntry>,
    ) -> Result<()> {
        self.transaction(|database| {
            database.execute(
                "INSERT OR REPLACE INTO accounts (plugin, record) VALUES (?, ?)",
                params![plugin, Json(record)],
            )?;
            secrets::set_in_use(database, &token_owner(plugin), entry)
        })
    }

    pub fn delete_account(&self, plugin: &str) -> Result<()> {
        self.transaction(|database| {
            database.execute("DELETE FROM accounts WHERE plugin = ?", [plugin])?;
            secrets::set_in_use(database, &token_owner(plugin), [])
        })
    }
}
