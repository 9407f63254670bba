//! The clients that may use the HTTP endpoint.

use plugyard_api::{EndpointClient, Result};
use rusqlite::params;

use super::{Json, Store, json_in};

impl Store {
    /// Each client with the SHA-256 of its token, in order of name.
    pub fn endpoint_clients(&self) -> Result<Vec<(EndpointClient, String)>> {
        self.rows("SELECT name, scope, token_sha256 FROM endpoint_clients ORDER BY name", [], |row| {
            Ok((EndpointClient { name: row.get(0)?, scope: json_in(row, 1)? }, row.get(2)?))
        })
    }

    /// Returns whether the name was free.
    pub fn add_endpoint_client(&self, client: &EndpointClient, token_sha256: &str) -> Result<bool> {
        let insert = "INSERT OR IGNORE INTO endpoint_clients (name, scope, token_sha256) VALUES (?, ?, ?)";
        Ok(self.execute(insert, params![client.name, Json(&client.scope), token_sha256])? > 0)
    }

    /// Returns whether there was such a client.
    pub fn remove_endpoint_client(&self, name: &str) -> Result<bool> {
        Ok(self.execute("DELETE FROM endpoint_clients WHERE name = ?", [name])? > 0)
    }
}
