//! Hosts that plugins tried to reach and were refused.

use plugyard_api::{BlockedHost, Result};
use rusqlite::params;

use super::Store;

/// A plugin that tries endless names cannot fill the disk or the user's screen.
const MAX_OPEN_PER_PLUGIN: u32 = 50;

impl Store {
    /// Returns whether anything changed. A repeated attempt costs no write.
    pub fn record_blocked(&self, plugin: &str, host: &str, private: bool) -> Result<bool> {
        let record = "INSERT INTO blocked_hosts (plugin, host, private, never, first_seen)
                      SELECT ?1, ?2, ?3, 0, strftime('%Y-%m-%dT%H:%M:%SZ', 'now')
                      WHERE (SELECT count(*) FROM blocked_hosts WHERE plugin = ?1 AND NOT never) < ?4
                      ON CONFLICT DO UPDATE SET private = 1 WHERE ?3 AND NOT private";
        Ok(self.transaction(|database| {
            database.execute(record, params![plugin, host, private, MAX_OPEN_PER_PLUGIN])
        })? > 0)
    }

    /// Oldest first.
    pub fn blocked_hosts(&self, plugin: Option<&str>) -> Result<Vec<BlockedHost>> {
        self.transaction(|database| {
            let mut query = database
                .prepare("SELECT * FROM blocked_hosts WHERE plugin = coalesce(?, plugin) ORDER BY rowid")?;
            let hosts = query.query_map([plugin], |row| {
                Ok(BlockedHost {
                    plugin: row.get("plugin")?,
                    host: row.get("host")?,
                    private: row.get("private")?,
                    never: row.get("never")?,
                    first_seen: row.get("first_seen")?,
                    waiting: false,
                })
            })?;
            hosts.collect()
        })
    }

    pub fn block_for_good(&self, plugin: &str, host: &str) -> Result<()> {
        let update = "UPDATE blocked_hosts SET never = 1 WHERE plugin = ? AND host = ?";
        self.transaction(|database| database.execute(update, [plugin, host])).map(drop)
    }

    /// One host, or with `None` all of the plugin's.
    pub fn forget_blocked(&self, plugin: &str, host: Option<&str>) -> Result<()> {
        let delete = "DELETE FROM blocked_hosts WHERE plugin = ? AND host = coalesce(?, host)";
        self.transaction(|database| database.execute(delete, params![plugin, host])).map(drop)
    }
}
