//! Works out the plan for a verified source: what gets installed where, and how it is confined.

mod program;

use std::path::Path;

use plugyard_api::{Error, ErrorCode, Offer, Result, VERSION};
use plugyard_manifest::{
    Code, Enforced, Manifest, Mode, Plan, Platform, RequestedMode, SignatureState, Warning, WarningCode,
    check_name, sha256,
};
use plugyard_runtime::confinement;
use plugyard_state::paths::FILES_FOLDER;
use plugyard_state::request::Request;
use plugyard_state::sync::step_aside;
use semver::Version;

use self::program::{Start, launch};
use super::kept::{Choices, KeptPlugin, Origin};
use crate::earlier_state::{self, Search};
use crate::packages::OwnCode;
use crate::reader::{Bundle, Candidate, Preset, Reader, Route};
use crate::review::Reviews;
use crate::source::Source;

pub struct Planner<'a> {
    pub reviews: &'a Reviews,
    pub request: &'a Request,
    pub offline: bool,
}

impl Planner<'_> {
    /// Takes the chosen way, or else the safest that works on this computer.
    pub async fn plan(&self, source: &Source, candidate: &Candidate, choices: Choices) -> Result<KeptPlugin> {
        let has_choice = candidate.routes.len() > 1;
        let is_wanted =
            |route: &&Route| !has_choice || choices.way.as_ref().is_none_or(|way| *way == route.way.id);
        let (mut fallback, mut passed_over) = (None, Vec::new());
        for route in candidate.routes.iter().filter(is_wanted) {
            let choices = Choices {
                name: Some(choices.name.clone().unwrap_or_else(|| candidate.name.clone())),
                way: has_choice.then(|| route.way.id.clone()),
                ..choices.clone()
            };
            let planned = async {
                let bundle = route
                    .bundle(
                        &self.reviews.sources.http,
                        self.request,
                        Reader::new(&self.reviews.store, self.request)?,
                        self.offline,
                    )
                    .await?;
                self.plan_bundle(source, candidate, &bundle, choices).await
            };
            let mut planned = planned.await;
            let obstacle = match &mut planned {
                Err(error) => error.headline().to_owned(),
                Ok(KeptPlugin { plan: Plan { code: Code::Unavailable { reason }, .. }, .. }) => {
                    reason.clone()
                }
                Ok(plugin) => {
                    plugin.plan.notes.extend(passed_over);
                    return planned;
                }
            };
            passed_over.push(Warning::new(
                WarningCode::Imported,
                format!("The way `{}` was passed over. {obstacle}", route.way.id),
            ));
            if fallback.is_none() || matches!((&fallback, &planned), (Some(Err(_)), Ok(_))) {
                fallback = Some(planned);
            }
        }
        fallback.unwrap_or_else(|| {
            let ways: Vec<_> = candidate.routes.iter().map(|route| route.way.id.as_str()).collect();
            let message = format!("`{}` has no way `{}`.", candidate.name, choices.way.unwrap_or_default());
            Err(Error::new(ErrorCode::Usage, message, format!("Its ways are {}.", ways.join(", "))))
        })
    }

    async fn plan_bundle(
        &self,
        source: &Source,
        candidate: &Candidate,
        bundle: &Bundle,
        choices: Choices,
    ) -> Result<KeptPlugin> {
        let mut manifest = bundle.read.manifest.clone();
        if choices.unconfined && bundle.is_foreign {
            manifest.server.mode = RequestedMode::Host;
            manifest.permissions.clear();
        }
        check_requirements(&manifest)?;
        let name = choices.name.clone().unwrap_or_else(|| manifest.name.clone());
        check_name(&name).map_err(Error::invalid_name)?;

        if name == plugyard_state::mcp::GATEWAY_NAME {
            let message = format!("The name `{name}` belongs to Plugyard's own tools.");
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Install it under another name with `--name`.",
            ));
        }

        let program = self.program(source, bundle, &choices, &mut manifest).await?;
        let recipe =
            if let Start::Package { recipe, .. } = &program.start { Some(recipe.clone()) } else { None };
        // Named after its content, so that another version, or another build of this one, goes beside it.
        let content = sha256(serde_json::to_vec(&(&bundle.hashes, &program.code, &recipe))?);
        let version: String = manifest.version.to_string().chars().take(40).collect();
        // An import that is planned again keeps its files, and so needs no download.
        let is_installed = |plan: &Plan| {
            let runtime_folders = program.runtime_folders.iter().map(|folder| text(folder));
            matches!(source, Source::Reimport(_))
                && plan.code == program.code
                && runtime_folders.eq(plan.runtime_folders.iter().cloned())
        };
        let install_folder = match self.reviews.store.find_plugin(&name) {
            Some(installed) if is_installed(&installed.plan) => installed.plan.install_folder.clone().into(),
            _ => self
                .reviews
                .paths
                .home
                .plugins_folder()
                .join(&name)
                .join(format!("{version}-{}", &content[..10])),
        };

        let mode = match (&program.code, manifest.server.mode) {
            (Code::Remote, _) => Mode::Remote,
            (Code::Container { .. }, _) => Mode::Container,
            (_, RequestedMode::Host) => Mode::Host,
            (_, RequestedMode::Confined) => Mode::Confined,
        };
        let enforced = match mode {
            Mode::Confined => confinement::enforced(&self.reviews.confinement.measured().await),
            Mode::Host | Mode::Container | Mode::Remote => Enforced::default(),
        };
        let mut plan = Plan {
            source: source.to_string(),
            signer: bundle.signer.clone(),
            manifest_text: Some(bundle.read.text.clone()).filter(|text| !text.is_empty()),
            undeclared: bundle.read.undeclared.clone(),
            files: bundle.hashes.clone(),
            mode,
            enforced,
            launch: launch(&manifest, &program, &install_folder),
            runtime_folders: program.runtime_folders.iter().map(|folder| text(folder)).collect(),
            root_folder: text(&bundle.linked.clone().unwrap_or_else(|| install_folder.join(FILES_FOLDER))),
            data_folder: text(&self.reviews.paths.home.data_folder(&name)),
            install_folder: text(&install_folder),
            saves_beside_code: Vec::new(),
            carried: Vec::new(),
            notes: [notes(bundle, candidate.preset.as_ref()), program.notes].concat(),
            code: program.code,
            manifest,
            name,
        };
        let offers = self.add_earlier_state(source, bundle, &program.own_code, &mut plan).await;
        let origin = Origin {
            // An entry's name may change with what is installed, and its place says which it is.
            candidate: (!matches!(source, Source::Entry(_))).then(|| candidate.name.clone()),
            foreign_name: candidate.foreign_name.clone(),
            ways: candidate
                .routes
                .iter()
                .filter(|_| choices.way.is_some())
                .map(|route| route.way.clone())
                .collect(),
            is_foreign: bundle.is_foreign,
            keys: bundle.keys.keys().cloned().collect(),
            preset: candidate.preset.clone(),
            places: Vec::new(),
            offers,
        };
        Ok(KeptPlugin {
            source: source.clone(),
            plan,
            recipe,
            choices,
            shown_values: Default::default(),
            origin,
        })
    }

    /// Only for an import or a bare package: any other manifest says what its plugin needs.
    async fn add_earlier_state(
        &self,
        source: &Source,
        bundle: &Bundle,
        own_code: &OwnCode,
        plan: &mut Plan,
    ) -> Vec<Offer> {
        if !bundle.is_foreign && !matches!(source, Source::Registry(_)) {
            return Vec::new();
        }
        let variables = &self.reviews.environment.of(&self.request.caller).await;
        let installed = self.reviews.store.find_plugin(&plan.name);
        let installed = installed.as_ref().map(|installed| &installed.plan);
        step_aside(|| {
            let bundled = earlier_state::code_in(&bundle.files);
            let own_code = if own_code.is_empty() { &bundled } else { own_code };
            let search = Search {
                confinement: &self.reviews.confinement,
                variables,
                own_code,
                is_adopted: bundle.is_adopted,
            };
            let keeps_its_manifest = match source {
                Source::Latest { .. } => true,
                // With another mode it needs other permissions.
                Source::Reimport(reimport) => {
                    reimport.is_edit && installed.is_some_and(|installed| installed.mode == plan.mode)
                }
                _ => false,
            };
            search.complete(plan, installed, keeps_its_manifest)
        })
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
    if !requires.platforms.is_empty() && !requires.platforms.contains(&Platform::current()) {
        let message = format!("This plugin does not run on {}.", std::env::consts::OS);
        return Err(Error::new(
            ErrorCode::Unsupported,
            message,
            "Ask its publisher for a version that does.",
        ));
    }
    Ok(())
}

fn notes(bundle: &Bundle, preset: Option<&Preset>) -> Vec<Warning> {
    let manifest = &bundle.read.manifest;
    let unknown_keys = bundle.read.warnings.iter();
    let mut notes: Vec<_> =
        unknown_keys.map(|key| Warning::new(WarningCode::UnknownManifestKey, key.to_string())).collect();
    if manifest.publisher_key.is_some() && bundle.signer.state == SignatureState::Unsigned {
        let message = "The manifest names a publisher's key, but no signature covers what would run.";
        notes.push(Warning::new(WarningCode::CodeNotCovered, message));
    }
    notes.extend(bundle.notes.iter().cloned());
    let switches = [
        (
            preset.is_some_and(|preset| preset.disabled),
            "It is switched off in its source, and is installed so.",
        ),
        (
            preset.is_some_and(|preset| preset.auto_start),
            "It starts with the service and stays up, as it did where it was exported.",
        ),
    ];
    notes.extend(
        switches
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| Warning::new(WarningCode::Imported, note)),
    );
    notes
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
