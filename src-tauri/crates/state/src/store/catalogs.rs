//! The team catalogs that the user has added.

use plugyard_api::Result;
use rusqlite::params;

use super::{Json, Store};

impl Store {
    /// In order of name.
    pub fn catalogs<T: serde::de::DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.all_records("SELECT record FROM catalogs ORDER BY name")
    }

    pub fn save_catalog(&self, name: &str, catalog: &impl serde::Serialize) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO catalogs VALUES (?, ?)";
        self.execute(insert, params![name, Json(catalog)]).map(drop)
    }

    pub fn delete_catalog(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM catalogs WHERE name = ?", [name]).map(drop)
    }
}
