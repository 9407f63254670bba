//! Works out the plan for a verified source: what gets installed where, and how it is confined.

use std::path::Path;

use plugyard_api::{Error, ErrorCode, Result, VERSION};
use plugyard_manifest::{
    Code, Enforced, Manifest, Mode, Plan, Platform, RequestedMode, SignatureState, Warning, WarningCode,
    check_name, sha256,
};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::KeptReview;
use super::program::{Start, launch};
use crate::confinement;
use crate::engine::{Engine, Request};
use crate::source::{Bundle, Source};

/// Where a source's own files go, apart from anything that a package manager reads.
pub const FILES_FOLDER: &str = "files";

/// What the user has chosen that shapes the plan.
#[derive(Serialize, Deserialize)]
pub struct Choices {
    pub name: Option<String>,
    pub allow_scripts: bool,
    pub approved_builds: Vec<String>,
}

pub struct Planner<'a> {
    pub engine: &'a Engine,
    pub request: &'a Request,
    pub offline: bool,
}

impl Planner<'_> {
    pub async fn plan(&self, source: Source, bundle: Bundle, choices: Choices) -> Result<KeptReview> {
        let mut manifest = bundle.read.manifest.clone();
        check_requirements(&manifest)?;
        let name = choices.name.clone().unwrap_or_else(|| manifest.name.clone());
        check_name(&name)
            .map_err(|cause| Error::new(ErrorCode::Usage, format!("{cause}."), "Choose another name."))?;

        if name == crate::gateway::RESERVED_NAME {
            let message = format!("The name `{name}` belongs to Plugyard's own tools.");
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Install it under another name with `--name`.",
            ));
        }

        let program = self.program(&source, &bundle, &choices, &mut manifest).await?;
        let recipe =
            if let Start::Package { recipe, .. } = &program.start { Some(recipe.clone()) } else { None };
        // Named after its content, so that another version, or another build of this one, goes beside it.
        let content = sha256(serde_json::to_vec(&(&bundle.hashes, &program.code, &recipe))?);
        let version: String = manifest.version.to_string().chars().take(40).collect();
        let install_folder =
            self.engine.home.plugins_folder().join(&name).join(format!("{version}-{}", &content[..10]));

        let mode = match (&program.code, manifest.server.mode) {
            (Code::Remote, _) => Mode::Remote,
            (Code::Container { .. }, _) => Mode::Container,
            (_, RequestedMode::Host) => Mode::Host,
            (_, RequestedMode::Confined) => Mode::Confined,
        };
        let enforced = match mode {
            Mode::Confined => confinement::enforced(&self.engine.measured().await),
            Mode::Host | Mode::Container | Mode::Remote => Enforced::default(),
        };
        let plan = Plan {
            source: source.to_string(),
            signer: bundle.signer.clone(),
            manifest_text: Some(bundle.read.text.clone()).filter(|text| !text.is_empty()),
            undeclared: bundle.read.undeclared.clone(),
            files: bundle.hashes.clone(),
            mode,
            enforced,
            launch: launch(&manifest, &program, &install_folder),
            runtime_folders: program.runtime_folders.iter().map(|folder| text(folder)).collect(),
            root_folder: text(&source.linked_folder().unwrap_or_else(|| install_folder.join(FILES_FOLDER))),
            data_folder: text(&self.engine.home.data_folder(&name)),
            install_folder: text(&install_folder),
            notes: notes(&bundle),
            code: program.code,
            manifest,
            name,
        };
        Ok(KeptReview { source, plan, recipe, choices, shown_values: Default::default() })
    }
}

fn check_requirements(manifest: &Manifest) -> Result<()> {
    let requires = &manifest.requires;
    let own_version = Version::parse(VERSION).map_err(Error::internal)?;
    if let Some(range) = requires.plugyard.as_ref().filter(|range| !range.matches(&own_version)) {
        let message = format!("This plugin needs Plugyard {range}, and this is {VERSION}.");
        return Err(Error::new(
            ErrorCode::ManifestTooNew,
            message,
            "To install this plugin, update Plugyard.",
        ));
    }
    let platform = match std::env::consts::OS {
        "macos" => Platform::Macos,
        "windows" => Platform::Windows,
        _ => Platform::Linux,
    };
    if !requires.platforms.is_empty() && !requires.platforms.contains(&platform) {
        let message = format!("This plugin does not run on {}.", std::env::consts::OS);
        return Err(Error::new(
            ErrorCode::Unsupported,
            message,
            "Ask its publisher for a version that does.",
        ));
    }
    Ok(())
}

fn notes(bundle: &Bundle) -> Vec<Warning> {
    let manifest = &bundle.read.manifest;
    let unknown_keys = bundle.read.warnings.iter();
    let mut notes: Vec<_> =
        unknown_keys.map(|key| Warning::new(WarningCode::UnknownManifestKey, key.to_string())).collect();
    if manifest.publisher_key.is_some() && bundle.signer.state == SignatureState::Unsigned {
        let message = "The manifest names a publisher's key, but no signature covers what would run.";
        notes.push(Warning::new(WarningCode::CodeNotCovered, message));
    }
    if !manifest.migrations.is_empty() {
        notes.push(Warning::new(
            WarningCode::Unsupported,
            "This version of Plugyard does not support `migrations`.",
        ));
    }
    notes
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
