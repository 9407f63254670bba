//! Where plugins are found by name: the built-in catalog, teams' own, and a copy of the MCP Registry.

mod built_in;
pub mod index;
mod registry;
mod search;
mod team;

use std::sync::Arc;

pub use built_in::{files, names};
use plugyard_api::{AddCatalog, CatalogStatus, Error, ErrorCode, Event, Result, SyncCatalogs};
use plugyard_manifest::{Plan, SignatureState};
pub use registry::Registry;
use search::search_words;
pub use search::{entries, search};
pub use team::TeamCatalog;

use crate::clock;
use crate::engine::{Engine, Request};
use crate::source::{Contents, Reader, Source};
use crate::store::Installed;

pub const BUILT_IN: &str = "built-in";
pub const REGISTRY: &str = "registry";
/// Changes to team catalogs take turns under this name, which no plugin can have.
const TEAM_TURN: &str = "#catalogs";

/// A catalog's location, without the name of its index.
pub fn base_of(location: &str) -> &str {
    location.trim_end_matches(index::INDEX_FILE).trim_end_matches(['/', '\\'])
}

/// A plan's source, for a plugin from a catalog. `catalog` is `built-in`, `registry`, or a team catalog's location.
pub fn source_text(plugin: &str, catalog: &str) -> String {
    match catalog {
        BUILT_IN => format!("{plugin} in the built-in catalog"),
        REGISTRY => format!("{REGISTRY}:{plugin}"),
        location => format!("{plugin} in the catalog {location}"),
    }
}

/// The reverse of [`source_text`], for the registry and team catalogs.
fn parse_source(source: &str) -> Option<(&str, &str)> {
    let in_a_catalog = source
        .split_once(" in the catalog ")
        .filter(|(plugin, _)| plugyard_manifest::check_name(plugin).is_ok());
    source.strip_prefix("registry:").map(|plugin| (plugin, REGISTRY)).or(in_a_catalog)
}

/// The plugin and the catalog that a plan came from, also by way of an exported set-up.
fn origin_of(plan: &Plan) -> Option<(&str, &str)> {
    if plan.signer.state == SignatureState::BuiltIn {
        Some((&plan.manifest.name, BUILT_IN))
    } else {
        parse_source(&plan.source)
    }
}

pub fn catalog_of(plan: &Plan) -> Option<&str> {
    origin_of(plan).map(|(_, catalog)| catalog)
}

/// `None` if it is not from a catalog.
pub fn source_of(plan: &Plan) -> Option<Source> {
    origin_of(plan).map(|(plugin, catalog)| match catalog {
        BUILT_IN => Source::Catalog(plugin.to_owned()),
        _ => Source::Listed { plugin: plugin.to_owned(), catalog: catalog.to_owned() },
    })
}

/// For `registry:NAME`, `CATALOG/NAME`, or a name that one team catalog or the registry has.
pub fn locate(engine: &Engine, typed: &str) -> Result<Option<Source>> {
    let listed = |plugin: &str, catalog: &str| Source::Listed {
        plugin: plugin.to_owned(),
        catalog: catalog.to_owned(),
    };
    if let Some(name) = typed.strip_prefix("registry:").or(engine.registry.row(typed).map(|_| typed)) {
        return Ok(Some(listed(name, REGISTRY)));
    }
    let catalogs = engine.store.catalogs()?;
    let found = catalogs.iter().flat_map(|catalog| catalog.entries().map(move |entry| (entry, catalog)));
    match found
        .filter(|(entry, _)| entry.source == typed || entry.name == typed)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [] => Ok(None),
        [(entry, catalog)] => Ok(Some(listed(&entry.name, &catalog.location))),
        several => {
            let sources: Vec<_> = several.iter().map(|(entry, _)| entry.source.as_str()).collect();
            Err(Error::new(
                ErrorCode::Usage,
                format!("Several catalogs have a plugin `{typed}`."),
                format!("Write one of: {}.", sources.join(", ")),
            ))
        }
    }
}

pub async fn read(
    engine: &Engine,
    request: &Request,
    plugin: &str,
    catalog: &str,
    offline: bool,
) -> Result<Contents> {
    engine.policies.reload().check_catalog(catalog)?;
    let reader = Reader::of(engine)?;
    let not_found = |message: String| {
        Error::new(
            ErrorCode::SourceNotFound,
            message,
            "Run `plugyard catalog sync`, and look with `plugyard search`.",
        )
    };
    if catalog == REGISTRY {
        let row = engine
            .registry
            .row(plugin)
            .ok_or_else(|| not_found(format!("The copy of the registry has no `{plugin}`.")))?;
        return reader
            .foreign_file("server.json", row.as_bytes(), None)?
            .ok_or_else(|| not_found(format!("The registry's `{plugin}` is not a server.json.")));
    }
    if offline && catalog.starts_with("https://") {
        return Err(Error::new(
            ErrorCode::Usage,
            "Its package must be downloaded, so it cannot be reviewed offline.",
            "Leave out `--offline`.",
        ));
    }
    let team = engine.store.catalogs()?.into_iter().find(|team| team.location == catalog);
    team.ok_or_else(|| not_found(format!("The catalog {catalog} has been removed.")))?
        .read(request, plugin, reader)
        .await
}

/// What the registry has said against an installed plugin.
pub fn withdrawal(engine: &Engine, plan: &Plan) -> Option<String> {
    let (name, _) = parse_source(&plan.source).filter(|(_, catalog)| *catalog == REGISTRY)?;
    Some(match engine.registry.withdrawal(name, &plan.manifest.version.to_string())?.as_str() {
        "deleted" => {
            "The registry has deleted it, as it does with spam and malware. Consider removing it.".to_owned()
        }
        _ => "Its publisher has marked it as deprecated.".to_owned(),
    })
}

/// Why the catalog that `plan` came from may not know its latest version.
pub fn problem_of(engine: &Engine, plan: &Plan) -> Option<String> {
    let catalog = catalog_of(plan)?;
    statuses(engine)
        .ok()?
        .into_iter()
        .find(|status| status.name == catalog || status.location.as_deref() == Some(catalog))?
        .problem
}

pub fn statuses(engine: &Engine) -> Result<Vec<CatalogStatus>> {
    let rules = engine.policies.reload();
    let plain = |name: &str, plugin_count| CatalogStatus {
        name: name.to_owned(),
        location: None,
        key: None,
        plugin_count,
        synced_at: None,
        expires: None,
        problem: None,
        forbidden: rules.check_catalog(name).is_err(),
    };
    let progress = engine.registry.progress();
    let registry = CatalogStatus {
        location: Some(progress.url.unwrap_or_else(|| registry::OFFICIAL_URL.to_owned())),
        synced_at: progress.synced_at.map(clock::text),
        problem: progress.problem,
        ..plain(REGISTRY, engine.registry.count())
    };
    let teams = engine.store.catalogs()?.into_iter().map(|team| team.status(&rules));
    Ok([plain(BUILT_IN, built_in::entries().len() as u32)]
        .into_iter()
        .chain(teams)
        .chain([registry])
        .collect())
}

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
