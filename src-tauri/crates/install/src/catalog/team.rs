//! A team's own catalog, on any HTTPS host or in a folder.

use std::io::Read;
use std::path::Path;

use plugyard_api::{ActivityKind, AddCatalog, CatalogEntry, CatalogStatus, Error, ErrorCode, Result};
use plugyard_manifest::{
    PublicKey, SignatureState, Signer, Warning, WarningCode, check_name, name_from, sha256,
};
use plugyard_oauth::http::Http;
use plugyard_state::clock;
use plugyard_state::paths::real_path;
use plugyard_state::plan_source::INDEX_FILE;
use plugyard_state::policy::Rules;
use plugyard_state::request::Request;
use plugyard_state::sync::blocking;
use serde::{Deserialize, Serialize};
use url::Url;

use super::index::Index;
use super::{BUILT_IN, Catalogs, REGISTRY, base_of};
use crate::reader::{Contents, Files, Reader, SIGNATURE_SUFFIX, Target, download};

const MAX_INDEX_BYTES: u64 = 16 * 1024 * 1024;

#[derive(Clone, Serialize, Deserialize)]
pub struct TeamCatalog {
    pub name: String,
    /// The URL or the folder that holds its index.
    pub location: String,
    key: PublicKey,
    /// The last that was accepted.
    index: Index,
    synced_at: u64,
    pub tried_at: u64,
    problem: Option<String>,
}

impl Catalogs {
    pub async fn add_team(&self, request: &Request, asked: AddCatalog) -> Result<TeamCatalog> {
        let (key, base) = (PublicKey::parse(&asked.key)?, base_of(asked.location.trim()));
        let location = match Url::parse(base).ok().filter(|_| base.contains("://")) {
            Some(url) if url.scheme() == "file" => {
                real_path(&url.to_file_path().unwrap_or_default())?.display().to_string()
            }
            Some(url) => download::check_url(url).map(|_| base.to_owned())?,
            None => real_path(&request.absolute_path(base))?.display().to_string(),
        };
        let rules = self.policies.reload();
        rules.check_catalog(&location)?;
        rules.check_key(key.as_str())?;
        let index = fetch_index(&self.http, request, &location, &key, None).await?;
        let name = asked.name.unwrap_or_else(|| name_from(&index.name));
        check_name(&name).map_err(Error::invalid_name)?;
        // Adding one again would forget its counter.
        let clash = self
            .teams()?
            .into_iter()
            .find(|other| other.name == name || other.location == location)
            .map(|other| other.name);
        if let Some(taken) = clash.or([BUILT_IN, REGISTRY].contains(&name.as_str()).then(|| name.clone())) {
            let message = format!("There is a catalog `{taken}` already, of that name or in that place.");
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Choose another name with `--name`, or remove that one first.",
            ));
        }
        let catalog = TeamCatalog {
            name,
            location,
            key,
            index,
            synced_at: clock::now(),
            tried_at: clock::now(),
            problem: None,
        };
        self.store.save_catalog(&catalog.name, &catalog)?;
        self.activity.note(
            ActivityKind::Approval,
            None,
            &format!("Added the catalog {}, signed by the key {}.", catalog.location, catalog.key.id()),
        );
        Ok(catalog)
    }
}

impl TeamCatalog {
    /// If the new index is refused, the last good one stays.
    pub async fn sync(mut self, catalogs: &Catalogs, request: &Request) -> Result<()> {
        catalogs.policies.reload().check_catalog(&self.location)?;
        let fetched =
            fetch_index(&catalogs.http, request, &self.location, &self.key, Some(&self.index)).await;
        (self.tried_at, self.problem) =
            (clock::now(), fetched.as_ref().err().map(|error| error.message.clone()));
        if let Ok(index) = &fetched {
            (self.index, self.synced_at) = (index.clone(), clock::now());
        }
        catalogs.store.save_catalog(&self.name, &self).and(fetched.map(drop))
    }

    pub fn entries(&self) -> impl Iterator<Item = CatalogEntry> {
        self.index.latest().into_iter().map(|entry| CatalogEntry {
            name: entry.name.clone(),
            version: entry.version.to_string(),
            title: entry.title.clone(),
            description: entry.description.clone(),
            installed: false,
            source: format!("{}/{}", self.name, entry.name),
            catalog: self.name.clone(),
            signature: SignatureState::Trusted,
            deprecated: false,
            icon: None,
        })
    }

    pub fn status(&self, rules: &Rules) -> CatalogStatus {
        let expired = self
            .index
            .has_expired()
            .then(|| "Its index has expired, so newer versions may be held back.".to_owned());
        CatalogStatus {
            name: self.name.clone(),
            location: Some(self.location.clone()),
            key: Some(self.key.as_str().to_owned()),
            plugin_count: self.index.latest().len() as u32,
            synced_at: Some(clock::text(self.synced_at)),
            expires: Some(self.index.expires.clone()),
            problem: self.problem.clone().or(expired),
            forbidden: rules.check_catalog(&self.location).is_err(),
        }
    }

    /// The package is checked against the index before it is opened.
    pub async fn read(
        &self,
        http: &Http,
        request: &Request,
        plugin: &str,
        reader: Reader,
    ) -> Result<Contents> {
        let entry = self.index.latest().into_iter().find(|entry| entry.name == plugin).ok_or_else(|| {
            Error::new(
                ErrorCode::SourceNotFound,
                format!("The catalog `{}` has no plugin `{plugin}`.", self.name),
                "Run `plugyard catalog sync`.",
            )
        })?;
        Files::check_limits(1, entry.size)?;
        let bytes = fetch(http, request, &self.location, &entry.file, entry.size).await?;
        let not_as_listed = |cause: &str| {
            let message = format!("{} was refused: {cause}.", entry.file);
            Error::new(
                ErrorCode::BadSignature,
                message,
                "Run `plugyard catalog sync`. If it stays so, tell whoever publishes the catalog.",
            )
        };
        if bytes.len() as u64 != entry.size || sha256(&bytes) != entry.sha256 {
            return Err(not_as_listed(
                "it does not have the size and the hash that the catalog's index gives",
            ));
        }
        let reader = Reader { trusted: [reader.trusted, vec![self.key.clone()]].concat(), ..reader };
        let mut contents = blocking(move || reader.archive(&bytes)).await?;
        for route in contents.candidates.iter_mut().flat_map(|candidate| &mut candidate.routes) {
            let Target::Here(bundle) = &mut route.target else { continue };
            if bundle.read.manifest.version != entry.version {
                return Err(not_as_listed("its version is not the one that the catalog's index gives"));
            }
            // The index vouches for it. A key of its own stays the one that is pinned.
            bundle.signer = Signer {
                state: SignatureState::Trusted,
                key: bundle.signer.key.take().or(Some(self.key.clone())),
            };
            if self.index.has_expired() {
                bundle.notes.push(Warning::new(
                    WarningCode::Deprecated,
                    "Its catalog's index has expired, so this may not be the latest version.",
                ));
            }
        }
        Ok(contents)
    }
}

async fn fetch_index(
    http: &Http,
    request: &Request,
    location: &str,
    key: &PublicKey,
    last: Option<&Index>,
) -> Result<Index> {
    let bytes = fetch(http, request, location, INDEX_FILE, MAX_INDEX_BYTES).await?;
    Index::verify(
        &bytes,
        &fetch(http, request, location, &format!("{INDEX_FILE}{SIGNATURE_SUFFIX}"), 4096).await?,
        key,
        last,
    )
}

/// It stops a little past `limit`, so that what is longer fails its check.
async fn fetch(http: &Http, request: &Request, location: &str, file: &str, limit: u64) -> Result<Vec<u8>> {
    if let Some(mut url) = Url::parse(location).ok().filter(|url| url.scheme() == "https") {
        url.path_segments_mut()
            .map(|mut path| _ = path.pop_if_empty().extend(file.split('/')))
            .map_err(|()| Error::internal("no path"))?;
        return download::up_to(http, request, &url, limit).await;
    }
    let path = Path::new(location).join(file);
    if !path.is_file() {
        return Err(Error::new(
            ErrorCode::SourceNotFound,
            format!("There is no file {}.", path.display()),
            "Check the catalog's folder.",
        ));
    }
    blocking(move || {
        let mut bytes = Vec::new();
        fs_err::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
    .await
}
