//! The installed plugins.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use plugyard_api::{Error, ErrorCode, Result, Secret};
use plugyard_manifest::{
    Capabilities, Grants, Launch, Permission, Plan, Setting, Side, Values, did_you_mean,
};
use rusqlite::{Connection, params};

use super::{History, Json, Limits, SecretEntry, Store, Tuning, Upkeep, secrets, versions};
use crate::environment::Variables;
use crate::mcp::{Kind, Listing};
use crate::sync::lock;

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
    pub tuning: Tuning,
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
        self.tuning.limits(&self.plan)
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

pub(super) fn load(connection: &Connection) -> rusqlite::Result<BTreeMap<String, Arc<Installed>>> {
    let mut statement = connection.prepare("SELECT * FROM plugins")?;
    let plugins = statement.query_map([], |row| {
        let name: String = row.get("name")?;
        let plugin = Installed {
            plan: row.get::<_, Json<_>>("plan")?.0,
            digest: row.get("digest")?,
            values: row.get::<_, Json<_>>("settings")?.0,
            grants: row.get::<_, Json<_>>("grants")?.0,
            secrets: secrets::entries(connection, &name, true)?.into_iter().collect(),
            environment: row.get::<_, Json<_>>("environment")?.0,
            listing: Arc::new(row.get::<_, Json<_>>("listing")?.0),
            tuning: row.get::<_, Json<_>>("tuning")?.0,
            enabled: row.get("enabled")?,
            auto_start: row.get("auto_start")?,
        };
        Ok((name, Arc::new(plugin)))
    })?;
    plugins.collect()
}

impl Store {
    /// In order of name.
    pub fn plugins(&self) -> Vec<Arc<Installed>> {
        lock(&self.plugins).values().cloned().collect()
    }

    pub fn find_plugin(&self, name: &str) -> Option<Arc<Installed>> {
        lock(&self.plugins).get(name).cloned()
    }

    pub fn plugin(&self, name: &str) -> Result<Arc<Installed>> {
        self.find_plugin(name).ok_or_else(|| {
            let hint = match did_you_mean(name, lock(&self.plugins).keys().map(String::as_str)) {
                Some(similar) => similar.to_string(),
                None => "See what is installed with `plugyard list`.".to_owned(),
            };
            Error::new(ErrorCode::PluginNotFound, format!("No plugin named `{name}` is installed."), hint)
        })
    }

    pub fn save_plugin(&self, plugin: Installed) -> Result<Arc<Installed>> {
        self.switch_plugin(plugin, History::Keep, |_| {})
    }

    /// Switches plan, settings, secrets, history and upkeep in one transaction. The caller holds the plugin's lock.
    pub fn switch_plugin(
        &self,
        plugin: Installed,
        history: History,
        upkeep: impl FnOnce(&mut Upkeep),
    ) -> Result<Arc<Installed>> {
        self.transaction(|database| {
            database.execute(
                "INSERT OR REPLACE INTO plugins (name, digest, plan, settings, grants, environment, listing, tuning, enabled, auto_start)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    plugin.name(),
                    plugin.digest,
                    Json(&plugin.plan),
                    Json(&plugin.values),
                    Json(&plugin.grants),
                    Json(&plugin.environment),
                    Json(&*plugin.listing),
                    Json(&plugin.tuning),
                    plugin.enabled,
                    plugin.auto_start,
                ],
            )?;
            versions::write_history(database, plugin.name(), &history)?;
            versions::write_upkeep(database, plugin.name(), upkeep)?;
            secrets::set_for_plugin(database, plugin.name(), &plugin.secrets)
        })?;
        let plugin = Arc::new(plugin);
        lock(&self.plugins).insert(plugin.name().to_owned(), plugin.clone());
        self.note_change();
        Ok(plugin)
    }

    /// Needs no plugin lock: it does nothing if the plugin has been replaced since `digest` was read.
    pub fn save_listing(&self, name: &str, digest: &str, listing: Listing) -> Result<()> {
        let update = "UPDATE plugins SET listing = ? WHERE name = ? AND digest = ?";
        self.transaction(|database| database.execute(update, params![Json(&listing), name, digest]))?;
        if let Some(plugin) = lock(&self.plugins).get_mut(name).filter(|plugin| plugin.digest == digest) {
            Arc::make_mut(plugin).listing = Arc::new(listing);
        }
        self.note_change();
        Ok(())
    }

    pub fn delete_plugin(&self, name: &str) -> Result<()> {
        self.transaction(|database| {
            database.execute("DELETE FROM plugins WHERE name = ?", [name])?;
            database.execute("DELETE FROM served_projects WHERE plugin = ?", [name])?;
            database.execute("DELETE FROM upkeep WHERE plugin = ?", [name])?;
            versions::write_history(database, name, &History::Clear)?;
            secrets::set_in_use(database, &secrets::source_owner(name), [])?;
            secrets::set_in_use(database, name, [])
        })?;
        lock(&self.plugins).remove(name);
        self.note_change();
        Ok(())
    }
}
