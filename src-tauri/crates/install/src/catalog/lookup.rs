//! From a name to a plugin of a team catalog or of the registry.

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_state::request::Request;

use super::{Catalogs, REGISTRY};
use crate::reader::{Contents, Reader};

impl Catalogs {
    /// The plugin and its catalog, for `registry:NAME`, `CATALOG/NAME`, or a name that one team catalog or the registry has.
    pub fn locate(&self, typed: &str) -> Result<Option<(String, String)>> {
        let listed = |plugin: &str, catalog: &str| (plugin.to_owned(), catalog.to_owned());
        if let Some(name) = typed.strip_prefix("registry:").or(self.registry.row(typed).map(|_| typed)) {
            return Ok(Some(listed(name, REGISTRY)));
        }
        let catalogs = self.teams()?;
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
        &self,
        request: &Request,
        plugin: &str,
        catalog: &str,
        offline: bool,
    ) -> Result<Contents> {
        self.policies.reload().check_catalog(catalog)?;
        let reader = Reader::new(&self.store, request)?;
        let not_found = |message: String| {
            Error::new(
                ErrorCode::SourceNotFound,
                message,
                "Run `plugyard catalog sync`, and look with `plugyard search`.",
            )
        };
        if catalog == REGISTRY {
            let row = self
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
        let team = self.teams()?.into_iter().find(|team| team.location == catalog);
        team.ok_or_else(|| not_found(format!("The catalog {catalog} has been removed.")))?
            .read(&self.http, request, plugin, reader)
            .await
    }
}
