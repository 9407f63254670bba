//! A source's files with their manifest read and their signature checked.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use plugyard_api::{Message, Result, failure};
use plugyard_import::Derived;
use plugyard_manifest::{
    CHECKSUMS_FILE, CHECKSUMS_SIGNATURE_FILE, Ecosystem, MANIFEST_FILE_NAMES, Manifest, PackageCommand,
    PublicKey, ReadManifest, Server, SignatureError, Signer, Warning, check_checksums, identify_signer,
    name_from, read_manifest, telling_name,
};
use semver::Version;

use super::Files;
use crate::packages::lock_file_name;

pub const SIGNATURE_SUFFIX: &str = ".minisig";

#[derive(Clone)]
pub struct Bundle {
    pub files: Arc<Files>,
    pub hashes: BTreeMap<String, String>,
    pub read: ReadManifest,
    pub signer: Signer,
    /// The folder in which the plugin runs in place.
    pub linked: Option<PathBuf>,
    /// The lock that came with it in an exported set-up. No signature covers that.
    pub lock: Option<String>,
    pub notes: Vec<Warning>,
    /// It comes from a format that declares no permissions.
    pub is_foreign: bool,
    /// One of the user's clients runs it today.
    pub is_adopted: bool,
    /// The secrets that were taken out of it, by setting. They are never written anywhere but the keychain.
    pub secrets: BTreeMap<String, String>,
    /// Why it cannot run on this computer.
    pub unavailable: Option<Message>,
}

impl Bundle {
    pub fn new(read: ReadManifest) -> Self {
        Self {
            files: Arc::default(),
            hashes: BTreeMap::new(),
            read,
            signer: Signer::UNSIGNED,
            linked: None,
            lock: None,
            notes: Vec::new(),
            is_foreign: false,
            is_adopted: false,
            secrets: BTreeMap::new(),
            unavailable: None,
        }
    }

    pub fn derived(derived: Derived) -> Self {
        let Derived { read, secrets, is_adopted, linked, unavailable, notes, .. } = derived;
        let linked = linked.map(PathBuf::from);
        Self { linked, notes, is_foreign: true, is_adopted, secrets, unavailable, ..Self::new(read) }
    }

    pub fn set_files(&mut self, files: Arc<Files>) {
        (self.hashes, self.files) = (files.hashes(), files);
    }

    pub fn built_in(files: Files) -> Result<Self> {
        Ok(Self { signer: Signer::BUILT_IN, ..Self::package(files, &[])? })
    }

    pub fn lone_manifest(
        name: &str,
        bytes: &[u8],
        signature: Option<&[u8]>,
        trusted: &[PublicKey],
    ) -> Result<Self> {
        let (read, signer) =
            read_signed(name, bytes, signature.map(|signature| (bytes, signature)), trusted)?;
        let mut files = Files::default();
        files.add(&name.replace(|c: char| c == ':' || c == '\\' || c.is_control(), "-"), bytes, false)?;
        Ok(Self { hashes: files.hashes(), files: Arc::new(files), signer, ..Self::new(read) })
    }

    /// Reads a plugin's folder, or the same zipped.
    pub fn package(files: Files, trusted: &[PublicKey]) -> Result<Self> {
        let hashes = files.hashes();
        let name = find_manifest(|name| files.get(name).is_some())?;
        let bytes = files.get(name).unwrap_or_default();
        let (checksums, signature) = (files.get(CHECKSUMS_FILE), files.get(CHECKSUMS_SIGNATURE_FILE));
        match checksums {
            Some(checksums) => check_checksums(checksums, &hashes)?,
            None if signature.is_some() => {
                return Err(SignatureError::Missing(CHECKSUMS_FILE.to_owned()).into());
            }
            None => {}
        }
        let whole_package = checksums.zip(signature);
        let manifest_only =
            files.get(&format!("{name}{SIGNATURE_SUFFIX}")).map(|signature| (bytes, signature));
        let (read, mut signer) = read_signed(name, bytes, whole_package.or(manifest_only), trusted)?;
        // A signature on the manifest alone must not vouch for the files beside it.
        if whole_package.is_none() && hashes.len() > 2 {
            signer = Signer::UNSIGNED;
        }
        Ok(Self { files: Arc::new(files), hashes, signer, ..Self::new(read) })
    }

    /// The manifest that `npm:…` or `pypi:…` stands for. Resolving the package fills in its version.
    pub fn for_package(command: &PackageCommand) -> Self {
        let (runner, args) = match command.ecosystem {
            Ecosystem::Npm => ("npx", vec!["-y".to_owned(), command.spec.clone()]),
            Ecosystem::Pypi => ("uvx", vec![command.spec.clone()]),
        };
        let mut server = Server { command: Some(runner.to_owned()), args, ..Server::default() };
        server.run_as_in_a_client();
        Self::without_files(Manifest::new(name_from(telling_name(&command.name)), NO_VERSION, server))
    }

    /// For a source that has no manifest of its own.
    pub fn without_files(manifest: Manifest) -> Self {
        let (text, undeclared, warnings) = Default::default();
        Self::new(ReadManifest { manifest, text, undeclared, warnings })
    }

    /// Whether it holds more than a manifest, its signature and a lock.
    pub fn has_own_files(&self) -> bool {
        let packaging = [CHECKSUMS_FILE, lock_file_name(Ecosystem::Npm), lock_file_name(Ecosystem::Pypi)];
        let is_own = |path: &&str| !path.ends_with(SIGNATURE_SUFFIX) && !packaging.contains(path);
        self.files.paths().filter(is_own).count() > 1
    }
}

pub fn find_manifest(exists: impl Fn(&str) -> bool) -> Result<&'static str> {
    let found: Vec<_> = MANIFEST_FILE_NAMES.into_iter().filter(|name| exists(name)).collect();
    match found.as_slice() {
        [only] => Ok(only),
        [] => Err(failure!(InvalidPackage, source_no_manifest, next_source_choose_package)),
        names => Err(failure!(InvalidPackage, source_several_manifests(names), next_source_keep_one)),
    }
}

/// `signed` is the content that the signature covers, and the signature.
fn read_signed(
    name: &str,
    bytes: &[u8],
    signed: Option<(&[u8], &[u8])>,
    trusted: &[PublicKey],
) -> Result<(ReadManifest, Signer)> {
    let read = read_manifest(name, bytes);
    let Some((content, signature)) = signed else { return Ok((read?, Signer::UNSIGNED)) };
    let own_key =
        read.as_ref().ok().and_then(|read| PublicKey::parse(read.manifest.publisher_key.as_deref()?).ok());
    match (read, identify_signer(content, signature, trusted, own_key.as_ref())) {
        // A manifest that does not load has not had the chance to name its key.
        (Err(problem), Ok(_) | Err(SignatureError::NoKey(_))) => Err(problem.into()),
        (_, Err(refusal)) => Err(refusal.into()),
        (Ok(read), Ok(signer)) => Ok((read, signer)),
    }
}

/// The version in the manifest of a source that has none of its own.
pub const NO_VERSION: Version = Version::new(0, 0, 0);
