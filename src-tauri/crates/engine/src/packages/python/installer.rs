//! Drives uv, or Python's own venv and pip where uv is missing.

use std::path::{Path, PathBuf};

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{PackageCommand, normalize_pypi_name};
use serde_json::Value;
use tokio::process::Command;

use super::lock::Lock;
use super::{VENV, program_in};
use crate::packages::build_sandbox::Build;
use crate::packages::toolbox::Output;
use crate::packages::{Runtime, Toolbox, write_anew};

pub enum Resolved {
    Locked(Lock),
    NeedsBuild(String),
}

pub struct Installer<'a> {
    tools: &'a Toolbox,
    python: &'a Runtime,
    uv: Option<PathBuf>,
    folder: &'a Path,
    venv: PathBuf,
    /// The only packages that may be built from source.
    builds: &'a [String],
}

impl<'a> Installer<'a> {
    pub fn new(tools: &'a Toolbox, python: &'a Runtime, folder: &'a Path, builds: &'a [String]) -> Self {
        Self { tools, python, uv: tools.find("uv"), folder, venv: folder.join(VENV), builds }
    }

    pub async fn resolve(&self, command: &PackageCommand) -> Result<Resolved> {
        self.create_venv().await?;
        let wanted = self.folder.join("wanted.txt");
        write_anew(&wanted, [std::slice::from_ref(&command.spec), &command.with].concat().join("\n"))?;
        let mut resolver;
        if self.uv.is_some() {
            resolver = self.pip("compile");
            resolver.args(["--generate-hashes", "--no-header", "--no-annotate"]).arg(&wanted);
        } else {
            resolver = self.pip("install");
            resolver.args(["--dry-run", "--ignore-installed", "--report", "-", "-r"]).arg(&wanted);
        }
        let output = self.run(resolver).await?;
        if !output.succeeded {
            let lacking =
                self.package_without_wheel(&output).await.filter(|name| !self.builds.contains(name));
            return lacking
                .map(Resolved::NeedsBuild)
                .ok_or_else(|| output.failure(&format!("resolve {}", command.spec)));
        }
        let text = if self.uv.is_some() {
            without_options(&output.stdout)
        } else {
            pins_from_report(&output.stdout)?
        };
        Lock::parse(&text).map(Resolved::Locked)
    }

    /// Unpacks packages to be looked at. Nothing in `folder` is on any Python's path.
    pub async fn unpack(&self, lock: &Lock, folder: &Path) -> Result<()> {
        let lock_file = self.folder.join("unpack.txt");
        write_anew(&lock_file, lock.to_string())?;
        let mut pip = self.install_from(&lock_file);
        pip.arg("--target").arg(folder);
        self.run(pip).await?.or_fail("download the package").map(drop)
    }

    pub async fn install(&self, lock_file: &Path, name: &str) -> Result<()> {
        self.create_venv().await?;
        let mut pip = self.install_from(lock_file);
        if self.uv.is_some() {
            // A hard link would share these files with uv's cache and every other environment.
            pip.args(["--link-mode", "copy", "--compile-bytecode"]);
        }
        self.run(pip).await?.or_fail(&format!("install {name}")).map(drop)
    }

    /// Once a build is approved every step is confined, since the build may have changed the environment.
    async fn run(&self, command: Command) -> Result<Output> {
        let build = Build { folder: self.folder, runtime: self.python, uses_registry: true };
        if self.builds.is_empty() {
            self.tools.run(command).await
        } else {
            self.tools.run_build(command, &build).await
        }
    }

    fn install_from(&self, lock_file: &Path) -> Command {
        let mut pip = self.pip("install");
        pip.args(["--require-hashes", "--no-deps", "-r"]).arg(lock_file);
        pip
    }

    pub async fn create_venv(&self) -> Result<()> {
        let mut command;
        if let Some(uv) = &self.uv {
            command = self.tools.command(uv);
            command.args(["venv", "--quiet", "--no-project", "--python"]).arg(&self.python.program);
        } else {
            command = self.tools.command(&self.python.program);
            command.args(["-I", "-m", "venv"]);
        }
        command.arg(&self.venv);
        let output = self.tools.run(command).await?;
        if !output.succeeded
            && (output.stdout.contains("ensurepip") || output.stderr.contains("No module named"))
        {
            return Err(Error::new(
                ErrorCode::RuntimeMissing,
                "This plugin needs uv, or Python's venv module, and neither was found.",
                "Install uv, or your system's `python3-venv` package, then try again.",
            ));
        }
        output.or_fail("create a Python environment").map(drop)
    }

    fn pip(&self, verb: &str) -> Command {
        let python = program_in(&self.venv, "python");
        let mut command = self.tools.command(self.uv.as_ref().unwrap_or(&python));
        if self.uv.is_some() {
            command.args(["pip", verb, "--python"]).arg(python);
        } else {
            command.args(["-I", "-m", "pip", verb, "--no-input", "--disable-pip-version-check"]);
            // A user's `user = true` cannot apply inside a virtual environment.
            command.env("PIP_USER", "false");
        }
        command.args(["--quiet", "--only-binary", ":all:"]);
        for package in self.builds {
            command.args(["--no-binary", package]);
        }
        command
    }

    /// The package that a failed resolution could have had only by building it.
    async fn package_without_wheel(&self, failed: &Output) -> Option<String> {
        let said = failed.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        let after = |words: &str| said.split_once(words).map(|(_, rest)| rest);
        let name_at = |text: &str| {
            let name = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c)).next();
            name.filter(|name| !name.is_empty()).map(normalize_pypi_name)
        };
        if self.uv.is_some() {
            return name_at(after("Wheels are required for `")?);
        }
        // pip says the same for a missing package, so see whether the index has versions that it did not offer.
        let requirement = after("satisfies the requirement ")?;
        let name = name_at(requirement)?;
        let with_wheels: Vec<_> = after("(from versions: ")?.split(')').next()?.split(", ").collect();
        let mut pip = self.tools.command(program_in(&self.venv, "python"));
        pip.args([
            "-I",
            "-m",
            "pip",
            "index",
            "versions",
            "--no-input",
            "--disable-pip-version-check",
            &name,
        ]);
        let listing = self.run(pip).await.ok()?.stdout;
        let all = listing.lines().find_map(|line| line.strip_prefix("Available versions: "))?;
        let exact = requirement.split(' ').next()?.split_once("==").map(|(_, version)| version);
        let mut source_only = all.split(", ").filter(|version| !with_wheels.contains(version));
        source_only.any(|version| exact.is_none_or(|exact| exact == version)).then_some(name)
    }
}

/// The user's uv may be set to repeat its index options in what it prints.
fn without_options(compiled: &str) -> String {
    compiled.lines().filter(|line| !line.starts_with('-')).collect::<Vec<_>>().join("\n")
}

fn pins_from_report(report: &str) -> Result<String> {
    let report: Value = serde_json::from_str(report)?;
    let pin = |item: &Value| {
        let text = |pointer: &str| item.pointer(pointer).and_then(Value::as_str);
        let archive = "/download_info/archive_info";
        let legacy_hash = || text(&format!("{archive}/hash"))?.strip_prefix("sha256=");
        let hash = text(&format!("{archive}/hashes/sha256")).or_else(legacy_hash).unwrap_or_default();
        let (name, version) =
            (text("/metadata/name").unwrap_or_default(), text("/metadata/version").unwrap_or_default());
        format!("{name}=={version} --hash=sha256:{hash}\n")
    };
    Ok(report["install"].as_array().into_iter().flatten().map(pin).collect())
}
