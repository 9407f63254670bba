//! The AI clients that Plugyard knows, and where their files are.

mod locations;
mod table;

use std::io;
use std::path::Path;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_import::MAX_CONFIG_BYTES;

pub use locations::{Locations, is_same_file, project_of};
pub use table::*;

pub fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::ClientConfig,
        format!("{} was left as it is: {cause}.", path.display()),
        "Correct that in an editor, then try again.",
    )
}

pub fn read_file(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs_err::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() => Err(unusable(path, "it is not a file")),
        Ok(found) if found.len() > MAX_CONFIG_BYTES as u64 => {
            Err(unusable(path, "it is larger than the limit of 32 MiB"))
        }
        _ => Ok(Some(fs_err::read(path)?)),
    }
}
