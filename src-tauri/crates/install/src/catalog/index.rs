//! A team catalog's index: a static file, signed by minisign, that names each package by hash and size.

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{PublicKey, check_name};
use plugyard_state::clock;
use semver::Version;
use serde::{Deserialize, Serialize};

pub const INDEX_FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Index {
    pub plugyard_catalog: u32,
    pub name: String,
    /// Rises with each new index, so that an old one cannot be passed off as the latest.
    pub counter: u64,
    /// RFC 3339, in UTC. It bounds how long a host can hold updates back unnoticed.
    pub expires: String,
    pub plugins: Vec<IndexEntry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct IndexEntry {
    pub name: String,
    pub version: Version,
    pub title: Option<String>,
    pub description: Option<String>,
    /// Relative to the index.
    pub file: String,
    pub sha256: String,
    pub size: u64,
}

impl Index {
    /// Nothing in it is read before its signature has verified. `last` is the index that it would replace.
    pub fn verify(bytes: &[u8], signature: &[u8], key: &PublicKey, last: Option<&Self>) -> Result<Self> {
        if !key.has_signed(bytes, &String::from_utf8_lossy(signature)) {
            let message =
                format!("The catalog's index was refused: the key {} has not signed it as it is.", key.id());
            return Err(Error::new(
                ErrorCode::BadSignature,
                message,
                "Try again. If it stays so, tell whoever publishes the catalog.",
            ));
        }
        let index: Self =
            serde_json::from_slice(bytes).map_err(|error| refused(format!("it is malformed ({error})")))?;
        if index.plugyard_catalog != INDEX_FORMAT {
            return Err(Error::new(
                ErrorCode::ManifestTooNew,
                "The catalog's index is of a newer format.",
                "Update Plugyard.",
            ));
        }
        for entry in &index.plugins {
            check_name(&entry.name).map_err(refused)?;
            crate::reader::check_path(&entry.file)?;
        }
        match last {
            _ if index.has_expired() => Err(refused(format!("it has expired, at {}", index.expires))),
            Some(last) if index.name != last.name => {
                Err(refused(format!("it belongs to another catalog, `{}`", index.name)))
            }
            Some(last) if index.counter <= last.counter && index != *last => Err(refused(format!(
                "it is replayed: its counter, {}, is not above {}",
                index.counter, last.counter
            ))),
            _ => Ok(index),
        }
    }

    pub fn has_expired(&self) -> bool {
        humantime::parse_rfc3339_weak(&self.expires).map_or(true, |time| clock::seconds(time) <= clock::now())
    }

    /// The highest version of each, by name. A pre-release counts only where there is no release.
    pub fn latest(&self) -> Vec<&IndexEntry> {
        let mut entries: Vec<_> = self.plugins.iter().collect();
        entries.sort_by_key(|entry| {
            (&entry.name, !entry.version.pre.is_empty(), std::cmp::Reverse(&entry.version))
        });
        entries.dedup_by_key(|entry| &entry.name);
        entries
    }
}

fn refused(cause: String) -> Error {
    Error::new(
        ErrorCode::BadIndex,
        format!("The catalog's index was refused: {cause}."),
        "Ask whoever publishes the catalog for a new index.",
    )
}
