//! PyPI packages: `uvx PKG` becomes a program in a virtual environment, installed from a lock.

mod installer;
mod lock;

use std::path::{Path, PathBuf};

use plugyard_api::{Error, Result};
use plugyard_manifest::{Package, PackageCommand, VersionRange, normalize_pypi_name};

use self::installer::{Installer, Resolved};
pub use self::lock::Lock;
use super::{Pinned, Recipe, Resolution, Runtime, RuntimeKind, Toolbox, Wanted, no_such_program, own_code};

pub const LOCK_FILE: &str = "requirements.txt";
const VENV: &str = "venv";
const PROGRAMS_FOLDER: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub async fn resolve(tools: &Toolbox, wanted: &Wanted<'_>) -> Result<Resolution> {
    let command = wanted.command;
    let asked = command.python.as_ref().map(|version| VersionRange::try_from(format!("={version}")));
    let asked = asked.transpose().map_err(Error::internal)?;
    let ranges: Vec<_> = wanted.requires.python.iter().chain(&asked).collect();
    let python = RuntimeKind::Python.find(tools, &ranges).await?;
    let folder = tools.workspace()?;
    let installer = Installer::new(tools, &python, &folder, wanted.approved_builds);

    let lock = match wanted.shipped_lock {
        Some(text) => Lock::parse(&String::from_utf8_lossy(text))?,
        None => match installer.resolve(command).await? {
            Resolved::Locked(lock) => lock,
            Resolved::NeedsBuild(package) => return Ok(Resolution::NeedsBuild(vec![package])),
        },
    };
    let version = lock.version_of(command)?.to_owned();
    let unpacked = folder.join("unpacked");
    if command.program.is_none() || (wanted.reads_code && !wanted.offline) {
        if wanted.shipped_lock.is_some() {
            installer.create_venv().await?;
        }
        installer.unpack(&lock.only(&command.name), &unpacked).await?;
    }
    let (program, description) = match &command.program {
        Some(program) => (program.clone(), None),
        None => (choose_program(command, &unpacked)?, metadata_field(&unpacked, "Summary: ")),
    };
    Ok(Resolution::Pinned(Box::new(Pinned {
        version,
        description,
        dependencies: lock.package_count().saturating_sub(1) as u32,
        install_scripts: Vec::new(),
        source_builds: wanted.approved_builds.to_vec(),
        own_code: own_code::read(&unpacked, &site_packages(&python)).await,
        recipe: Recipe {
            lock: lock.to_string(),
            entry: program_in(Path::new(VENV), &program),
            interpreted: false,
            runtime: python.clone(),
        },
    })))
}

pub async fn install(tools: &Toolbox, package: &Package, recipe: &Recipe, folder: &Path) -> Result<()> {
    let installer = Installer::new(tools, &recipe.runtime, folder, &package.source_builds);
    let lock_file = folder.join(LOCK_FILE);
    fs_err::write(&lock_file, &recipe.lock)?;
    installer.install(&lock_file, &package.name).await
}

/// Where packages are installed, below the install folder.
fn site_packages(python: &Runtime) -> String {
    if cfg!(windows) {
        return format!("{VENV}/Lib/site-packages");
    }
    format!("{VENV}/lib/python{}.{}/site-packages", python.version.major, python.version.minor)
}

fn program_in(venv: &Path, name: &str) -> PathBuf {
    venv.join(PROGRAMS_FOLDER).join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

/// The package's only program, or the one named after it.
fn choose_program(command: &PackageCommand, unpacked: &Path) -> Result<String> {
    let listing = fs_err::read_dir(unpacked.join("bin")).into_iter().flatten().flatten();
    let mut programs: Vec<String> =
        listing.map(|file| file.file_name().to_string_lossy().trim_end_matches(".exe").to_owned()).collect();
    programs.sort();
    let chosen = match programs.as_slice() {
        [only] => Some(only),
        several => several.iter().find(|program| normalize_pypi_name(program) == command.name),
    };
    chosen.cloned().ok_or_else(|| no_such_program(command, programs.iter()))
}

fn metadata_field(unpacked: &Path, prefix: &str) -> Option<String> {
    let mut folders = fs_err::read_dir(unpacked).ok()?.flatten().map(|entry| entry.path());
    let folder = folders.find(|folder| folder.extension().is_some_and(|ending| ending == "dist-info"))?;
    let metadata = fs_err::read_to_string(folder.join("METADATA")).ok()?;
    metadata
        .lines()
        .take_while(|line| !line.is_empty())
        .find_map(|line| line.strip_prefix(prefix))
        .map(str::to_owned)
}
