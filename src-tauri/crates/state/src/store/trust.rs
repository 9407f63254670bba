//! The signing keys that the user trusts.

use plugyard_api::{Result, TrustedKey, failure};
use plugyard_manifest::PublicKey;
use rusqlite::params;

use super::Store;

fn describe(key: &PublicKey, label: Option<String>) -> TrustedKey {
    TrustedKey { id: key.id(), key: key.as_str().to_owned(), label }
}

impl Store {
    pub fn trusted_keys(&self) -> Result<Vec<PublicKey>> {
        Ok(self.labelled_keys()?.into_iter().map(|(key, _)| key).collect())
    }

    pub fn describe_trusted_keys(&self) -> Result<Vec<TrustedKey>> {
        Ok(self.labelled_keys()?.into_iter().map(|(key, label)| describe(&key, label)).collect())
    }

    pub fn trust(&self, key: &PublicKey, label: Option<&str>) -> Result<TrustedKey> {
        let label = self.transaction(|database| {
            database.query_row(
                "INSERT INTO trusted_keys (key, label) VALUES (?1, ?2)
                 ON CONFLICT (key) DO UPDATE SET label = coalesce(?2, label) RETURNING label",
                params![key.as_str(), label],
                |row| row.get(0),
            )
        })?;
        Ok(describe(key, label))
    }

    /// `wanted` is a key, an id or a label, and must name exactly one key.
    pub fn distrust(&self, wanted: &str) -> Result<TrustedKey> {
        let whole = PublicKey::parse(wanted).ok();
        let mut matching = self.describe_trusted_keys()?;
        matching.retain(|trusted| {
            whole.as_ref().is_some_and(|key| key.as_str() == trusted.key)
                // minisign prints an id without its leading zeros.
                || trusted.id.trim_start_matches('0').eq_ignore_ascii_case(wanted.trim_start_matches('0'))
                || trusted.label.as_deref() == Some(wanted)
        });
        let Ok([trusted]) = <[TrustedKey; 1]>::try_from(matching) else {
            return Err(failure!(InvalidKey, store_no_such_key(wanted), next_store_whole_key));
        };
        self.execute("DELETE FROM trusted_keys WHERE key = ?", [&trusted.key])?;
        Ok(trusted)
    }

    fn labelled_keys(&self) -> Result<Vec<(PublicKey, Option<String>)>> {
        let select = "SELECT key, label FROM trusted_keys ORDER BY rowid";
        let rows = self.rows(select, [], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?;
        rows.into_iter().map(|(key, label)| Ok((PublicKey::parse(&key)?, label))).collect()
    }
}
