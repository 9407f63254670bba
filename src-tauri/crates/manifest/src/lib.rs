//! What a plugin is and what approving it means: the manifest, its signature and the plan.
//!
//! Nothing here touches the disk, the network or the environment.

mod container;
mod credentials;
mod digest;
pub mod document;
mod grants;
mod hosts;
mod model;
mod package_command;
mod permission;
mod plan;
mod problem;
mod program;
mod project;
mod read;
mod secret_names;
mod settings;
mod signature;
pub mod template;
mod text;
mod validate;
mod write;

pub use container::ContainerCommand;
pub use credentials::{credential_stores, holds_credentials};
pub use digest::sha256;
pub use grants::Grants;
pub use hosts::{ANY_LOCAL_PORT, Reach, host_of, is_loopback, is_secure};
pub use model::*;
pub use package_command::{
    Ecosystem, PackageCommand, PackageSource, RunnerOptions, nearest_semver, normalize_pypi_name,
    python_range, split_requirements, telling_name,
};
pub use permission::{Permission, describe_path, is_absolute, newly_granted, reach};
pub use plan::*;
pub use problem::{Problem, ProblemKind};
pub use program::{SHELLS, program_name};
pub use project::{PROJECT, in_project, within_project};
pub use read::{
    MANIFEST_FILE_NAMES, MAX_MANIFEST_BYTES, ReadManifest, decode, read_manifest, with_likely_cause,
};
pub use secret_names::{name_words, names_a_credential, names_a_secret};
pub use settings::{Setting, SettingType, Values};
pub use signature::{
    CHECKSUMS_FILE, CHECKSUMS_SIGNATURE_FILE, PublicKey, SignatureError, SignatureState, Signer,
    check_checksums, identify_signer,
};
pub use template::escape;
pub use text::{did_you_mean, has_hidden, is_hidden, visible};
pub use validate::{check_name, name_from};
