//! `plugyard://install` links. Any web page can send one, so it never names anything on this computer.

use plugyard_api::{Error, ErrorCode, LinkKind, LinkPreview, Message, Result, message};
use plugyard_import::redact;
use url::Url;

use super::{endpoint, package_command};
use crate::reader::download;

pub enum InstallLink {
    Catalog(String),
    Package(String),
    Url(Url),
    /// The link holds a client's entry, as other clients' links do.
    Inline {
        name: String,
    },
}

impl InstallLink {
    pub fn is_one(text: &str) -> bool {
        text.get(..9).is_some_and(|scheme| scheme.eq_ignore_ascii_case("plugyard:"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let link = Url::parse(text.trim())
            .ok()
            .filter(|link| link.scheme() == "plugyard" && link.host_str() == Some("install"))
            .ok_or_else(|| refused(message!(source_link_invalid)))?;
        let all = |wanted: &str| -> Vec<_> {
            link.query_pairs().filter(|(key, _)| key == wanted).map(|(_, value)| value.into_owned()).collect()
        };
        match (all("source").as_slice(), all("config").as_slice(), all("name").as_slice()) {
            ([source], [], _) => Self::to(source.trim()),
            ([], [_], [name]) => Ok(Self::Inline { name: name.clone() }),
            _ => Err(refused(message!(source_link_incomplete))),
        }
    }

    fn to(source: &str) -> Result<Self> {
        if package_command(source)?.is_some_and(|package| package.source.is_none()) {
            return Ok(Self::Package(source.to_owned()));
        }
        match Url::parse(source).ok().filter(|_| source.contains("://")) {
            Some(url) if endpoint::is_endpoint(&url) => Ok(Self::Url(url)),
            Some(url) => download::check_url(url).map(Self::Url),
            None if is_catalog_name(source) => Ok(Self::Catalog(source.to_owned())),
            None => Err(refused(message!(source_link_local))),
        }
    }

    pub fn preview(&self) -> LinkPreview {
        let (kind, subject, host) = match self {
            Self::Catalog(name) => (LinkKind::Catalog, name.clone(), None),
            Self::Package(package) => (LinkKind::Package, package.clone(), None),
            Self::Inline { name } => (LinkKind::Inline, name.clone(), None),
            Self::Url(url) => {
                // A user name could pass for the host, and the query may hold a secret.
                let address = format!("{}{}", url.origin().ascii_serialization(), url.path());
                (LinkKind::Url, redact(&address), Some(plugyard_manifest::host_of(url)))
            }
        };
        LinkPreview { kind, subject, host }
    }
}

fn is_catalog_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@".contains(c))
}

fn refused(message: Message) -> Error {
    Error::new(ErrorCode::SourceNotFound, message, message!(next_source_copy_link))
}
