//! A package that comes from a git repository or from a URL, rather than from its registry.

use plugyard_messages::{Message, message};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Ecosystem, is_plain_name};

const GIT_HOSTS: [(&str, &str); 3] =
    [("github", "github.com"), ("gitlab", "gitlab.com"), ("bitbucket", "bitbucket.org")];
const ARCHIVE_ENDINGS: [&str; 5] = [".tgz", ".tar.gz", ".tar", ".whl", ".zip"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum PackageSource {
    Git {
        /// As git itself takes it, without `git+`.
        url: String,
        /// A branch, a tag or a commit. Without one, the default branch is meant.
        reference: Option<String>,
        /// The folder of a Python package in its repository.
        subdirectory: Option<String>,
    },
    Archive {
        url: String,
        /// Only a Python package has this. npm's lock holds the hash of an npm package.
        sha256: Option<String>,
    },
}

impl PackageSource {
    /// `None` when `text` is no address. An error never repeats the text, which may hold a password.
    pub fn parse(ecosystem: Ecosystem, text: &str) -> Result<Option<Self>, Message> {
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let address = match hosted_repository(address) {
            Some(repository) if ecosystem == Ecosystem::Npm => repository,
            _ if address.contains("://") => address.to_owned(),
            _ => return Ok(None),
        };
        let mut url = checked_url(address.strip_prefix("git+").unwrap_or(&address))?;
        let path = url.path().to_owned();
        let (repository, reference) = match path.rsplit_once('@') {
            Some((repository, reference)) if ecosystem == Ecosystem::Pypi => (repository, Some(reference)),
            _ if ecosystem == Ecosystem::Pypi => (path.as_str(), None),
            _ => (path.as_str(), Some(fragment).filter(|reference| !reference.is_empty())),
        };
        let is_hosted = GIT_HOSTS.iter().any(|(_, host)| url.host_str() == Some(*host))
            && repository.trim_end_matches('/').matches('/').count() == 2;
        let is_git = address.starts_with("git+") || repository.ends_with(".git") || is_hosted;
        let option = |name: &str| {
            let mut options = fragment.split('&').filter(|_| ecosystem == Ecosystem::Pypi);
            options.find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
        };
        let (subdirectory, sha256) = (option("subdirectory"), option("sha256"));
        let is_understood = if is_git {
            reference.into_iter().chain(subdirectory).all(is_plain_path) && !fragment.contains('[')
        } else {
            url.scheme().starts_with("http")
                && sha256.map_or(fragment.is_empty(), |hash| is_hex(hash, 64) && !fragment.contains('&'))
        };
        if !is_understood {
            return Err(message!(manifest_address_unclear));
        }
        if !is_git {
            return Ok(Some(Self::Archive { url: url.into(), sha256: sha256.map(str::to_owned) }));
        }
        url.set_path(repository);
        let (reference, subdirectory) = (reference.map(str::to_owned), subdirectory.map(str::to_owned));
        Ok(Some(Self::Git { url: url.into(), reference, subdirectory }))
    }

    /// The address in the spelling of that ecosystem's package manager.
    pub fn to_spec(&self, ecosystem: Ecosystem) -> String {
        let after = |sign: &str, part: &Option<String>| {
            part.as_ref().map(|part| format!("{sign}{part}")).unwrap_or_default()
        };
        match self {
            Self::Git { url, reference, subdirectory } => {
                let sign = if ecosystem == Ecosystem::Npm { "#" } else { "@" };
                format!("git+{url}{}{}", after(sign, reference), after("#subdirectory=", subdirectory))
            }
            Self::Archive { url, sha256 } => format!("{url}{}", after("#sha256=", sha256)),
        }
    }

    pub fn url(&self) -> &str {
        let (Self::Git { url, .. } | Self::Archive { url, .. }) = self;
        url
    }

    /// Its reference, if that is a whole commit.
    pub fn commit(&self) -> Option<&str> {
        let Self::Git { reference, .. } = self else { return None };
        reference.as_deref().filter(|reference| is_hex(reference, 40))
    }

    /// A wheel is installed without running any of its code.
    pub fn is_wheel(&self) -> bool {
        matches!(self, Self::Archive { url, .. } if url.ends_with(".whl"))
    }

    /// What to call its package until the package itself has been read.
    pub(super) fn likely_name(&self) -> &str {
        let file = self.url().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let mut endings = ARCHIVE_ENDINGS.iter().chain(&[".git"]);
        endings.find_map(|ending| file.strip_suffix(ending)).unwrap_or(file)
    }
}

/// npm's short forms: `github:owner/name`, or just `owner/name`.
fn hosted_repository(address: &str) -> Option<String> {
    let (service, path) = address.split_once(':').unwrap_or(("github", address));
    let (_, host) = GIT_HOSTS.iter().find(|(known, _)| *known == service)?;
    let (owner, name) = path.split_once('/')?;
    let is_file = ARCHIVE_ENDINGS.iter().chain(&[".js", ".mjs", ".ts"]).any(|ending| name.ends_with(ending));
    (is_plain_name(owner) && is_plain_name(name) && (address.contains(':') || !is_file))
        .then(|| format!("git+https://{host}/{owner}/{}.git", name.trim_end_matches(".git")))
}

fn checked_url(address: &str) -> Result<Url, Message> {
    let is_plain = address.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/@%+?=&".contains(c));
    let url = Url::parse(address).ok().filter(|_| is_plain);
    let url = url.ok_or_else(|| message!(manifest_address_not_plain))?;
    let has_token = url.scheme() != "ssh" && !url.username().is_empty();
    if has_token || url.password().is_some() || url.query().is_some() {
        return Err(message!(manifest_address_with_secret));
    }
    let looks_like_option = url.authority().starts_with('-');
    if looks_like_option || !(crate::is_secure(&url) || ["ssh", "file"].contains(&url.scheme())) {
        return Err(message!(manifest_address_insecure));
    }
    Ok(url)
}

fn is_plain_path(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(['-', '/'])
        && !path.contains("..")
        && path.chars().all(|c| c.is_ascii_alphanumeric() || "-._/+".contains(c))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.chars().all(|digit| digit.is_ascii_hexdigit())
}
