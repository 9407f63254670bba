//! Adds, removes and syncs catalogs.

use std::sync::Arc;

use plugyard_api::{AddCatalog, CatalogStatus, Error, Event, Result, SyncCatalogs, failure};
use plugyard_state::{Installed, Request};

use super::{BUILT_IN, Catalogs, REGISTRY, catalog_of};

impl Catalogs {
    pub async fn add(&self, request: &Request, asked: AddCatalog) -> Result<CatalogStatus> {
        let _turn = self.team_turn.lock().await;
        let added = self.add_team(request, asked).await?;
        self.events.announce(Event::CatalogsChanged);
        Ok(added.status(&self.policies.reload()))
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        let _turn = self.team_turn.lock().await;
        match name {
            REGISTRY => self.registry.delete(),
            _ if self.teams()?.iter().any(|team| team.name == name) => self.store.delete_catalog(name)?,
            _ => return Err(no_such_catalog(name)),
        }
        self.events.announce(Event::CatalogsChanged);
        Ok(())
    }

    /// Syncs the named catalogs, or all. A failure is an error only if one catalog is named, and else shows in its status.
    pub async fn sync(
        &self,
        request: &Request,
        SyncCatalogs { mut names, registry_url }: SyncCatalogs,
    ) -> Result<Vec<CatalogStatus>> {
        let all = self.statuses()?;
        if let Some(unknown) = names.iter().find(|name| all.iter().all(|catalog| catalog.name != **name)) {
            return Err(no_such_catalog(unknown));
        }
        if registry_url.is_some() && !names.iter().any(|name| name == REGISTRY) {
            names.push(REGISTRY.to_owned());
        }
        let is_wanted = |catalog: &CatalogStatus| {
            if names.is_empty() {
                catalog.name != BUILT_IN && !catalog.forbidden
            } else {
                names.contains(&catalog.name)
            }
        };
        for catalog in all.iter().filter(|catalog| is_wanted(catalog)) {
            let synced = self.sync_one(request, &catalog.name, registry_url.as_deref()).await;
            if names.len() == 1 {
                synced?;
            }
        }
        Ok(self.statuses()?.into_iter().filter(is_wanted).collect())
    }

    async fn sync_one(&self, request: &Request, name: &str, registry_url: Option<&str>) -> Result<()> {
        let synced = if name == REGISTRY {
            self.policies.reload().check_catalog(REGISTRY)?;
            self.sync_registry(request, registry_url).await
        } else {
            let _turn = self.team_turn.lock().await;
            let Some(team) = self.teams()?.into_iter().find(|team| team.name == name) else {
                return Ok(());
            };
            team.sync(self, request).await
        };
        self.events.announce(Event::CatalogsChanged);
        self.events.announce(Event::PluginsChanged);
        synced
    }

    /// Syncs the catalogs that `plugins` came from. A failure shows in the catalog's status.
    pub async fn refresh_for(&self, request: &Request, plugins: &[Arc<Installed>]) {
        let is_used = |catalog: &str| plugins.iter().any(|plugin| catalog_of(&plugin.plan) == Some(catalog));
        let _ = self.refresh(request, |catalog, _| is_used(catalog)).await;
    }

    /// Syncs the catalogs that were last tried at `due` or before.
    pub async fn refresh_due(&self, request: &Request, due: u64) -> Result<()> {
        self.refresh(request, |_, tried_at| tried_at <= due).await
    }

    /// The registry is never contacted before the user has asked for a copy of it.
    async fn refresh(&self, request: &Request, is_wanted: impl Fn(&str, u64) -> bool) -> Result<()> {
        let teams = self.teams()?.into_iter().filter(|team| is_wanted(&team.location, team.tried_at));
        let mut names: Vec<_> = teams.map(|team| team.name).collect();
        if self.registry.progress().tried_at.is_some_and(|time| is_wanted(REGISTRY, time)) {
            names.push(REGISTRY.to_owned());
        }
        for name in names {
            let _ = self.sync_one(request, &name, None).await;
        }
        Ok(())
    }
}

fn no_such_catalog(name: &str) -> Error {
    failure!(NotFound, catalog_not_added(name), next_catalog_list)
}
