//! From a source to an approval.

use std::collections::BTreeMap;

use plugyard_manifest::{PlanView, Values};

use super::{SandboxView, Secret};

data! {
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
}
