//! Numbered migrations. A released one is never edited: add the next.

use plugyard_api::{Error, ErrorCode, Result};
use rusqlite::Connection;

use super::failure;

const MIGRATIONS: [&str; 4] = [
    include_str!("migrations/001_initial.sql"),
    include_str!("migrations/002_client_entries.sql"),
    include_str!("migrations/003_updates_and_catalogs.sql"),
    include_str!("migrations/004_blocked_files.sql"),
];

pub fn migrate(connection: &mut Connection) -> Result<()> {
    let format: u32 =
        connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failure)?;
    if format as usize > MIGRATIONS.len() {
        return Err(Error::new(
            ErrorCode::VersionMismatch,
            format!("This state was saved by a newer Plugyard, in format {format}. It was left untouched."),
            "Update Plugyard.",
        ));
    }
    for (number, migration) in (1_u32..).zip(MIGRATIONS).skip(format as usize) {
        let transaction = connection.transaction().map_err(failure)?;
        transaction.execute_batch(migration).map_err(failure)?;
        transaction.pragma_update(None, "user_version", number).map_err(failure)?;
        transaction.commit().map_err(failure)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    #[test]
    fn a_store_of_format_1_opens_with_all_that_it_held() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plugyard.db");
        let content = r#"INSERT INTO profiles VALUES ('work', '{"name": "work"}'); PRAGMA user_version = 1;"#;
        Connection::open(&path).unwrap().execute_batch(&format!("{}{content}", MIGRATIONS[0])).unwrap();

        let store = Store::open(&path).unwrap();
        assert_eq!(store.profiles().unwrap()[0].name, "work");
        assert!(store.client_records().unwrap().is_empty());
    }

    #[test]
    fn a_newer_store_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plugyard.db");
        drop(Store::open(&path).unwrap());
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
        let before = fs_err::read(&path).unwrap();

        assert_eq!(Store::open(&path).err().unwrap().code, ErrorCode::VersionMismatch);
        assert_eq!(fs_err::read(&path).unwrap(), before);
    }
}
