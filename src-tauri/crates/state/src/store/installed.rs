//! One installed plugin.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use plugyard_api::Secret;
use plugyard_manifest::{Capabilities, Grants, Launch, Permission, Plan, Setting, Side, Values};

use super::{Limits, Overrides, SecretEntry};
use crate::environment::Variables;
use crate::mcp::{Kind, Listing};

#[derive(Debug, Clone)]
pub struct Installed {
    pub plan: Plan,
    pub digest: String,
    pub values: Values,
    pub grants: Grants,
    /// By setting name.
    pub secrets: BTreeMap<String, SecretEntry>,
    pub environment: Variables,
    pub listing: Arc<Listing>,
    pub overrides: Overrides,
    pub enabled: bool,
    pub auto_start: bool,
}

impl Installed {
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    pub fn missing_settings(&self) -> Vec<&Setting> {
        self.plan.missing_settings(|name| self.values.contains_key(name) || self.secrets.contains_key(name))
    }

    pub fn granted(&self) -> Vec<Permission> {
        self.plan.granted(&self.values, &self.grants)
    }

    pub fn side(&self) -> Side<'_> {
        Side { plan: &self.plan, values: &self.values, grants: &self.grants }
    }

    pub fn limits(&self) -> Limits {
        self.overrides.limits(&self.plan)
    }

    /// The kinds that its manifest lets it offer.
    pub fn kinds(&self) -> Vec<Kind> {
        let Capabilities { tools, resources, prompts } = self.plan.manifest.capabilities;
        let allowed = Kind::ALL.into_iter().zip([tools, prompts, resources, resources]);
        allowed.filter_map(|(kind, allowed)| allowed.then_some(kind)).collect()
    }

    /// Its plain settings, with the values of its `secrets`.
    pub fn values_with(&self, secrets: &BTreeMap<String, Secret>) -> Values {
        let mut values = self.values.clone();
        values.extend(secrets.iter().map(|(name, Secret(value))| (name.clone(), vec![value.clone()])));
        values
    }

    /// With no project, `${CLIENT_PROJECT}` is its data folder.
    pub fn launch(&self, secrets: &BTreeMap<String, Secret>, project: Option<&Path>) -> Launch {
        self.plan.launch_in(&self.values_with(secrets), project.unwrap_or(Path::new(&self.plan.data_folder)))
    }

    pub fn stays_up(&self) -> bool {
        self.enabled && self.auto_start
    }
}
