//! From a name to a plugin of a team catalog or of the registry.

use plugyard_api::{Error, ErrorCode, Result, failure, message};
use plugyard_state::Request;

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
        let found: Vec<_> = found.filter(|(entry, _)| entry.source == typed || entry.name == typed).collect();
        match found.as_slice() {
            [] => Ok(None),
            [(entry, catalog)] => Ok(Some(listed(&entry.name, &catalog.location))),
            several => {
                let sources: Vec<_> = several.iter().map(|(entry, _)| entry.source.as_str()).collect();
                Err(failure!(Usage, catalog_ambiguous(plugin = typed), next_catalog_write_one_of(sources)))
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
        let not_found =
            |message| Error::new(ErrorCode::SourceNotFound, message, message!(next_sync_catalogs));
        if catalog == REGISTRY {
            let row = self
                .registry
                .row(plugin)
                .ok_or_else(|| not_found(message!(catalog_registry_lacks(plugin))))?;
            return reader
                .foreign_file("server.json", row.as_bytes(), None)?
                .ok_or_else(|| not_found(message!(catalog_registry_bad_entry(plugin))));
        }
        if offline && catalog.starts_with("https://") {
            let what = format!("`{plugin}`");
            return Err(failure!(Usage, source_offline(what), next_source_no_offline));
        }
        let team = self.teams()?.into_iter().find(|team| team.location == catalog);
        let team = team.ok_or_else(|| not_found(message!(catalog_removed(catalog))))?;
        team.read(&self.http, request, plugin, reader).await
    }
}
