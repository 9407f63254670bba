//! Drives npm in one folder.

use std::path::Path;

use plugyard_api::{Error, Message, Result, failure, message};
use plugyard_manifest::{Ecosystem, InstallScript, Package, PackageCommand, PackageSource};
use plugyard_state::environment::join_path;
use serde_json::{Value, json};
use tokio::process::Command;

use super::LOCK_FILE;
use super::lock::{Lock, package_name};
use crate::packages::build_sandbox::Build;
use crate::packages::git::{COPY_ENDING, LocalCopy};
use crate::packages::toolbox::Output;
use crate::packages::{Runtime, Toolbox, write_anew};

/// Given to npm as its git program. Some versions of npm build a git dependency even with scripts off.
const NO_GIT: &str = "plugyard-git-needs-approval";
/// The user's settings that would change what is installed. The rest are left to them.
const FIXED_SETTINGS: [&str; 7] = [
    "--ignore-scripts",
    "--global=false",
    "--package-lock",
    "--workspaces=false",
    "--dry-run=false",
    "--install-strategy=hoisted",
    "--bin-links",
];

pub struct Project<'a> {
    tools: &'a Toolbox,
    node: Runtime,
    folder: &'a Path,
    source: Option<&'a PackageSource>,
    copy: Option<LocalCopy>,
    /// The user has approved building packages from git.
    may_build: bool,
}

impl<'a> Project<'a> {
    pub async fn open(
        tools: &'a Toolbox,
        node: &Runtime,
        folder: &'a Path,
        source: Option<&'a PackageSource>,
        may_build: bool,
    ) -> Result<Self> {
        let copy = LocalCopy::of(tools, source, folder).await?;
        Ok(Self { tools, node: node.clone(), folder, source, copy, may_build })
    }

    /// Resolves the package into a lock. `None` when only git could tell what it depends on.
    pub async fn lock(&self, command: &PackageCommand) -> Result<Option<String>> {
        self.write_package_json(json!({}))?;
        let mut npm = self.npm("install")?;
        npm.args(["--package-lock-only", "--lockfile-version=3", "--save", "--save-exact", "--save-prod"]);
        // Download addresses can hold a private registry's token, and would tie the lock to one mirror.
        npm.args(["--omit-lockfile-registry-resolved", "--", &self.at_copy(&command.spec)])
            .args(&command.with);
        let output = self.run(npm).await?;
        let needs_git = [NO_GIT, "EALLOWGIT"].iter().any(|sign| output.stderr.contains(sign));
        if !output.succeeded && needs_git && !self.may_build {
            return Ok(None);
        }
        output.or_fail(&message!(packages_task_resolve(name = command.spec)))?;
        let lock = fs_err::read_to_string(self.folder.join(LOCK_FILE))?;
        let texts =
            lock.split('"').map(|text| if text.contains(COPY_ENDING) { command.spec.as_str() } else { text });
        Ok(Some(texts.collect::<Vec<_>>().join("\"")))
    }

    pub async fn unpack(&self, lock_text: &str, task: &Message) -> Result<()> {
        let text = self.at_copy(lock_text);
        let lock = Lock::parse(&text)?;
        self.write_package_json(json!(lock.root_dependencies()))?;
        write_anew(&self.folder.join(LOCK_FILE), lock.without_missing_optional(&text)?)?;
        let mut npm = self.npm("ci")?;
        npm.arg("--prefer-offline");
        let mut output = self.run(npm).await?;
        // npm's cached list of a package's versions is older than the lock.
        if output.stderr.contains("ETARGET") {
            let mut npm = self.npm("ci")?;
            npm.arg("--prefer-online");
            output = self.run(npm).await?;
        }
        // npm only warns when a file of a package could not be written.
        if output.stderr.contains("ENOSPC") {
            return Err(output.failure(task));
        }
        output.or_fail(task)?;
        if self.may_build {
            for (folder, address) in lock.git_dependencies() {
                self.build_from_git(folder, address).await?;
            }
            // A program that only the build makes has no link yet.
            self.run(self.npm("rebuild")?).await?.or_fail(task)?;
        }
        Ok(write_anew(&self.folder.join(LOCK_FILE), lock_text)?)
    }

    pub async fn run_install_scripts(&self, package: &Package) -> Result<()> {
        let scripts = package.install_scripts.iter();
        let mut scripted: Vec<_> =
            scripts.map(|script| format!("{}@{}", script.package, script.version)).collect();
        scripted.dedup();
        let mut npm = self.npm("rebuild")?;
        // npm 12 skips the scripts that its own list lacks, and still succeeds. Only those named here are run.
        npm.args(["--ignore-scripts=false", "--dangerously-allow-all-scripts", "--foreground-scripts", "--"]);
        npm.args(scripted);
        // A build may have left credentials in the folder, so scripts after one reach no more than it did.
        let registry = self.may_build.then_some(Ecosystem::Npm);
        let build =
            Build { folder: self.folder, runtime_folders: &self.node.folders, registry, source: None };
        let task = message!(packages_task_scripts(name = package.name));
        self.tools.run_build(npm, &build).await?.or_fail(&task).map(drop)
    }

    /// Packages for other platforms are not unpacked, so their scripts are not listed.
    pub fn install_scripts(&self, lock: &Lock) -> Vec<InstallScript> {
        let mut found = Vec::new();
        for (folder, locked) in lock.installed().filter(|(_, locked)| locked.has_install_script) {
            let unpacked = self.folder.join(folder);
            let text = fs_err::read(unpacked.join("package.json")).unwrap_or_default();
            let scripts = serde_json::from_slice::<Value>(&text).unwrap_or_default()["scripts"].clone();
            let builds_natively = unpacked.join("binding.gyp").exists() && scripts["preinstall"].is_null();
            for event in ["preinstall", "install", "postinstall"] {
                let implied = (event == "install" && builds_natively).then_some("node-gyp rebuild");
                found.extend(scripts[event].as_str().or(implied).map(|command| InstallScript {
                    package: package_name(folder).to_owned(),
                    version: locked.version.clone(),
                    event: event.to_owned(),
                    command: command.to_owned(),
                }));
            }
        }
        found
    }

    /// With scripts off, npm unpacks a git package unbuilt. Packing it runs its build, and no other package's scripts.
    async fn build_from_git(&self, folder: &str, address: &str) -> Result<()> {
        let task = message!(packages_task_build(name = package_name(folder)));
        let packed = tempfile::tempdir_in(self.folder)?;
        let mut npm = self.bare_npm("pack")?;
        npm.args(["--ignore-scripts=false", "--dry-run=false", "--pack-destination"]).arg(packed.path());
        npm.args(["--", address]);
        self.run(npm).await?.or_fail(&task)?;
        let archive =
            fs_err::read_dir(packed.path())?.next().ok_or_else(|| Error::internal("npm packed nothing"))?;
        let mut tar = self.tools.command(self.tools.find("tar").unwrap_or_else(|| "tar".into()));
        tar.arg("-xzof").arg(archive?.path());
        tar.args(["--strip-components=1", "-C"]).arg(self.folder.join(folder));
        self.run(tar).await?.or_fail(&task).map(drop)
    }

    /// `text` with the address of the repository's copy in place of the repository's own.
    fn at_copy(&self, text: &str) -> String {
        match (self.source, &self.copy) {
            (Some(source), Some(copy)) => {
                text.replace(&source.to_spec(Ecosystem::Npm), &copy.source.to_spec(Ecosystem::Npm))
            }
            _ => text.to_owned(),
        }
    }

    fn npm(&self, verb: &str) -> Result<Command> {
        let mut npm = self.bare_npm(verb)?;
        npm.arg("--prefix").arg(self.folder).args(FIXED_SETTINGS);
        Ok(npm)
    }

    fn bare_npm(&self, verb: &str) -> Result<Command> {
        let beside_node = self.node.program.parent().map(Path::to_path_buf);
        let others = std::env::split_paths(self.tools.variables.get("PATH").map_or("", String::as_str));
        let path = join_path(beside_node.into_iter().chain(others));
        let program = which::which_in("npm", Some(&path), self.tools.scratch()).map_err(|_| {
            failure!(RuntimeMissing, packages_tool_missing(tool = "npm"), next_packages_install_node)
        })?;
        let mut npm = self.tools.command(program);
        npm.env("PATH", path).arg(verb);
        npm.args(["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=warn"]);
        // npm 12 takes nothing from git or from a URL unless it is told to.
        npm.arg(if self.may_build { "--allow-git=all".to_owned() } else { format!("--git={NO_GIT}") });
        if matches!(self.source, Some(PackageSource::Archive { .. })) {
            npm.arg("--allow-remote=all");
        }
        Ok(npm)
    }

    /// Confines npm once builds are approved, since with git it runs a dependency's own build.
    async fn run(&self, command: Command) -> Result<Output> {
        if !self.may_build {
            return self.tools.run(command).await;
        }
        let (runtime_folders, registry) = (&self.node.folders, Some(Ecosystem::Npm));
        let build = Build { folder: self.folder, runtime_folders, registry, source: self.source };
        self.tools.run_build(command, &build).await
    }

    /// A fixed name keeps the lock the same in any folder.
    fn write_package_json(&self, dependencies: Value) -> Result<()> {
        let project = json!({"name": "plugyard-plugin", "private": true, "dependencies": dependencies});
        Ok(write_anew(&self.folder.join("package.json"), project.to_string())?)
    }
}
