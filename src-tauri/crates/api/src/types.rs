//! What the methods take and return. These keys are public: `--json` prints them.

use std::collections::BTreeMap;

use plugyard_manifest::{Enforced, Mode, Permission, PlanView, SignatureState, Values};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

macro_rules! data {
    ($($item:item)*) => { $(#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)] $item)* };
}

/// A secret on its way to the service. It never travels back, and `Debug` hides it.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Secret(…)")
    }
}

data! {
    #[ts(type = "Record<string, never>")]
    pub struct Empty {}

    pub struct Named {
        pub name: String,
    }

    pub struct Switch {
        pub name: String,
        pub on: bool,
    }

    pub struct ServiceStatus {
        pub running: bool,
        pub pid: Option<u32>,
        pub version: Option<String>,
        pub home: String,
    }

    /// What an AI client must launch to reach the plugins.
    pub struct ClientEntry {
        pub command: String,
        pub args: Vec<String>,
    }

    pub struct CatalogEntry {
        pub name: String,
        pub version: String,
        pub title: Option<String>,
        pub description: Option<String>,
        pub installed: bool,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct ReviewRequest {
        /// A path, an HTTPS URL, a catalog name, `npm:PKG` or `pypi:PKG`.
        pub source: String,
        /// Installs under another name.
        pub name: Option<String>,
        /// Leaves out the source's other plugins.
        pub only: Vec<String>,
        /// Runs a local project in place.
        pub link: bool,
        pub offline: bool,
        /// Puts running the package's install scripts into the plan.
        pub allow_scripts: bool,
        pub values: Values,
        /// Refuses the source unless it still gives this digest.
        pub expect_digest: Option<String>,
    }

    pub struct Review {
        pub digest: String,
        pub plugins: Vec<PluginReview>,
        pub skipped: Vec<Skipped>,
    }

    pub struct PluginReview {
        #[serde(flatten)]
        pub plan: PlanView,
        /// Null unless its mode is `confined`.
        pub sandbox: Option<SandboxView>,
        /// The installed version that approving would replace. Its settings are kept.
        pub replaces: Option<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SandboxMechanism {
        Bubblewrap,
        Landlock,
        Seatbelt,
        None,
    }

    /// What a real sandbox was measured to enforce on this computer.
    pub struct Protection {
        pub mechanism: SandboxMechanism,
        pub enforced: Enforced,
        /// What it cannot hold here, as sentences.
        pub limits: Vec<String>,
        /// Why a stronger mechanism is not in use, in that mechanism's own words.
        pub cause: Option<String>,
        pub fix: Option<String>,
    }

    pub struct SandboxView {
        #[serde(flatten)]
        pub protection: Protection,
        /// What goes around the launch command.
        pub command: Vec<String>,
    }

    pub struct ChangeRight {
        pub name: String,
        pub permission: Permission,
    }

    pub struct BlockedQuery {
        /// Null for every plugin.
        pub name: Option<String>,
    }

    /// A host that a plugin tried to reach without the right to.
    pub struct BlockedHost {
        pub plugin: String,
        /// As a permission spells it: without a port for 443 and 80.
        pub host: String,
        /// The name leads to a private address, so allowing it opens the user's own network.
        pub private: bool,
        /// The user has said never, and is not asked again.
        pub never: bool,
        /// A connection is being held for the decision right now.
        pub waiting: bool,
        /// RFC 3339, in UTC.
        pub first_seen: String,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Decision {
        /// For the next two minutes.
        Once,
        Always,
        Never,
        /// Drops the request, or a `never`, so that the next attempt asks again.
        Forget,
    }

    pub struct Decide {
        pub name: String,
        pub host: String,
        pub decision: Decision,
    }

    pub struct Skipped {
        pub name: String,
        pub reason: String,
    }

    pub struct Preview {
        pub digest: String,
        pub values: Values,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct SettingChanges {
        /// An empty list clears a setting, also a secret one.
        pub values: Values,
        pub secrets: BTreeMap<String, Secret>,
        /// Undeclared settings to fill from the user's environment.
        pub from_environment: Vec<String>,
    }

    pub struct Approval {
        pub digest: String,
        pub settings: SettingChanges,
        /// Null leaves it off, or as it was for a plugin that is being replaced.
        pub auto_start: Option<bool>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum PluginState {
        Disabled,
        NeedsSetup,
        NeedsSignIn,
        Locked,
        Ready,
        Starting,
        Running,
        Restarting,
        Failed,
    }

    /// Something that waits for the user, beside a plugin's state.
    pub struct Attention {
        /// `blocked-host` is the only kind.
        pub kind: String,
        pub message: String,
    }

    pub struct PluginSummary {
        pub name: String,
        pub version: String,
        pub title: Option<String>,
        pub description: Option<String>,
        pub state: PluginState,
        /// Why it is in this state. Any lines after the first are the plugin's last output.
        pub reason: String,
        pub next_step: String,
        pub enabled: bool,
        pub auto_start: bool,
        pub attention: Vec<Attention>,
        pub signature: SignatureState,
        pub mode: Mode,
        pub enforced: Enforced,
        pub tool_count: u32,
        pub pid: Option<u32>,
    }

    /// An installed plugin: the plan that was approved, under its current settings.
    pub struct PluginDetail {
        pub status: PluginSummary,
        pub plan: PlanView,
        /// Null unless its mode is `confined`.
        pub sandbox: Option<SandboxView>,
        pub digest: String,
        pub data_folder: String,
    }

    pub struct Configure {
        pub name: String,
        pub settings: SettingChanges,
        /// The wider rights that the user has seen and agreed to.
        pub approved: Vec<Permission>,
    }

    pub struct Configured {
        /// If any are listed, nothing was saved: ask the user, and send them back as `approved`.
        pub needs_approval: Vec<Permission>,
        pub plugin: PluginDetail,
    }

    pub struct Remove {
        pub name: String,
        pub keep_data: bool,
    }

    pub struct Removed {
        pub name: String,
        /// Secrets that are out of reach now, and will be deleted once the keychain answers.
        pub secrets_pending: u32,
    }

    pub struct ToolCall {
        pub name: String,
        pub tool: String,
        pub arguments: Map<String, Value>,
    }

    pub struct LogQuery {
        pub name: String,
        /// An earlier reply's cursor, to get only what came since.
        pub after: Option<u32>,
        /// The most lines to return when there is no cursor.
        pub limit: u32,
    }

    pub struct LogPage {
        pub lines: Vec<LogLine>,
        pub cursor: u32,
    }

    pub struct LogLine {
        /// RFC 3339, in UTC.
        pub time: String,
        pub origin: LogOrigin,
        pub text: String,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum LogOrigin {
        Plugin,
        Plugyard,
    }

    pub struct TrustedKey {
        pub id: String,
        pub key: String,
        pub label: Option<String>,
    }

    pub struct AddKey {
        /// A minisign public key, or the text of its `.pub` file.
        pub key: String,
        pub label: Option<String>,
    }

    pub struct RemoveKey {
        /// The key, its id or its label.
        pub key: String,
    }

    /// Where new secrets go.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SecretStore {
        Keychain,
        Vault,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SecretStoreState {
        Ready,
        Locked,
        /// This session has no keychain. Offer the vault.
        Missing,
    }

    pub struct SecretsStatus {
        pub store: SecretStore,
        pub state: SecretStoreState,
    }

    pub struct Passphrase {
        pub passphrase: Secret,
    }

    pub struct Unlock {
        /// The vault's. Null tries the keychain again, which may show its own prompt.
        pub passphrase: Option<Secret>,
    }

    /// A step of a slow method.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Step {
        Reading,
        Resolving,
        Verifying,
        SavingSecrets,
        Downloading,
        Building,
        TrialStart,
        Finishing,
    }

    /// Says what to fetch again. It carries no data, so a missed one costs nothing but freshness.
    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum Event {
        PluginsChanged,
        LogsChanged { name: String },
        BlockedChanged,
        TrustChanged,
        SecretsChanged,
    }
}
