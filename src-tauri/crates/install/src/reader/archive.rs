//! Reads a package or a bundle, which is a zip.

use std::io::{Cursor, Read};

use plugyard_api::{ErrorCode, Result, message};
use zip::ZipArchive;
use zip::result::ZipError;

use super::Files;
use super::files::{check_path, invalid_package};

pub fn is_zip(name: &str, start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
        || [".plugyard", ".mcpb", ".dxt"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

pub fn read(bytes: &[u8]) -> Result<Files> {
    let damaged = |error: ZipError| invalid_package(message!(source_not_a_zip(cause = error.to_string())));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.has_duplicate_names() {
        return Err(invalid_package(message!(source_same_name)));
    }

    let (mut entries, mut declared_bytes) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        // Windows' own tools write `\`. Names are taken as UTF-8 even unflagged, as `zip` writes them.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = name.trim_start_matches("./").to_owned();
        if entry.is_symlink() {
            return Err(invalid_package(message!(source_link_inside(path = name))));
        }
        if !name.is_empty() {
            check_path(name.trim_end_matches('/'))?;
        }
        if !name.is_empty() && !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            declared_bytes = declared_bytes.saturating_add(entry.size());
            entries.push((index, name));
        }
        Files::check_limits(entries.len(), declared_bytes)?;
    }

    let wrapper = wrapping_folder(&entries);
    let mut files = Files::default();
    for (index, name) in &entries {
        let entry = archive.by_index(*index).map_err(damaged)?;
        let (size, executable) = (entry.size(), entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0));
        let path = &name[wrapper.len()..];
        files.add(path, entry.take(size + 1), executable).map_err(|error| match error.code {
            ErrorCode::Io => invalid_package(message!(source_file_damaged(path = name, cause = error))),
            _ => error,
        })?;
        if files.get(path).is_some_and(|content| content.len() as u64 != size) {
            return Err(invalid_package(message!(source_wrong_size(path = name))));
        }
    }
    Ok(files)
}

/// The `name/` that everything is inside when someone has zipped the folder rather than its content.
fn wrapping_folder(entries: &[(usize, String)]) -> &str {
    let first = entries.first().and_then(|(_, name)| name.split_inclusive('/').next()).unwrap_or_default();
    if first.ends_with('/') && entries.iter().all(|(_, name)| name.starts_with(first)) { first } else { "" }
}
