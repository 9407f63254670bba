//! The AI clients that Plugyard knows, and where their files are.

mod locations;
mod table;

use std::io;
use std::path::Path;

use plugyard_api::{Error, Result, ToArgument, failure, message};
use plugyard_import::MAX_CONFIG_BYTES;

pub use locations::{Locations, is_same_file, project_of};
pub use table::*;

pub fn unusable(path: &Path, cause: impl ToArgument) -> Error {
    failure!(ClientConfig, known_client_unusable(path, cause), next_known_client_correct)
}

pub fn read_file(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs_err::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() => Err(unusable(path, message!(known_client_not_a_file))),
        Ok(found) if found.len() > MAX_CONFIG_BYTES as u64 => {
            Err(unusable(path, message!(known_client_too_large(mebibytes = MAX_CONFIG_BYTES >> 20))))
        }
        _ => Ok(Some(fs_err::read(path)?)),
    }
}
