//! Reads a source on this computer.

use std::io::Read;
use std::path::{Path, PathBuf};

use plugyard_api::{Error, Result, failure};
use plugyard_import::{Import, Scope, Surroundings};
use plugyard_manifest::{CHECKSUMS_FILE, CHECKSUMS_SIGNATURE_FILE, MAX_MANIFEST_BYTES, Signer};
use walkdir::WalkDir;

use super::bundle::{SIGNATURE_SUFFIX, find_manifest};
use super::files::MAX_PACKAGE_BYTES;
use super::import::{self, Disk};
use super::recognise::{foreign_package, in_place};
use super::{Bundle, Contents, Files, Reader, archive};

impl Reader {
    pub fn path(&self, path: &Path) -> Result<Contents> {
        if !path.is_dir() {
            return self.file(path, |bundle| bundle);
        }
        if let Some(import) = self.foreign_folder(path)? {
            let files = import::needs_files(&import).then(|| read_folder(path)).transpose()?;
            let files = import::prepare(files.unwrap_or_default(), &import);
            return import::contents(import, |bundle, uses_root| {
                if uses_root {
                    bundle.set_files(files.clone());
                }
            });
        }
        manifest_in(path)?;
        let mut files = read_folder(path)?;
        let listed = String::from_utf8_lossy(files.get(CHECKSUMS_FILE).unwrap_or_default()).into_owned();
        files.remove_packages(|name| !listed.contains(name));
        Ok(Bundle::package(files, &self.trusted)?.into())
    }

    /// Reads only the manifest of a linked project. A signature must verify, but counts for nothing: the files may change.
    pub fn linked(&self, path: &Path) -> Result<Contents> {
        if path.is_dir()
            && let Some(import) = self.foreign_folder(path)?
        {
            return import::contents(import, in_place(Some(path)));
        }
        if path.join(CHECKSUMS_SIGNATURE_FILE).exists() {
            self.path(path)?;
        }
        let manifest = if path.is_dir() { manifest_in(path)? } else { path.to_owned() };
        if archive::is_zip(&manifest.to_string_lossy(), &read_start(&manifest, 4)?) {
            return Err(failure!(Usage, source_package_not_linkable, next_source_no_link));
        }
        let linked = manifest.parent().map(PathBuf::from);
        self.file(&manifest, |bundle| Bundle { signer: Signer::UNSIGNED, linked, ..bundle })
    }

    /// `adjust` applies to a manifest of Plugyard's own.
    fn file(&self, path: &Path, adjust: impl FnOnce(Bundle) -> Bundle) -> Result<Contents> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let start = read_start(path, MAX_MANIFEST_BYTES as u64 + 1)?;
        let is_zip = archive::is_zip(&name, &start);
        let size = fs_err::metadata(path)?.len();
        if is_zip {
            Files::check_limits(1, size)?;
        }
        let bytes = if size <= MAX_PACKAGE_BYTES { read_start(path, MAX_PACKAGE_BYTES)? } else { start };
        if is_zip {
            return self.archive(&bytes);
        }
        if let Some(contents) = self.foreign_file(&name, &bytes, Some(path))? {
            return Ok(contents);
        }
        let signature_path = path.with_file_name(format!("{name}{SIGNATURE_SUFFIX}"));
        let signature = signature_path
            .exists()
            .then(|| read_start(&signature_path, MAX_MANIFEST_BYTES as u64))
            .transpose()?;
        Ok(adjust(Bundle::lone_manifest(&name, &bytes, signature.as_deref(), &self.trusted)?).into())
    }

    fn foreign_folder(&self, folder: &Path) -> Result<Option<Import>> {
        foreign_package(Surroundings {
            project: Some(folder),
            scope: Scope::OwnProject,
            package: Some(&Disk(Some(folder))),
            ..import::surroundings(&self.user_home)
        })
    }
}

fn manifest_in(folder: &Path) -> Result<PathBuf> {
    find_manifest(|name| folder.join(name).exists()).map(|name| folder.join(name))
}

fn read_start(path: &Path, limit: u64) -> Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !fs_err::metadata(path)?.is_file() {
        return Err(not_a_file(path));
    }
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_folder(folder: &Path) -> Result<Files> {
    // Git's history is no part of a plugin, and npm's `.bin` holds only links.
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
    failure!(InvalidPackage, source_special_file(path), next_source_replace_link)
}

#[cfg(unix)]
pub fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}
