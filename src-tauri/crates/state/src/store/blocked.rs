//! What plugins asked for and were refused.

use plugyard_api::{BlockedRequest, Result};
use rusqlite::params;

use super::{Json, Store, json_in};

/// A plugin that tries endless names cannot fill the disk or the user's screen.
const MAX_OPEN_PER_PLUGIN: u32 = 50;

impl Store {
    /// Returns whether anything changed. A repeated attempt costs no write, unless it comes from another project.
    pub fn record_blocked(&self, request: &BlockedRequest) -> Result<bool> {
        let record = "INSERT INTO blocked (plugin, kind, target, project, private, protected, folder, never, first_seen)
                      SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, 0, strftime('%Y-%m-%dT%H:%M:%SZ', 'now')
                      WHERE (SELECT count(*) FROM blocked WHERE plugin = ?1 AND NOT never) < ?8
                      ON CONFLICT DO UPDATE SET private = private OR ?5, project = ?4
                      WHERE (?5 AND NOT private) OR (project != ?4 AND NOT never)";
        let BlockedRequest { plugin, kind, target, project, private, protected, folder, .. } = request;
        let project = project.as_deref().unwrap_or_default();
        let values =
            params![plugin, Json(kind), target, project, private, protected, folder, MAX_OPEN_PER_PLUGIN];
        Ok(self.execute(record, values)? > 0)
    }

    /// Oldest first.
    pub fn blocked(&self, plugin: Option<&str>) -> Result<Vec<BlockedRequest>> {
        self.rows(
            "SELECT * FROM blocked WHERE plugin = coalesce(?, plugin) ORDER BY rowid",
            [plugin],
            |row| {
                Ok(BlockedRequest {
                    project: Some(row.get("project")?).filter(|project: &String| !project.is_empty()),
                    private: row.get("private")?,
                    protected: row.get("protected")?,
                    folder: row.get("folder")?,
                    never: row.get("never")?,
                    first_seen: row.get("first_seen")?,
                    ..BlockedRequest::new(
                        &row.get::<_, String>("plugin")?,
                        json_in(row, "kind")?,
                        row.get("target")?,
                    )
                })
            },
        )
    }

    pub fn block_for_good(&self, request: &BlockedRequest) -> Result<()> {
        self.record_blocked(request)?;
        self.change_blocked("UPDATE blocked SET never = 1", request)
    }

    pub fn forget_blocked(&self, request: &BlockedRequest) -> Result<()> {
        self.change_blocked("DELETE FROM blocked", request)
    }

    pub fn forget_all_blocked(&self, plugin: &str) -> Result<()> {
        self.execute("DELETE FROM blocked WHERE plugin = ?", [plugin]).map(drop)
    }

    fn change_blocked(&self, change: &str, request: &BlockedRequest) -> Result<()> {
        let statement = format!("{change} WHERE plugin = ? AND kind = ? AND target = ?");
        let BlockedRequest { plugin, kind, target, .. } = request;
        self.execute(&statement, params![plugin, Json(kind), target]).map(drop)
    }
}
