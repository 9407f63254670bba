//! The projects that each plugin has worked in.

use std::path::{Path, PathBuf};

use plugyard_api::Result;
use rusqlite::params;

use super::Store;

/// Each project is a mount in the plugin's sandbox, and so costs time at a start.
const PROJECTS_KEPT: u32 = 64;

impl Store {
    /// Latest first.
    pub fn served_projects(&self, plugin: &str) -> Result<Vec<PathBuf>> {
        let select = "SELECT project FROM served_projects WHERE plugin = ? ORDER BY rowid DESC";
        self.rows(select, [plugin], |row| row.get::<_, String>(0).map(PathBuf::from))
    }

    pub fn note_served_project(&self, plugin: &str, project: &Path) -> Result<()> {
        let prune = "DELETE FROM served_projects WHERE plugin = ?1 AND rowid NOT IN
                     (SELECT rowid FROM served_projects WHERE plugin = ?1 ORDER BY rowid DESC LIMIT ?2)";
        self.transaction(|database| {
            let insert = "INSERT OR REPLACE INTO served_projects VALUES (?, ?)";
            database.execute(insert, [plugin, &project.to_string_lossy()])?;
            database.execute(prune, params![plugin, PROJECTS_KEPT]).map(drop)
        })
    }
}
