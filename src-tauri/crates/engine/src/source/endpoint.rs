//! The manifest that a remote server's bare address stands for. Nothing is contacted to make it.

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{Manifest, Server, Setting, Transport, escape, name_from};
use semver::Version;
use url::{Host, Url};

const FILE_ENDINGS: [&str; 6] = [".yaml", ".yml", ".json", ".toml", ".plugyard", ".zip"];

pub fn is_endpoint(url: &Url) -> bool {
    let path = url.path().to_lowercase();
    ["http", "https", "ws", "wss"].contains(&url.scheme())
        && !FILE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// The address is stored as it is, so it must hold no secret.
pub fn check_url(url: Url) -> Result<Url> {
    let has_key = url.query_pairs().any(|(name, _)| Setting::implied(&name.replace('-', "_"), false).secret);
    if has_key || url.password().is_some() || !url.username().is_empty() {
        return Err(Error::new(
            ErrorCode::Usage,
            "That address holds a key or a password, which would be stored as plain text.",
            "Write a manifest whose `url` or `headers` take it from a secret setting.",
        ));
    }
    Ok(url)
}

pub fn manifest(address: &str) -> Result<Manifest> {
    let url = Url::parse(address).map_err(Error::internal)?;
    // `mcp.linear.app` is known as `linear`.
    let name = match url.host() {
        Some(Host::Domain(domain)) => domain.split('.').find(|label| !["mcp", "api", "www"].contains(label)),
        _ => None,
    };
    let transport = if url.scheme().starts_with("ws") { Transport::Websocket } else { Transport::Http };
    let server = Server { transport, url: Some(escape(address)), ..Server::default() };
    Ok(Manifest::new(name_from(name.unwrap_or("remote")), Version::new(0, 0, 0), server))
}
