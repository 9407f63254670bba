//! What the methods take and return. These keys are public: `--json` prints them.

macro_rules! data {
    ($($item:item)*) => {
        $(#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)] $item)*
    };
}

mod accounts;
mod activity;
mod catalogs;
mod clients;
mod desktop;
mod gateway;
mod keys;
mod plugins;
mod review;
mod sandbox;
mod updates;

pub use accounts::*;
pub use activity::*;
pub use catalogs::*;
pub use clients::*;
pub use desktop::*;
pub use gateway::*;
pub use keys::*;
pub use plugins::*;
pub use review::*;
pub use sandbox::*;
pub use updates::*;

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

    pub struct Diagnosis {
        pub sandbox: Protection,
        pub secrets: SecretsStatus,
        pub findings: Vec<Finding>,
    }

    pub struct Finding {
        pub area: Area,
        /// The plugin, profile or client that it is about.
        pub subject: Option<String>,
        pub severity: Severity,
        pub message: String,
        /// Null when all is well.
        pub fix: Option<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Area {
        Service,
        Secrets,
        Sandbox,
        Runtimes,
        Plugins,
        Profiles,
        Clients,
        Catalogs,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Severity {
        Ok,
        /// Nothing that is switched on is kept from working.
        Warning,
        Problem,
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
        /// Calls in flight are finishing before an update.
        Waiting,
        /// So many percent of a download have arrived.
        Received(u8),
        /// So many entries of the registry have been copied.
        Copied(u32),
    }

    /// Says what to fetch again. It carries no data, so a missed one costs nothing but freshness.
    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum Event {
        PluginsChanged,
        LogsChanged { name: String },
        BlockedChanged,
        TrustChanged,
        SecretsChanged,
        AccountsChanged,
        ProfilesChanged,
        EndpointChanged,
        ActivityChanged,
        ClientsChanged,
        CatalogsChanged,
        PreferencesChanged,
    }
}

impl Event {
    /// For a watcher that has missed some.
    pub const ALL_STALE: [Self; 11] = [
        Self::PluginsChanged,
        Self::BlockedChanged,
        Self::TrustChanged,
        Self::SecretsChanged,
        Self::AccountsChanged,
        Self::ProfilesChanged,
        Self::EndpointChanged,
        Self::ActivityChanged,
        Self::ClientsChanged,
        Self::CatalogsChanged,
        Self::PreferencesChanged,
    ];
}
