//! The clients that may use the HTTP endpoint.

use plugyard_api::{EndpointClient, Result};
use rusqlite::params;

use super::{Json, Store};

impl Store {
    /// Each with the SHA-256 of its token, in order of name.
    pub fn endpoint_clients(&self) -> Result<Vec<(EndpointClient, String)>> {
        self.transaction(|database| {
            let mut statement =
                database.prepare("SELECT name, scope, token_sha256 FROM endpoint_clients ORDER BY name")?;
            let rows = statement.query_map([], |row| {
                Ok((EndpointClient { name: row.get(0)?, scope: row.get::<_, Json<_>>(1)?.0 }, row.get(2)?))
            });
            rows?.collect()
        })
    }

    /// Returns whether the name was free.
    pub fn add_endpoint_client(&self, client: &EndpointClient, token_sha256: &str) -> Result<bool> {
        let insert = "INSERT OR IGNORE INTO endpoint_clients (name, scope, token_sha256) VALUES (?, ?, ?)";
        self.transaction(|database| {
            Ok(database.execute(insert, params![client.name, Json(&client.scope), token_sha256])? > 0)
        })
    }

    /// Returns whether there was one.
    pub fn remove_endpoint_client(&self, name: &str) -> Result<bool> {
        self.transaction(|database| {
            Ok(database.execute("DELETE FROM endpoint_clients WHERE name = ?", [name])? > 0)
        })
    }
}
