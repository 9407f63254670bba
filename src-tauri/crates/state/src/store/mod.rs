//! The SQLite database. It never holds a secret's value.

mod accounts;
mod blocked;
mod catalogs;
mod clients;
mod endpoint;
mod migrations;
mod plugins;
mod preferences;
mod profiles;
mod projects;
mod secrets;
mod trust;
mod tuning;
mod versions;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use plugyard_api::{Error, ErrorCode, Home, Result};
use rusqlite::Connection;
use tokio::sync::watch;

use crate::sync::{lock, step_aside};
pub use accounts::{RENEWED_TOKENS, plugin_of_owner, token_owner};
pub use clients::{BACKUP_KEY_OWNER, Backup, ClientRecord, Made};
pub use plugins::Installed;
pub use preferences::{DesktopPreference, EndpointPreference, Preference};
pub use secrets::{SecretEntry, source_owner};
pub use tuning::{Limits, Tuning};
pub use versions::{History, Previous, Upkeep};

pub struct Store {
    connection: Mutex<Connection>,
    /// Every plugin, so that calls and listings never wait for the disk.
    plugins: Mutex<BTreeMap<String, Arc<Installed>>>,
    /// Counts the changes to plugins and profiles, which are all that clients' lists depend on.
    changes: watch::Sender<u64>,
}

impl Store {
    /// A lost database is not taken for a new one, or the plugins' files would be swept away as leftovers.
    pub fn of(home: &Home) -> Result<Self> {
        // SQLite takes a file of one byte for an empty database too.
        let is_lost = fs_err::metadata(home.database()).map_or(true, |file| file.len() <= 1);
        if is_lost
            && fs_err::read_dir(home.plugins_folder()).is_ok_and(|mut plugins| plugins.next().is_some())
        {
            return Err(Error::new(
                ErrorCode::Store,
                "Plugyard's database, plugyard.db, is missing or empty, although plugins are installed.",
                format!(
                    "Restore it from a backup. To start afresh, move {} away.",
                    home.plugins_folder().display()
                ),
            ));
        }
        Self::open(&home.database())
    }

    fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path).map_err(failure)?;
        migrations::migrate(&mut connection)?;
        let plugins = plugins::load(&connection).map_err(failure)?;
        Ok(Self {
            connection: Mutex::new(connection),
            plugins: Mutex::new(plugins),
            changes: watch::Sender::new(0),
        })
    }

    pub fn change_count(&self) -> u64 {
        *self.changes.borrow()
    }

    pub fn changes(&self) -> watch::Receiver<u64> {
        self.changes.subscribe()
    }

    fn note_change(&self) {
        self.changes.send_modify(|count| *count += 1);
    }

    /// For a query whose rows are one JSON column each.
    fn all_records<T: serde::de::DeserializeOwned>(&self, select: &str) -> Result<Vec<T>> {
        self.transaction(|database| {
            let mut statement = database.prepare(select)?;
            statement.query_map([], |row| Ok(row.get::<_, Json<T>>(0)?.0))?.collect()
        })
    }

    /// Even a read may wait: for another transaction's write to the disk, or for another program's lock.
    fn transaction<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        step_aside(|| {
            let mut connection = lock(&self.connection);
            let transaction = connection.transaction()?;
            let value = work(&transaction)?;
            transaction.commit().map(|()| value)
        })
        .map_err(failure)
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
