//! npm packages: `npx PKG` becomes `node …/node_modules/PKG/ENTRY`, installed from a lock.

use std::io::Read;
use std::path::Path;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{InstallScript, Package};
use serde_json::{Value, json};
use tokio::process::Command;

use super::build_sandbox::Build;
use super::npm_lock::{Lock, package_name};
use super::toolbox::Output;
use super::{Pinned, Recipe, Resolution, Runtime, RuntimeKind, Toolbox, Wanted, own_code, write_anew};
use crate::environment::join_path;

pub const LOCK_FILE: &str = "package-lock.json";
/// Given to npm as its git program. npm builds a git dependency even with scripts off.
const NO_GIT: &str = "plugyard-git-needs-approval";
/// What a build is called while the dependencies behind it cannot be known.
const GIT_DEPENDENCIES: &str = "its git dependencies";

pub async fn resolve(tools: &Toolbox, wanted: &Wanted<'_>) -> Result<Resolution> {
    let command = wanted.command;
    let declared: Vec<_> = wanted.requires.node.iter().collect();
    let mut node = RuntimeKind::Node.find(tools, &declared).await?;
    let folder = tools.workspace()?;
    let project =
        Project { tools, node: node.clone(), folder: &folder, git: !wanted.approved_builds.is_empty() };

    let text = match wanted.shipped_lock {
        Some(lock) => String::from_utf8_lossy(lock).into_owned(),
        None => match project.lock(wanted).await? {
            Some(lock) => lock,
            None => return Ok(Resolution::NeedsBuild(vec![GIT_DEPENDENCIES.to_owned()])),
        },
    };
    let lock = Lock::parse(&text)?;
    let source_builds = lock.git_dependencies();
    if !source_builds.is_empty() && !project.git {
        return Ok(Resolution::NeedsBuild(source_builds));
    }
    let (locked, entry) = (lock.package(command)?, lock.entry(command)?);
    // The manifest's own range wins, for packages that ask for more than they need.
    if let Some(range) =
        locked.node_range().filter(|range| declared.is_empty() && !range.matches(&node.version))
    {
        node = RuntimeKind::Node.find(tools, &[&range]).await?;
    }

    // The registry's word on scripts may differ from the archive's, so the archives are read.
    let is_javascript = [".js", ".mjs", ".cjs"].iter().any(|ending| entry.ends_with(ending));
    let must_look = !is_javascript || lock.installed().any(|(_, locked)| locked.has_install_script);
    if must_look && wanted.offline {
        return Ok(Resolution::Offline);
    }
    let (own_folder, task) = (format!("node_modules/{}", command.name), format!("download {}", command.spec));
    if must_look {
        project.unpack(&text, &task).await?;
    } else if wanted.reads_code && !wanted.offline {
        project.unpack(&Lock::only(&text, &own_folder)?, &task).await?;
    }
    Ok(Resolution::Pinned(Box::new(Pinned {
        version: locked.version.clone(),
        description: None,
        dependencies: lock.installed().count().saturating_sub(1) as u32,
        install_scripts: project.install_scripts(&lock),
        source_builds,
        own_code: own_code::read(&folder.join(&own_folder), &own_folder).await,
        recipe: Recipe {
            interpreted: is_javascript || has_node_shebang(&project.folder.join(&entry)),
            entry: entry.split('/').collect(),
            lock: text,
            runtime: node,
        },
    })))
}

pub async fn install(tools: &Toolbox, package: &Package, recipe: &Recipe, folder: &Path) -> Result<()> {
    let project =
        Project { tools, node: recipe.runtime.clone(), folder, git: !package.source_builds.is_empty() };
    project.unpack(&recipe.lock, &format!("install {}", package.name)).await?;
    if package.runs_install_scripts {
        let mut scripted: Vec<_> = package
            .install_scripts
            .iter()
            .map(|script| format!("{}@{}", script.package, script.version))
            .collect();
        scripted.dedup();
        let mut npm = project.npm("rebuild")?;
        npm.args(["--ignore-scripts=false", "--foreground-scripts", "--"]).args(scripted);
        let build = Build { folder, runtime: &recipe.runtime, uses_registry: false };
        tools
            .run_build(npm, &build)
            .await?
            .or_fail(&format!("run the install scripts of {}", package.name))?;
    }
    Ok(())
}

struct Project<'a> {
    tools: &'a Toolbox,
    node: Runtime,
    folder: &'a Path,
    git: bool,
}

impl Project<'_> {
    /// Pins the user's settings that would change what is installed, and leaves the rest to them.
    fn npm(&self, verb: &str) -> Result<Command> {
        let beside_node = self.node.program.parent().map(Path::to_path_buf);
        let others = std::env::split_paths(self.tools.variables.get("PATH").map_or("", String::as_str));
        let path = join_path(beside_node.into_iter().chain(others));
        let program = which::which_in("npm", Some(&path), self.tools.scratch()).map_err(|_| {
            let message = "This plugin needs npm, which was not found.";
            Error::new(ErrorCode::RuntimeMissing, message, RuntimeKind::Node.how_to_get())
        })?;
        let mut npm = self.tools.command(program);
        npm.env("PATH", path).arg(verb).arg("--prefix").arg(self.folder);
        npm.args([
            "--ignore-scripts",
            "--global=false",
            "--package-lock",
            "--workspaces=false",
            "--dry-run=false",
        ]);
        npm.args([
            "--install-strategy=hoisted",
            "--no-audit",
            "--no-fund",
            "--no-update-notifier",
            "--loglevel=warn",
        ]);
        if !self.git {
            npm.arg(format!("--git={NO_GIT}"));
        }
        Ok(npm)
    }

    /// With git, npm runs a dependency's own build.
    async fn run(&self, npm: Command) -> Result<Output> {
        let build = Build { folder: self.folder, runtime: &self.node, uses_registry: true };
        if self.git { self.tools.run_build(npm, &build).await } else { self.tools.run(npm).await }
    }

    /// `None` when only git could tell what it depends on.
    async fn lock(&self, wanted: &Wanted<'_>) -> Result<Option<String>> {
        let command = wanted.command;
        self.write_package_json(json!({}))?;
        let mut npm = self.npm("install")?;
        npm.args(["--package-lock-only", "--lockfile-version=3", "--save", "--save-exact", "--save-prod"]);
        // Download addresses can hold a private registry's token, and would tie the lock to one mirror.
        npm.args(["--omit-lockfile-registry-resolved", "--", &command.spec]).args(&command.with);
        let output = self.run(npm).await?;
        if !output.succeeded && output.stderr.contains(NO_GIT) {
            return Ok(None);
        }
        output.or_fail(&format!("resolve {}", command.spec))?;
        Ok(Some(fs_err::read_to_string(self.folder.join(LOCK_FILE))?))
    }

    async fn unpack(&self, lock: &str, task: &str) -> Result<()> {
        self.write_package_json(json!(Lock::parse(lock)?.root_dependencies()))?;
        write_anew(&self.folder.join(LOCK_FILE), lock)?;
        let mut npm = self.npm("ci")?;
        npm.arg("--prefer-offline");
        let mut output = self.run(npm).await?;
        // Its cached list of a package's versions is older than the lock.
        if output.stderr.contains("ETARGET") {
            let mut npm = self.npm("ci")?;
            npm.arg("--prefer-online");
            output = self.run(npm).await?;
        }
        // npm only warns when a file of a package could not be written.
        if output.stderr.contains("ENOSPC") {
            return Err(output.failure(task));
        }
        output.or_fail(task).map(drop)
    }

    /// A fixed name keeps the lock the same in any folder.
    fn write_package_json(&self, dependencies: Value) -> Result<()> {
        let project = json!({"name": "plugyard-plugin", "private": true, "dependencies": dependencies});
        Ok(write_anew(&self.folder.join("package.json"), project.to_string())?)
    }

    /// Packages for other platforms are not unpacked, and so have none.
    fn install_scripts(&self, lock: &Lock) -> Vec<InstallScript> {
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
}

pub fn has_node_shebang(file: &Path) -> bool {
    let mut start = Vec::new();
    let _ = fs_err::File::open(file).and_then(|file| file.take(128).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    start.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("node"))
}
