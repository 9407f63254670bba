//! The SQLite database. It never holds a secret's value.

mod blocked;
mod migrations;
mod plugins;
mod secrets;
mod trust;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub use plugins::Installed;
use plugyard_api::{Error, ErrorCode, Result};
use rusqlite::Connection;
pub use secrets::SecretEntry;

use crate::sync::lock;

pub struct Store {
    connection: Mutex<Connection>,
    /// Every plugin, so that calls and listings never wait for the disk.
    plugins: Mutex<BTreeMap<String, Arc<Installed>>>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path).map_err(failure)?;
        migrations::migrate(&mut connection)?;
        let plugins = plugins::load(&connection).map_err(failure)?;
        Ok(Self { connection: Mutex::new(connection), plugins: Mutex::new(plugins) })
    }

    fn transaction<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = lock(&self.connection);
        let transaction = connection.transaction().map_err(failure)?;
        let value = work(&transaction).map_err(failure)?;
        transaction.commit().map_err(failure)?;
        Ok(value)
    }
}

fn failure(error: rusqlite::Error) -> Error {
    if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) {
        return Error::disk_full("Plugyard's database could not be written.");
    }
    Error::new(
        ErrorCode::Store,
        format!("Plugyard's database, plugyard.db, could not be used: {error}."),
        "Check that the disk has room and that the file is writable. If it is damaged, restore it from a backup.",
    )
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: serde::Serialize> rusqlite::ToSql for Json<T> {
    fn to_sql(&self, column: rusqlite::types::Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(column)
    }
}

impl<T: serde::de::DeserializeOwned> rusqlite::types::FromSql for Json<T> {
    fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(rusqlite::types::FromSqlError::other)
    }
}
