//! Hands a source to the readers of foreign formats, and makes candidates of what they find.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plugyard_api::{Result, Skipped, failure};
use plugyard_import::{
    Derived, Import, ImportedServer, MAX_CONFIG_BYTES, PathKind, Scope, Surroundings, Tree,
};
use plugyard_manifest::{decode, name_from};

use super::contents::{Candidate, Contents, InstallOption, Preset, Target, unique_name};
use super::files::check_path;
use super::{Bundle, Files};

/// The whole disk, or what is inside one folder.
pub struct Disk<'a>(pub Option<&'a Path>);

impl Disk<'_> {
    fn locate(&self, path: &str) -> Option<PathBuf> {
        match self.0 {
            Some(folder) => check_path(path).ok().map(|()| folder.join(path)),
            None => Some(PathBuf::from(path)).filter(|path| path.is_absolute()),
        }
    }
}

impl Tree for Disk<'_> {
    fn kind(&self, path: &str) -> Option<PathKind> {
        let found = self.locate(path)?.metadata().ok()?;
        Some(if found.is_dir() { PathKind::Folder } else { PathKind::File })
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        // Opening a pipe or a device could wait for ever.
        let file = fs_err::File::open(self.locate(path).filter(|path| path.is_file())?).ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_CONFIG_BYTES as u64 + 1).read_to_end(&mut bytes).ok().map(|_| bytes)
    }
}

impl Tree for Files {
    fn kind(&self, path: &str) -> Option<PathKind> {
        let inside = format!("{path}/");
        let is_folder = || self.paths().any(|other| other.starts_with(&inside));
        self.get(path).map(|_| PathKind::File).or_else(|| is_folder().then_some(PathKind::Folder))
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.get(path).map(<[u8]>::to_vec)
    }
}

/// The surroundings of a source that is nowhere on the disk.
pub fn surroundings(user_home: &Path) -> Surroundings<'_> {
    Surroundings {
        home: user_home,
        project: None,
        scope: Scope::AnyProject,
        disk: &Disk(None),
        package: None,
        environment: None,
    }
}

pub fn needs_files(import: &Import) -> bool {
    manifests(import).any(|derived| derived.uses_root && derived.unavailable.is_none())
}

fn manifests(import: &Import) -> impl Iterator<Item = &Derived> {
    import.servers.iter().flat_map(|server| &server.options).filter_map(|option| match &option.target {
        plugyard_import::Target::Manifest(derived) => Some(&**derived),
        plugyard_import::Target::Bundle { .. } => None,
    })
}

/// Readies a package's files for the servers that were found in it.
pub fn prepare(mut files: Files, import: &Import) -> Arc<Files> {
    for derived in manifests(import) {
        // Zips made on Windows have no modes.
        let command = derived.read.manifest.server.command.as_deref();
        if let Some(program) = command.and_then(|command| command.strip_prefix("${PLUGIN_ROOT}/")) {
            files.make_executable(program);
        }
        // A server's secrets go to the keychain, not into a copy of the file that held them.
        derived.secrets.values().for_each(|secret| blank_out(&mut files, secret));
    }
    Arc::new(files)
}

/// Deletes `secret` from the files that could have named a server.
fn blank_out(files: &mut Files, secret: &str) {
    let quoted = serde_json::json!(secret).to_string();
    // A short secret would match by chance, so it counts only as a whole JSON string.
    let (spelling, blank) =
        if secret.len() < 6 { (quoted.as_str(), "\"\"") } else { (&quoted[1..quoted.len() - 1], "") };
    let is_own_json = |path: &&str| path.ends_with(".json") && !path.contains("node_modules/");
    let paths: Vec<_> = files.paths().filter(is_own_json).map(str::to_owned).collect();
    for path in paths {
        let text = files.get(&path).and_then(|bytes| decode(bytes).ok()).unwrap_or_default();
        if text.contains(spelling) && (text.contains("\"command\"") || text.contains("\"url\"")) {
            files.rewrite(&path, text.replace(spelling, blank).into_bytes());
        }
    }
}

/// `complete` gives a bundle the files or the folder that it needs.
pub fn contents(import: Import, complete: impl Fn(&mut Bundle, bool)) -> Result<Contents> {
    if import.servers.is_empty() && import.skipped.is_empty() {
        return Err(failure!(InvalidManifest, source_no_server, next_choose_runnable_source));
    }
    let mut taken = BTreeSet::new();
    let servers = import.servers.into_iter();
    Ok(Contents {
        candidates: servers.map(|server| candidate(server, &mut taken, &complete)).collect(),
        skipped: import.skipped.into_iter().map(|skip| Skipped::because(skip.name, skip.reason)).collect(),
        profiles: Vec::new(),
        is_import: true,
    })
}

pub fn candidate(
    server: ImportedServer,
    taken: &mut BTreeSet<String>,
    complete: &impl Fn(&mut Bundle, bool),
) -> Candidate {
    let option = |option: plugyard_import::InstallOption| InstallOption {
        id: option.id,
        label: option.label,
        target: match option.target {
            plugyard_import::Target::Bundle { url, sha256 } => Target::Download { url, sha256 },
            plugyard_import::Target::Manifest(derived) => {
                let uses_root = derived.uses_root;
                let mut bundle = Bundle::derived(*derived);
                complete(&mut bundle, uses_root);
                Target::Here(Box::new(bundle))
            }
        },
    };
    Candidate {
        name: unique_name(&name_from(&server.short_name), taken),
        foreign_name: server.name,
        options: server.options.into_iter().map(option).collect(),
        preset: (!server.enabled).then(|| Preset { disabled: true, ..Preset::default() }),
    }
}
