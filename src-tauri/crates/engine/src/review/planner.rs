//! Works out the plan for a verified source: what gets installed where, and the exact command.

use std::path::{Path, PathBuf};

use plugyard_api::{Error, ErrorCode, Result, Step, VERSION};
use plugyard_manifest::{
    Code, Enforced, Launch, LaunchTemplate, Manifest, Mode, Package, PackageCommand, Plan, Platform,
    RequestedMode, SignatureState, Transport, Warning, WarningCode, check_name, escape, sha256,
};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::KeptReview;
use crate::engine::{Engine, Request};
use crate::packages::{self, Pinned, Recipe, Resolution, RuntimeKind, Toolbox, Wanted, lock_file_name};
use crate::source::{Bundle, Source, real_path};

/// Where a source's own files go, apart from anything that a package manager reads.
pub const FILES_FOLDER: &str = "files";
const ROOT_VARIABLE: &str = "${PLUGIN_ROOT}";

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

/// What runs, before it is known where it will be installed.
struct Program {
    code: Code,
    start: Start,
    runtime_folders: Vec<PathBuf>,
}

enum Start {
    Package {
        recipe: Recipe,
        args: Vec<String>,
    },
    /// The program, as a template, with the manifest's own arguments.
    Command(String),
    Remote,
}

impl Planner<'_> {
    pub async fn plan(&self, source: Source, bundle: Bundle, choices: Choices) -> Result<KeptReview> {
        let mut manifest = bundle.read.manifest.clone();
        check_requirements(&manifest)?;
        let name = choices.name.clone().unwrap_or_else(|| manifest.name.clone());
        check_name(&name)
            .map_err(|cause| Error::new(ErrorCode::Usage, format!("{cause}."), "Choose another name."))?;

        let program = self.program(&source, &bundle, &choices, &mut manifest).await?;
        let recipe =
            if let Start::Package { recipe, .. } = &program.start { Some(recipe.clone()) } else { None };
        // Named after its content, so that another version, or another build of this one, goes beside it.
        let content = sha256(serde_json::to_vec(&(&bundle.hashes, &program.code, &recipe))?);
        let version: String = manifest.version.to_string().chars().take(40).collect();
        let install_folder =
            self.engine.home.plugins_folder().join(&name).join(format!("{version}-{}", &content[..10]));

        let plan = Plan {
            source: source.to_string(),
            signer: bundle.signer.clone(),
            manifest_text: Some(bundle.read.text.clone()).filter(|text| !text.is_empty()),
            undeclared: bundle.read.undeclared.clone(),
            files: bundle.hashes.clone(),
            mode: match (manifest.server.transport, manifest.server.mode) {
                (Transport::Stdio, RequestedMode::Confined) => Mode::Confined,
                (Transport::Stdio, RequestedMode::Host) => Mode::Host,
                _ => Mode::Remote,
            },
            enforced: Enforced::default(),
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
        Ok(KeptReview { source, plan, recipe, choices })
    }

    async fn program(
        &self,
        source: &Source,
        bundle: &Bundle,
        choices: &Choices,
        manifest: &mut Manifest,
    ) -> Result<Program> {
        let Some(declared) = manifest.server.command.clone() else {
            return Ok(Program { code: Code::Remote, start: Start::Remote, runtime_folders: Vec::new() });
        };
        let tools = Toolbox::new(self.engine, self.request).await?;
        let from_source = source.package_command()?;
        let from_manifest = PackageCommand::from_server(&manifest.server).map_err(Error::internal)?;
        let Some(command) = from_source.clone().or(from_manifest) else {
            let code = match source.linked_folder() {
                Some(folder) => Code::Linked { folder: text(&folder) },
                None if bundle.has_own_files() => Code::Files { count: bundle.hashes.len() as u32 },
                None => Code::Program,
            };
            let (program, runtime_folders) = find_program(&tools, &declared, manifest).await?;
            return Ok(Program { code, start: Start::Command(program), runtime_folders });
        };
        if source.linked_folder().is_some() {
            let message = format!(
                "This manifest runs {} from {}, not a local project.",
                command.name, command.ecosystem
            );
            return Err(Error::new(ErrorCode::Usage, message, "Leave out `--link`."));
        }

        self.request.step(if choices.approved_builds.is_empty() { Step::Resolving } else { Step::Building });
        let shipped_lock = bundle.files.get(lock_file_name(command.ecosystem));
        let wanted = Wanted {
            command: &command,
            requires: &manifest.requires,
            shipped_lock,
            approved_builds: &choices.approved_builds,
            offline: self.offline,
        };
        let (ecosystem, spec) = (command.ecosystem, command.spec.clone());
        let code = match packages::resolve(&tools, &wanted).await? {
            Resolution::Offline => Code::Unresolved { ecosystem, spec },
            Resolution::NeedsBuild(builds) => Code::NeedsBuild {
                ecosystem,
                spec,
                builds: [choices.approved_builds.clone(), builds].concat(),
            },
            Resolution::Pinned(pinned) => {
                if from_source.is_some() {
                    manifest.version = nearest_semver(&pinned.version);
                    manifest.description.clone_from(&pinned.description);
                }
                return Ok(pinned_program(command, *pinned, shipped_lock.is_some(), choices.allow_scripts));
            }
        };
        Ok(Program { code, start: Start::Command(declared), runtime_folders: Vec::new() })
    }
}

fn pinned_program(
    command: PackageCommand,
    pinned: Pinned,
    lock_shipped: bool,
    allow_scripts: bool,
) -> Program {
    Program {
        code: Code::Package(Package {
            ecosystem: command.ecosystem,
            name: command.name,
            version: pinned.version,
            dependencies: pinned.dependencies,
            lock_sha256: sha256(&pinned.recipe.lock),
            lock_shipped,
            runs_install_scripts: allow_scripts && !pinned.install_scripts.is_empty(),
            install_scripts: pinned.install_scripts,
            source_builds: pinned.source_builds,
        }),
        runtime_folders: pinned.recipe.runtime.folders.clone(),
        start: Start::Package { recipe: pinned.recipe, args: command.args },
    }
}

/// Gives an absolute path, so that no later change to `PATH` changes what runs. Only Node.js and Python
/// are run to ask where they are.
async fn find_program(
    tools: &Toolbox,
    declared: &str,
    manifest: &Manifest,
) -> Result<(String, Vec<PathBuf>)> {
    let mut folders = Vec::new();
    let mut program = None;
    for (kind, range) in
        [(RuntimeKind::Node, &manifest.requires.node), (RuntimeKind::Python, &manifest.requires.python)]
    {
        let is_the_program = RuntimeKind::named(declared) == Some(kind);
        if is_the_program || range.is_some() {
            let runtime = kind.find(tools, &range.iter().collect::<Vec<_>>()).await?;
            folders.extend(runtime.folders);
            program = program.or(is_the_program.then_some(runtime.program));
        }
    }
    if program.is_none() && !Path::new(declared).is_absolute() && declared.contains(['/', '\\']) {
        return Ok((below_root(declared), folders));
    }
    let program = program.or_else(|| tools.find(declared)).ok_or_else(|| {
        Error::new(
            ErrorCode::RuntimeMissing,
            format!("This plugin runs `{declared}`, which was not found on this computer."),
            "Install it and put it on your PATH, then try again.",
        )
    })?;
    if folders.is_empty() {
        folders.extend([program.clone(), real_path(&program)?]);
        folders.dedup();
    }
    Ok((escape(&text(&program)), folders))
}

/// A relative path means one in the plugin's own files.
fn below_root(path: &str) -> String {
    match path.strip_prefix("./").unwrap_or(path) {
        "." | "" => ROOT_VARIABLE.to_owned(),
        rooted if rooted.starts_with("${") || Path::new(rooted).is_absolute() => rooted.to_owned(),
        relative => format!("{ROOT_VARIABLE}/{relative}"),
    }
}

fn launch(manifest: &Manifest, program: &Program, install_folder: &Path) -> LaunchTemplate {
    let server = &manifest.server;
    let command = match &program.start {
        Start::Remote => {
            let url = server.url.clone().unwrap_or_default();
            return LaunchTemplate(Launch::Remote {
                url,
                transport: server.transport,
                headers: server.headers.clone(),
            });
        }
        Start::Command(program) => [std::slice::from_ref(program), &server.args].concat(),
        Start::Package { recipe, args } => {
            let runtime = recipe.interpreted.then(|| recipe.runtime.program.clone());
            let paths = runtime.into_iter().chain([install_folder.join(&recipe.entry)]);
            paths.map(|path| escape(&text(&path))).chain(args.iter().cloned()).collect()
        }
    };
    let cwd = match (&server.cwd, &program.code) {
        (Some(cwd), _) => below_root(cwd),
        (None, Code::Files { .. } | Code::Linked { .. }) => ROOT_VARIABLE.to_owned(),
        (None, _) => "${PLUGIN_DATA}".to_owned(),
    };
    LaunchTemplate(Launch::Process { command, env: server.env.clone(), cwd })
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
    let not_acted_on = [
        ("a remote server", manifest.server.transport != Transport::Stdio),
        ("`oauth`", manifest.oauth.is_some()),
        ("`sharing: per-client`", manifest.server.sharing != plugyard_manifest::Sharing::Shared),
        ("`max_output_tokens`", manifest.server.max_output_tokens.is_some()),
        ("`aliases`", !manifest.aliases.is_empty()),
        ("`deprecated`", !manifest.deprecated.is_empty()),
        ("`migrations`", !manifest.migrations.is_empty()),
    ];
    notes.extend(not_acted_on.into_iter().filter(|(_, used)| *used).map(|(feature, _)| {
        Warning::new(
            WarningCode::Unsupported,
            format!("This version of Plugyard does not support {feature}."),
        )
    }));
    notes
}

/// PyPI's versions need not be semver. The plan's package keeps the exact one.
fn nearest_semver(version: &str) -> Version {
    Version::parse(version).unwrap_or_else(|_| {
        let mut numbers =
            version.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse().ok());
        let mut next = || numbers.next().unwrap_or(0);
        Version::new(next(), next(), next())
    })
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
