//! `search` and `catalog`.

use std::process::ExitCode;

use plugyard_api::methods::{ListCatalog, ListCatalogs, RemoveCatalog, Search, StoreCatalog, Synchronize};
use plugyard_api::{AddCatalog, Empty, Named, Result, SearchRequest, SyncCatalogs};
use plugyard_install::publish;

use super::{Context, exit_code, publishing, trust};
use crate::arguments::CatalogCommand;
use crate::render;

pub async fn search(context: &Context, words: Vec<String>, limit: u32) -> Result<ExitCode> {
    let found = context.call::<Search>(&SearchRequest { text: words.join(" "), limit }).await?;
    let catalogs = context.call::<ListCatalogs>(&Empty {}).await?;
    if catalogs
        .iter()
        .any(|catalog| catalog.name == "registry" && catalog.synced_at.is_none() && !catalog.forbidden)
    {
        context.terminal.say("To search the MCP Registry too, copy it with `plugyard catalog sync`.");
    }
    context.terminal.show(&found, |found| render::catalog(found))
}

pub async fn run(context: &Context, command: CatalogCommand) -> Result<ExitCode> {
    let terminal = context.terminal;
    match command {
        CatalogCommand::List => {
            terminal.show(&context.call::<ListCatalog>(&Empty {}).await?, |all| render::catalog(all))
        }
        CatalogCommand::Status => {
            terminal.show(&context.call::<ListCatalogs>(&Empty {}).await?, |all| render::catalogs(all))
        }
        CatalogCommand::Add { location, key, name } => {
            let added = context
                .call::<StoreCatalog>(&AddCatalog { location, key: trust::key_text(key)?, name })
                .await?;
            terminal.show(&added, |added| render::catalogs(std::slice::from_ref(added)))
        }
        CatalogCommand::Remove { name } => {
            let named = Named { name };
            context.call::<RemoveCatalog>(&named).await?;
            terminal.show(&named, |named| format!("Removed the catalog {}.", named.name))
        }
        CatalogCommand::Sync { names, registry } => {
            let synced = context.call::<Synchronize>(&SyncCatalogs { names, registry_url: registry }).await?;
            terminal.show(&synced, |all| render::catalogs(all))?;
            Ok(exit_code(synced.iter().any(|catalog| catalog.problem.is_some())))
        }
        CatalogCommand::Index { folder, key, name, valid_for } => terminal.show(
            &publish::build_index(&folder, name, &valid_for, &publishing::open_key(context, key)?)?,
            render::built_index,
        ),
    }
}
