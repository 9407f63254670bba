//! From what the user typed to verified bytes in memory. What was verified is what gets installed.

pub mod archive;
mod bundle;
mod contents;
pub mod download;
mod endpoint;
mod files;
mod folder;
pub mod import;
mod latest;
mod link;
mod pasted;
mod private_url;
mod recognise;

use std::fmt;
use std::path::PathBuf;

pub use bundle::{Bundle, SIGNATURE_SUFFIX, find_manifest};
pub use contents::{Candidate, Contents, Preset, Route, Target, unique_name};
pub use files::{Files, check_path, is_environment_file};
pub use folder::{is_executable, read_folder};
pub use link::InstallLink;
pub use pasted::PastedTexts;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{PackageCommand, did_you_mean};
pub use private_url::PrivateUrl;
pub use recognise::Reader;
use semver::Version;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::adopt::Place;
use crate::catalog;
use crate::engine::{Engine, Request};
use crate::paths::real_path;
use crate::reimport::Reimport;
use crate::sync::blocking;

pub const PASTED: &str = "pasted text";
/// In the manifest of a source that has no version of its own.
pub const NO_VERSION: Version = Version::new(0, 0, 0);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Catalog(String),
    /// A file, a folder or an archive.
    Path(PathBuf),
    /// A project that runs in place, by its folder or its manifest.
    Linked(PathBuf),
    Url(String),
    PrivateUrl(PrivateUrl),
    /// The address of a remote MCP server.
    Endpoint(String),
    /// `npm:…` or `pypi:…`, as typed.
    Registry(String),
    /// A snippet, a command line or an install link, with the folder in which it was given.
    Pasted {
        id: String,
        folder: Option<PathBuf>,
    },
    /// A server in a client's own configuration.
    Entry(Place),
    /// In a team catalog, by its location, or in the registry.
    Listed {
        plugin: String,
        catalog: String,
    },
    /// An installed plugin with its package's latest version. `shown` is the source that it keeps.
    Latest {
        plugin: String,
        shown: String,
    },
    /// An installed plugin, imported again at the same version.
    Reimport(Reimport),
}

impl Source {
    /// A catalog name wins over a folder of the same name, which `./NAME` still reaches.
    pub fn locate(typed: &str, link: bool, engine: &Engine, request: &Request) -> Result<Self> {
        let typed = typed.trim();
        let url = Url::parse(typed).ok().filter(|_| typed.contains("://"));
        let path = request.absolute_path(typed, &engine.user_home);
        let source = match url {
            _ if InstallLink::is_one(typed) => Self::from_link(typed, engine)?,
            _ if plugyard_import::is_pasted(typed) && !path.exists() => {
                Self::pasted(typed, request.caller.cwd.clone(), engine)
            }
            Some(url) if url.scheme() == "file" => Self::at(url.to_file_path().unwrap_or_default(), typed)?,
            _ if package_command(typed)?.is_some() => Self::Registry(typed.to_owned()),
            Some(url) => Self::online(url, typed, engine)?,
            None if !link && catalog::names().any(|name| name == typed) => Self::Catalog(typed.to_owned()),
            None if !path.exists() => {
                catalog::locate(engine, typed)?.map_or_else(|| Self::at(path, typed), Ok)?
            }
            None => Self::at(path, typed)?,
        };
        match source {
            Self::Path(path) if link => Ok(Self::Linked(path)),
            _ if link => Err(Error::new(
                ErrorCode::Usage,
                "Only a project on this computer can be linked.",
                "Give its folder, or leave out `--link`.",
            )),
            source => Ok(source),
        }
    }

    fn from_link(link: &str, engine: &Engine) -> Result<Self> {
        match InstallLink::parse(link)? {
            InstallLink::Catalog(name) if catalog::names().any(|known| known == name) => {
                Ok(Self::Catalog(name))
            }
            InstallLink::Catalog(name) => catalog::locate(engine, &name)?.ok_or_else(|| {
                let message = format!("None of your catalogs has `{name}`, which this link names.");
                Error::new(ErrorCode::SourceNotFound, message, "Add or sync the catalog that has it.")
            }),
            InstallLink::Package(package) => Ok(Self::Registry(package)),
            InstallLink::Url(url) => Self::online(url.clone(), url.as_str(), engine),
            InstallLink::Inline { .. } => Ok(Self::pasted(link, None, engine)),
        }
    }

    fn online(url: Url, typed: &str, engine: &Engine) -> Result<Self> {
        Ok(match url {
            url if !endpoint::is_endpoint(&url) => Self::download(download::check_url(url)?, engine),
            url if endpoint::holds_key(&url) => Self::pasted(typed, None, engine),
            url => Self::Endpoint(url.into()),
        })
    }

    fn download(mut url: Url, engine: &Engine) -> Self {
        url.set_fragment(None);
        if url.query().is_some() && endpoint::holds_key(&url) {
            Self::PrivateUrl(PrivateUrl::typed(engine, &url))
        } else {
            Self::Url(url.into())
        }
    }

    /// Keeps what a later update of `plugin` needs from this source, and its plan may not hold.
    pub async fn save_token_for(&self, engine: &Engine, plugin: &str) {
        if let Self::PrivateUrl(url) = self {
            url.save_for(engine, plugin).await;
        }
    }

    fn pasted(text: &str, folder: Option<PathBuf>, engine: &Engine) -> Self {
        Self::Pasted { id: engine.pasted.keep(text), folder }
    }

    fn at(path: PathBuf, typed: &str) -> Result<Self> {
        if typed.is_empty() || !path.exists() {
            let hint = match did_you_mean(typed, catalog::names()) {
                Some(similar) => similar.to_string(),
                None => "Give a file, a folder, an HTTPS URL, `npm:PKG`, `pypi:PKG`, a snippet, a command line, or a \
                         name from `plugyard catalog list`."
                    .to_owned(),
            };
            let message = format!(
                "`{}` is neither a file nor a plugin in the catalog.",
                plugyard_import::redact(typed)
            );
            return Err(Error::new(ErrorCode::SourceNotFound, message, hint));
        }
        // A linked file keeps its own name and folder, where its signature is.
        let real = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !path.is_dir() => real_path(parent)?.join(name),
            _ => real_path(&path)?,
        };
        Ok(Self::Path(real))
    }

    pub async fn read(&self, engine: &Engine, request: &Request, offline: bool) -> Result<Contents> {
        let reader = Reader::of(engine)?;
        match self.clone() {
            Self::Catalog(name) => Ok(Bundle::built_in(catalog::files(&name)?)?.into()),
            Self::Path(path) => blocking(move || reader.path(&path)).await,
            Self::Linked(path) => blocking(move || reader.linked(&path)).await,
            Self::Url(_) | Self::PrivateUrl(_) if offline => Err(Error::new(
                ErrorCode::Usage,
                "A URL cannot be reviewed offline.",
                "Leave out `--offline`, or download the file and review that.",
            )),
            Self::Url(url) => download::read(request, &url, reader).await,
            Self::PrivateUrl(url) => download::read(request, &url.address(engine).await?, reader).await,
            Self::Endpoint(url) => Ok(Bundle::without_files(endpoint::manifest(&url)?).into()),
            Self::Registry(typed) => {
                let command =
                    package_command(&typed)?.ok_or_else(|| Error::internal("not a package source"))?;
                Ok(Bundle::for_package(&command).into())
            }
            Self::Pasted { id, folder } => {
                let text = engine.pasted.get(&id)?;
                blocking(move || reader.pasted(&text, folder.as_deref())).await
            }
            Self::Entry(place) => place.read(engine, request).await,
            Self::Reimport(reimport) => Box::pin(reimport.read(engine, request)).await,
            Self::Listed { plugin, catalog } => {
                Box::pin(catalog::read(engine, request, &plugin, &catalog, offline)).await
            }
            Self::Latest { plugin, .. } => Ok(latest::bundle(&engine.store.plugin(&plugin)?.plan)?.into()),
        }
    }

    pub fn package_command(&self) -> Result<Option<PackageCommand>> {
        if let Self::Registry(typed) = self { package_command(typed) } else { Ok(None) }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catalog(name) => formatter.write_str(&catalog::source_text(name, catalog::BUILT_IN)),
            Self::Listed { plugin, catalog } => formatter.write_str(&catalog::source_text(plugin, catalog)),
            Self::Latest { shown, .. } | Self::Reimport(Reimport { shown, .. }) => formatter.write_str(shown),
            Self::Path(path) | Self::Linked(path) => write!(formatter, "{}", path.display()),
            Self::Url(url) | Self::PrivateUrl(PrivateUrl { shown: url, .. }) => formatter.write_str(url),
            Self::Endpoint(url) => formatter.write_str(private_url::without_query(url)),
            Self::Registry(typed) => formatter.write_str(typed),
            Self::Pasted { .. } => formatter.write_str(PASTED),
            Self::Entry(place) => write!(formatter, "{}", place.file.display()),
        }
    }
}

fn package_command(typed: &str) -> Result<Option<PackageCommand>> {
    PackageCommand::from_source(typed).map_err(|message| {
        Error::new(
            ErrorCode::SourceNotFound,
            format!("{message}."),
            "Write `npm:NAME@1.2.3` or `pypi:NAME==1.2.3`.",
        )
    })
}
