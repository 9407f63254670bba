//! Reads a source on this computer.

use std::io::Read;
use std::path::{Path, PathBuf};

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{CHECKSUMS_SIGNATURE_FILE, MAX_MANIFEST_BYTES, PublicKey, Signer};
use walkdir::WalkDir;

use super::bundle::{SIGNATURE_SUFFIX, find_manifest};
use super::{Bundle, Files, archive};

pub fn read(path: &Path, trusted: &[PublicKey]) -> Result<Bundle> {
    if path.is_dir() {
        manifest_in(path)?;
        return Bundle::package(read_folder(path)?, trusted);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let start = read_start(path)?;
    if archive::is_zip(&name, &start) {
        Files::check_limits(1, fs_err::metadata(path)?.len())?;
        return Bundle::package(archive::read(&fs_err::read(path)?)?, trusted);
    }
    let signature_path = path.with_file_name(format!("{name}{SIGNATURE_SUFFIX}"));
    let signature = signature_path.exists().then(|| read_start(&signature_path)).transpose()?;
    Bundle::lone_manifest(&name, &start, signature.as_deref(), trusted)
}

/// Only the manifest is kept. A signature must still verify, but counts for nothing: the files may change.
pub fn read_linked(path: &Path, trusted: &[PublicKey]) -> Result<Bundle> {
    if path.join(CHECKSUMS_SIGNATURE_FILE).exists() {
        read(path, trusted)?;
    }
    let manifest = if path.is_dir() { manifest_in(path)? } else { path.to_owned() };
    if archive::is_zip(&manifest.to_string_lossy(), &read_start(&manifest)?) {
        return Err(Error::new(ErrorCode::Usage, "A package cannot be linked.", "Leave out `--link`."));
    }
    Ok(Bundle { signer: Signer::UNSIGNED, ..read(&manifest, trusted)? })
}

fn manifest_in(folder: &Path) -> Result<PathBuf> {
    find_manifest(|name| folder.join(name).exists()).map(|name| folder.join(name))
}

/// Enough to tell that a manifest is too large, and no more.
fn read_start(path: &Path) -> Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !fs_err::metadata(path)?.is_file() {
        return Err(not_a_file(path));
    }
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(MAX_MANIFEST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_folder(folder: &Path) -> Result<Files> {
    // History is no part of a plugin, and npm's `.bin` holds only links.
    let wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || (entry.file_name() != ".git" && !entry.path().ends_with("node_modules/.bin"))
    };
    let (mut found, mut bytes) = (Vec::new(), 0);
    for entry in WalkDir::new(folder).into_iter().filter_entry(wanted) {
        let entry = entry.map_err(std::io::Error::from)?;
        if entry.file_type().is_dir() {
            continue;
        }
        if !entry.file_type().is_file() {
            return Err(not_a_file(entry.path()));
        }
        let metadata = entry.metadata().map_err(std::io::Error::from)?;
        bytes += metadata.len();
        found.push((entry.into_path(), is_executable(&metadata)));
        Files::check_limits(found.len(), bytes)?;
    }
    let mut files = Files::default();
    for (path, executable) in found {
        let parts: Vec<_> =
            path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
        files.add(&parts.join("/"), fs_err::File::open(&path)?, executable)?;
    }
    Ok(files)
}

fn not_a_file(path: &Path) -> Error {
    Error::new(
        ErrorCode::InvalidPackage,
        format!("{} is a link or a special file, and a plugin may hold only ordinary files.", path.display()),
        "Replace it with the file itself, or run the project in place with `--link`.",
    )
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}
