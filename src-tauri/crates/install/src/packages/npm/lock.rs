//! Reads npm's lock file, version 2 or 3.

use std::collections::{BTreeMap, BTreeSet};

use plugyard_api::{Result, message};
use plugyard_manifest::{PackageCommand, VersionRange};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::packages::{cannot_pin, no_such_program};

#[derive(Deserialize)]
pub struct Lock {
    /// By folder, such as `node_modules/a/node_modules/b`. The empty key is the project itself.
    packages: BTreeMap<String, Locked>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Locked {
    pub version: String,
    pub has_install_script: bool,
    resolved: String,
    integrity: Option<String>,
    in_bundle: bool,
    link: bool,
    bin: BTreeMap<String, String>,
    dependencies: BTreeMap<String, String>,
    /// Old packages give a list here.
    engines: Value,
}

impl Locked {
    fn is_from_git(&self) -> bool {
        self.resolved.starts_with("git") && self.resolved.contains('#')
    }

    pub fn node_range(&self) -> Option<VersionRange> {
        VersionRange::try_from(self.engines["node"].as_str()?.to_owned()).ok()
    }
}

pub fn package_name(folder: &str) -> &str {
    folder.rsplit("node_modules/").next().unwrap_or(folder)
}

fn stays_inside(path: &str) -> bool {
    !path.starts_with('/') && !path.contains([':', '\\']) && path.split('/').all(|part| part != "..")
}

impl Lock {
    /// Refuses a lock that leaves anything unpinned, or puts anything outside `node_modules`.
    pub fn parse(text: &str) -> Result<Self> {
        let lock: Self = serde_json::from_str(text)
            .map_err(|error| cannot_pin(message!(packages_lock_malformed(cause = error.to_string()))))?;
        for (folder, locked) in lock.installed() {
            let local = locked.link || locked.resolved.starts_with("file:");
            if local || !folder.starts_with("node_modules/") || !stays_inside(folder) {
                return Err(cannot_pin(message!(packages_lock_local_path(folder))));
            }
            if locked.integrity.is_none() && !locked.in_bundle && !locked.is_from_git() {
                return Err(cannot_pin(message!(packages_lock_no_hash(name = package_name(folder)))));
            }
        }
        Ok(lock)
    }

    pub fn installed(&self) -> impl Iterator<Item = (&str, &Locked)> {
        let packages = self.packages.iter().map(|(folder, locked)| (folder.as_str(), locked));
        packages.filter(|(folder, _)| !folder.is_empty())
    }

    /// What the project itself asks for. `npm ci` wants the same in `package.json`.
    pub fn root_dependencies(&self) -> BTreeMap<String, String> {
        self.packages.get("").map(|root| root.dependencies.clone()).unwrap_or_default()
    }

    /// The lock `text` with nothing but the package in `folder`, to unpack that without its dependencies.
    pub fn only(text: &str, folder: &str) -> Result<String> {
        let lock: Value = serde_json::from_str(text)?;
        let name = package_name(folder);
        let mut kept = lock["packages"][folder].as_object().cloned().unwrap_or_default();
        // A package that is installed under another name, or inside another package, cannot stand alone.
        if kept.contains_key("name") || folder != format!("node_modules/{name}") {
            return Ok(text.to_owned());
        }
        kept.retain(|key, _| ["version", "resolved", "integrity"].contains(&key.as_str()));
        let root = json!({"dependencies": {name: kept.get("version")}});
        Ok(json!({"lockfileVersion": 3, "packages": {"": root, folder: kept}}).to_string())
    }

    /// The lock `text` without its mentions of optional packages that the registry did not have. npx goes on without
    /// those, but `npm ci` takes the lock for incomplete.
    pub fn without_missing_optional(&self, text: &str) -> Result<String> {
        let held: BTreeSet<_> = self.installed().map(|(folder, _)| package_name(folder)).collect();
        let (mut lock, mut has_changed): (Value, _) = (serde_json::from_str(text)?, false);
        for package in lock["packages"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
            if let Some(optional) = package.get_mut("optionalDependencies").and_then(Value::as_object_mut) {
                let count = optional.len();
                optional.retain(|name, _| held.contains(name.as_str()));
                has_changed |= optional.len() < count;
            }
        }
        Ok(if has_changed { lock.to_string() } else { text.to_owned() })
    }

    /// The folder and the address of each package that has to be built.
    pub fn git_dependencies(&self) -> Vec<(&str, &str)> {
        let from_git = self.installed().filter(|(_, locked)| locked.is_from_git());
        from_git.map(|(folder, locked)| (folder, locked.resolved.as_str())).collect()
    }

    /// The same command with the real name of a package from git or a URL.
    pub fn named(&self, command: &PackageCommand) -> Result<PackageCommand> {
        if command.source.is_none() {
            return Ok(command.clone());
        }
        let package = |name: &str| self.packages.get(&format!("node_modules/{name}"));
        let is_it = |name: &String| package(name).is_some_and(|locked| locked.resolved == command.spec);
        let name = self.root_dependencies().into_keys().find(is_it);
        let name = name.ok_or_else(|| cannot_pin(message!(packages_lock_lacks(name = command.spec))))?;
        Ok(PackageCommand { name, ..command.clone() })
    }

    /// The folder of the package that holds this file.
    pub fn folder_of(&self, file: &str) -> &str {
        let holds_it = |folder: &&str| file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.installed().map(|(folder, _)| folder).filter(holds_it).last().unwrap_or_default()
    }

    pub fn has_program(&self, name: &str) -> bool {
        self.installed().any(|(_, locked)| locked.bin.contains_key(name))
    }

    pub fn package(&self, command: &PackageCommand) -> Result<&Locked> {
        let locked = self.packages.get(&format!("node_modules/{}", command.name));
        let locked = locked.ok_or_else(|| cannot_pin(message!(packages_lock_lacks(name = command.name))))?;
        let asked = command.spec.rsplit('@').next().unwrap_or_default();
        if semver::Version::parse(asked).is_ok() && asked != locked.version {
            let cause = message!(packages_lock_other_version(asked = command.spec, locked = locked.version));
            return Err(cannot_pin(cause));
        }
        Ok(locked)
    }

    /// The file that `npx` would run, below the project's folder.
    pub fn entry(&self, command: &PackageCommand) -> Result<String> {
        let (own_folder, own) = (format!("node_modules/{}", command.name), self.package(command)?);
        let unscoped = command.name.rsplit('/').next().unwrap_or_default();
        let mut own_files: Vec<_> = own.bin.values().collect();
        own_files.dedup();
        let found = match (&command.program, own_files.as_slice()) {
            (Some(program), _) => [(own_folder.as_str(), own)]
                .into_iter()
                .chain(self.installed().filter(|(folder, _)| !folder.contains("/node_modules/")))
                .find_map(|(folder, locked)| Some((folder, locked.bin.get(program)?))),
            (None, [only]) => Some((own_folder.as_str(), *only)),
            (None, _) => own.bin.get(unscoped).map(|file| (own_folder.as_str(), file)),
        };
        match found {
            Some((folder, file)) if stays_inside(file) => {
                Ok(format!("{folder}/{}", file.trim_start_matches("./")))
            }
            Some(_) => Err(cannot_pin(message!(packages_program_outside))),
            None => Err(no_such_program(command, own.bin.keys().collect())),
        }
    }
}
