//! What deserves a second look before approving.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Code, Launch, Mode, Package, Plan};
use crate::credentials::{holds_credentials, store_around};
use crate::program::{SHELLS, program_name};
use crate::{Permission, SignatureState, template};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Warning {
    pub code: WarningCode,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum WarningCode {
    NotEnforced,
    FullAccess,
    Container,
    Unsigned,
    UnknownKey,
    CodeNotCovered,
    NotPinned,
    Unresolved,
    NeedsBuild,
    SourceBuild,
    InstallScriptsOff,
    InstallScriptsOn,
    Shell,
    DownloadToShell,
    RiskyCommand,
    SecretInArgument,
    AnyHost,
    HomeFolder,
    SensitivePath,
    PathElsewhere,
    UndeclaredSetting,
    UnknownManifestKey,
    Unsupported,
    NotEncrypted,
    OtherSource,
    /// The plugin that it would replace has another signer, so it cannot be installed.
    SignerChanged,
    /// A set-up grants it more than its manifest asks for, and no signature covers that.
    UnsignedRights,
    /// How a foreign format was read.
    Imported,
    Unavailable,
    Deprecated,
    Downgrade,
    /// An administrator forbids it, so it cannot be installed.
    Policy,
}

impl Warning {
    pub fn new(code: WarningCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

const BUILD_RIGHTS: &str =
    "That code may connect to any public host, or only to your registries if it gets their credentials.";
const STORES_HIDDEN: &str = "Known credential stores in it, such as SSH keys, tokens and browser profiles, stay hidden unless you allow them by name.";

const DOWNLOADERS: [&str; 5] = ["curl", "wget", "iwr", "irm", "invoke-webrequest"];
const PACKAGE_RUNNERS: [&str; 10] =
    ["dnx", "npx", "npm", "pnpm", "yarn", "bunx", "uvx", "uv", "pipx", "docker"];

impl Plan {
    pub(super) fn warnings(
        &self,
        launch: &Launch,
        permissions: &[Permission],
        user_home: &Path,
    ) -> Vec<Warning> {
        let mut warnings = Vec::new();
        warnings.extend(self.confinement_warning());
        warnings.extend(self.signature_warning());
        warnings.extend(self.code_warnings());
        match launch {
            Launch::Process { command, .. } => warnings.extend(self.command_warnings(command)),
            Launch::Remote { url, .. } => warnings.extend(encryption_warning(url)),
        }
        warnings.extend(self.secret_argument_warnings());
        let hides_credentials = self.mode == Mode::Confined && self.enforced.files;
        warnings.extend(
            permissions
                .iter()
                .filter_map(|permission| permission_warning(permission, hides_credentials, user_home)),
        );
        warnings.extend(self.undeclared.iter().map(|name| {
            let message =
                format!("The manifest uses ${{{name}}} without declaring it, so it has become a setting.");
            Warning::new(WarningCode::UndeclaredSetting, message)
        }));
        warnings.extend(self.notes.iter().cloned());
        warnings
    }

    fn confinement_warning(&self) -> Option<Warning> {
        match self.mode {
            Mode::Host => Some(Warning::new(
                WarningCode::FullAccess,
                "Full access: it can read and change all your files and reach any host, as you can.",
            )),
            Mode::Container => Some(Warning::new(
                WarningCode::Container,
                "It runs in your own container engine. Its command decides what it can reach; Plugyard enforces nothing.",
            )),
            Mode::Confined if self.enforced.files && !self.enforced.network => Some(Warning::new(
                WarningCode::NotEnforced,
                "Network permissions are not enforced on this computer: whatever it declares, it can reach any host.",
            )),
            Mode::Confined if !self.enforced.all() => Some(Warning::new(
                WarningCode::NotEnforced,
                "Permissions are not enforced on this computer: whatever it declares, it can reach all your files and any host.",
            )),
            Mode::Confined | Mode::Remote => None,
        }
    }

    fn signature_warning(&self) -> Option<Warning> {
        match self.signer.state {
            SignatureState::Unsigned => {
                Some(Warning::new(WarningCode::Unsigned, "It is not signed, so nothing shows who made it."))
            }
            SignatureState::UnknownKey => Some(Warning::new(
                WarningCode::UnknownKey,
                "It is signed with a key that you have not trusted, which proves nothing about who made it.",
            )),
            SignatureState::BuiltIn | SignatureState::Trusted => None,
        }
    }

    fn code_warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut warn = |code, message: String| warnings.push(Warning::new(code, message));
        match &self.code {
            Code::Package(package) => {
                if self.signer.key.is_some() && !package.lock_shipped {
                    let Package { name, ecosystem, .. } = package;
                    let message =
                        format!("{name} comes from {ecosystem}: manifest signed, code not covered.");
                    warn(WarningCode::CodeNotCovered, message);
                }
                let mut scripted: Vec<_> =
                    package.install_scripts.iter().map(|s| s.package.as_str()).collect();
                scripted.dedup();
                let scripted = scripted.join(", ");
                if package.runs_install_scripts {
                    warn(
                        WarningCode::InstallScriptsOn,
                        format!(
                            "Installing runs the install scripts of {scripted}, which may connect to any public host."
                        ),
                    );
                } else if !scripted.is_empty() {
                    let message =
                        format!("The install scripts of {scripted} will not be run. It may need them.");
                    warn(WarningCode::InstallScriptsOff, message);
                }
                if !package.source_builds.is_empty() {
                    let built = package.source_builds.join(", ");
                    warn(
                        WarningCode::SourceBuild,
                        format!("Installing builds {built} from source, which runs code. {BUILD_RIGHTS}"),
                    );
                }
            }
            Code::Unresolved { spec, .. } => warn(
                WarningCode::Unresolved,
                format!(
                    "{spec} was not resolved because this review is offline; this is its declared command."
                ),
            ),
            Code::NeedsBuild { builds, .. } => warn(
                WarningCode::NeedsBuild,
                format!(
                    "{} must be built from source, which runs code. {BUILD_RIGHTS} You approve the build first, then the launch.",
                    builds.join(", ")
                ),
            ),
            Code::Unavailable { reason } => warn(WarningCode::Unavailable, reason.clone()),
            Code::Linked { folder } => warn(
                WarningCode::NotPinned,
                format!("Linked and not pinned: it runs whatever is in {folder} at the time."),
            ),
            Code::Container { image, pinned: false, .. } => warn(
                WarningCode::Unresolved,
                format!(
                    "{image} was not pinned because this review is offline; this is its declared command."
                ),
            ),
            Code::Program if self.signer.key.is_some() => warn(
                WarningCode::CodeNotCovered,
                "It runs what is already on this computer: manifest signed, code not covered.".to_owned(),
            ),
            Code::Container { .. } | Code::Files { .. } | Code::Program | Code::Remote => {}
        }
        warnings
    }

    fn command_warnings(&self, command: &[String]) -> Vec<Warning> {
        let line = command.join(" ").to_lowercase();
        let words: Vec<_> = line.split(|c: char| c.is_whitespace() || ";|&()`\"'".contains(c)).collect();
        let has_word =
            |wanted: &[&str]| words.iter().any(|word| wanted.contains(&program_name(word).as_str()));
        let program = command.first().map(|program| program_name(program)).unwrap_or_default();
        let resolves_packages =
            matches!(self.code, Code::Unresolved { .. } | Code::NeedsBuild { .. } | Code::Unavailable { .. });

        let checks = [
            (
                WarningCode::Shell,
                SHELLS.contains(&program.as_str())
                    || (has_word(&SHELLS) && words.iter().any(|word| ["-c", "-lc", "/c"].contains(word))),
                "It runs a shell, which can start any other program.",
            ),
            (
                WarningCode::DownloadToShell,
                has_word(&DOWNLOADERS) && (has_word(&SHELLS) || has_word(&["iex"])),
                "It downloads something in a shell, so it can run code that you have not reviewed.",
            ),
            (
                WarningCode::RiskyCommand,
                has_word(&["sudo", "doas", "--privileged"])
                    || line.contains("rm -r")
                    || line.contains("rm -fr"),
                "Its command asks for administrator rights or deletes folders.",
            ),
            (
                WarningCode::NotPinned,
                !resolves_packages
                    && has_word(&PACKAGE_RUNNERS)
                    && !matches!(self.code, Code::Package(_) | Code::Container { .. }),
                "It starts a package manager that may download code at every start; that code is not pinned.",
            ),
        ];
        let found = checks.into_iter().filter(|(_, applies, _)| *applies);
        found.map(|(code, _, message)| Warning::new(code, message)).collect()
    }

    fn secret_argument_warnings(&self) -> impl Iterator<Item = Warning> {
        let arguments = &self.manifest.server.args;
        let in_arguments = move |name: &str| arguments.iter().any(|argument| template::uses(argument, name));
        self.manifest.config.iter().filter(move |setting| setting.secret && in_arguments(&setting.name)).map(
            |setting| {
                let message =
                    format!("{} is passed as an argument, where other programs can see it.", setting.name);
                Warning::new(WarningCode::SecretInArgument, message)
            },
        )
    }
}

fn encryption_warning(url: &str) -> Option<Warning> {
    let url = url::Url::parse(url)
        .ok()
        .filter(|url| ["http", "ws"].contains(&url.scheme()) && !crate::is_loopback(url))?;
    let message = format!(
        "Its connection to {} is not encrypted, so others on the way can read and change it.",
        url.host()?
    );
    Some(Warning::new(WarningCode::NotEncrypted, message))
}

fn permission_warning(permission: &Permission, hides_credentials: bool, user_home: &Path) -> Option<Warning> {
    let target = permission.target();
    if target == crate::ANY_LOCAL_PORT {
        let message = "It may connect to every program that listens on this computer, such as a database.";
        return Some(Warning::new(WarningCode::AnyHost, message));
    }
    let Some(path) = permission.path(user_home) else {
        let any_host = permission.host_pattern().is_some_and(|hosts| hosts.is_any_host());
        return any_host.then(|| Warning::new(WarningCode::AnyHost, "It may connect to any public host."));
    };
    let (code, message) = if user_home.starts_with(&path) && hides_credentials {
        (WarningCode::HomeFolder, format!("{target} takes in your whole home folder. {STORES_HIDDEN}"))
    } else if user_home.starts_with(&path) {
        let message = format!("{target} takes in your whole home folder, with your keys and passwords.");
        (WarningCode::HomeFolder, message)
    } else if !holds_credentials(&path, user_home) {
        return None;
    } else if hides_credentials && store_around(&path, user_home).is_none() {
        (WarningCode::SensitivePath, format!("Programs keep credentials in {target}. {STORES_HIDDEN}"))
    } else {
        (WarningCode::SensitivePath, format!("{target} holds keys or credentials."))
    };
    Some(Warning::new(code, message))
}
