//! Adds, removes and syncs catalogs.

use std::sync::Arc;

use plugyard_api::{AddCatalog, CatalogStatus, Error, ErrorCode, Event, Result, SyncCatalogs};

use super::{BUILT_IN, REGISTRY, catalog_of, registry, statuses, team};
use crate::engine::{Engine, Request};
use crate::store::Installed;

/// Changes to team catalogs take turns under this name, which no plugin can have.
const TEAM_TURN: &str = "#catalogs";

pub async fn add(engine: &Engine, request: &Request, asked: AddCatalog) -> Result<CatalogStatus> {
    let _turn = engine.lock_plugin(TEAM_TURN).await;
    let added = team::add(engine, request, asked).await?;
    engine.announce(Event::CatalogsChanged);
    Ok(added.status(&engine.policies.reload()))
}

pub async fn remove(engine: &Engine, name: &str) -> Result<()> {
    let _turn = engine.lock_plugin(TEAM_TURN).await;
    match name {
        REGISTRY => engine.registry.delete(),
        _ if engine.store.catalogs()?.iter().any(|team| team.name == name) => {
            engine.store.delete_catalog(name)?
        }
        _ => return Err(no_such_catalog(name)),
    }
    engine.announce(Event::CatalogsChanged);
    Ok(())
}

/// One catalog that is asked for by itself gives its failure as the error.
pub async fn sync(
    engine: &Engine,
    request: &Request,
    SyncCatalogs { mut names, registry_url }: SyncCatalogs,
) -> Result<Vec<CatalogStatus>> {
    let all = statuses(engine)?;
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
        let synced = sync_one(engine, request, &catalog.name, registry_url.as_deref()).await;
        if names.len() == 1 {
            synced?;
        }
    }
    Ok(statuses(engine)?.into_iter().filter(is_wanted).collect())
}

async fn sync_one(engine: &Engine, request: &Request, name: &str, registry_url: Option<&str>) -> Result<()> {
    let synced = if name == REGISTRY {
        engine.policies.reload().check_catalog(REGISTRY)?;
        registry::sync(engine, request, registry_url).await
    } else {
        let _turn = engine.lock_plugin(TEAM_TURN).await;
        let Some(team) = engine.store.catalogs()?.into_iter().find(|team| team.name == name) else {
            return Ok(());
        };
        team.sync(engine, request).await
    };
    engine.announce(Event::CatalogsChanged);
    engine.announce(Event::PluginsChanged);
    synced
}

/// Syncs the catalogs that `plugins` came from. A failure shows in the catalog's status.
pub async fn refresh_for(engine: &Engine, request: &Request, plugins: &[Arc<Installed>]) {
    let is_used = |catalog: &str| plugins.iter().any(|plugin| catalog_of(&plugin.plan) == Some(catalog));
    let _ = refresh(engine, request, |catalog, _| is_used(catalog)).await;
}

/// Syncs those that were last tried at `due` or before.
pub async fn refresh_due(engine: &Engine, request: &Request, due: u64) -> Result<()> {
    refresh(engine, request, |_, tried_at| tried_at <= due).await
}

/// The registry is never contacted before the user has asked for a copy of it.
async fn refresh(engine: &Engine, request: &Request, is_wanted: impl Fn(&str, u64) -> bool) -> Result<()> {
    let teams = engine
        .store
        .catalogs()?
        .into_iter()
        .filter(|team| is_wanted(&team.location, team.tried_at))
        .map(|team| team.name);
    let registry = engine
        .registry
        .progress()
        .tried_at
        .filter(|time| is_wanted(REGISTRY, *time))
        .map(|_| REGISTRY.to_owned());
    for name in teams.chain(registry).collect::<Vec<_>>() {
        let _ = sync_one(engine, request, &name, None).await;
    }
    Ok(())
}

fn no_such_catalog(name: &str) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("You have added no catalog `{name}`."),
        "See them with `plugyard catalog status`.",
    )
}
