use std::io;

use plugyard_manifest::{Problem, ProblemKind, SignatureError};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and what to do next. It never holds a secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    /// One sentence. Any further lines are another program's output.
    pub message: String,
    pub hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    Usage,
    Cancelled,
    ApprovalNeeded,
    SourceNotFound,
    SourceChanged,
    InvalidManifest,
    ManifestTooNew,
    InvalidPackage,
    OverLimit,
    BadSignature,
    SignerChanged,
    InvalidKey,
    Unsupported,
    RuntimeMissing,
    RuntimeTooOld,
    PackageNotFound,
    DownloadFailed,
    InstallFailed,
    InvalidSetting,
    InvalidPermission,
    PluginNotFound,
    ToolNotFound,
    NotFound,
    ProfileNotFound,
    ClientNotFound,
    /// A client's configuration does not parse, or cannot be edited safely.
    ClientConfig,
    /// It changed between the preview and the edit.
    ClientChanged,
    /// An administrator's policy forbids it.
    Policy,
    /// A catalog's index is expired, replayed or malformed.
    BadIndex,
    /// A tool's schema has changed, and waits for approval.
    ToolChanged,
    NameTaken,
    Disabled,
    NeedsSetup,
    NeedsSignIn,
    /// The provider registers no clients by itself, so the user must give one.
    NeedsClient,
    SignInFailed,
    SignInDenied,
    SandboxUnavailable,
    StartFailed,
    Incompatible,
    Unreachable,
    /// A remote plugin has forgotten its session, and has not acted on the call.
    SessionLost,
    Unauthorized,
    PortUnavailable,
    CallFailed,
    Timeout,
    NoKeychain,
    KeychainLocked,
    VaultLocked,
    WrongPassphrase,
    DiskFull,
    Io,
    Store,
    ServiceUnavailable,
    VersionMismatch,
    Internal,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    /// A fault of Plugyard's own.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("Plugyard ran into a fault of its own: {cause}"),
            "Try again. If it happens again, report it with `service.log` from Plugyard's folder.",
        )
    }

    pub fn disk_full(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::DiskFull,
            format!("The disk is full: {cause}"),
            "Free some space, then try again.",
        )
    }

    /// For a name that the user chose and `check_name` refused.
    pub fn invalid_name(cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorCode::Usage, format!("{cause}."), "Choose another name.")
    }

    /// Whether secrets are out of reach until the user unlocks them.
    pub fn is_lock(&self) -> bool {
        matches!(self.code, ErrorCode::VaultLocked | ErrorCode::KeychainLocked | ErrorCode::NoKeychain)
    }

    /// The message without another program's output.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// Adds another program's last words below the message.
    pub fn with_output(mut self, output: &str) -> Self {
        if !output.trim().is_empty() {
            self.message = format!("{}\n{}", self.message, output.trim_end());
        }
        self
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::disk_full(error),
            _ => Self::new(
                ErrorCode::Io,
                error.to_string(),
                "Check that the path exists and that you may use it.",
            ),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let (code, hint) = match problem.kind {
            ProblemKind::Invalid => {
                (ErrorCode::InvalidManifest, "Correct the manifest, or ask its author to.")
            }
            ProblemKind::TooNew => (ErrorCode::ManifestTooNew, "To install this plugin, update Plugyard."),
            ProblemKind::OverLimit => (ErrorCode::OverLimit, "Check that this file is a plugin's manifest."),
        };
        Self::new(code, problem.to_string(), hint)
    }
}

impl From<SignatureError> for Error {
    fn from(error: SignatureError) -> Self {
        let hint = match error {
            SignatureError::MalformedKey => {
                let hint =
                    "Give the line of a minisign `.pub` file that starts with `RW`, or that file's path.";
                return Self::new(ErrorCode::InvalidKey, "That is not a minisign public key.", hint);
            }
            SignatureError::NoKey(_) => {
                "Get the key from its publisher and add it with `plugyard trust add KEY`."
            }
            _ => "Do not use this copy. Download it again from its publisher.",
        };
        Self::new(ErrorCode::BadSignature, format!("The plugin was refused: {error}."), hint)
    }
}
