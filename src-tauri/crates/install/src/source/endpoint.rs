//! The manifest that a remote server's bare address stands for. Nothing is contacted to make it.

use plugyard_api::{Error, Result};
use plugyard_manifest::{Manifest, Server, Transport, escape, name_from};
use url::Url;

use crate::reader::NO_VERSION;

const FILE_ENDINGS: [&str; 9] =
    [".mcpb", ".dxt", ".jsonc", ".yaml", ".yml", ".json", ".toml", ".plugyard", ".zip"];

pub fn is_endpoint(url: &Url) -> bool {
    let path = url.path().to_lowercase();
    ["http", "https", "ws", "wss"].contains(&url.scheme())
        && !FILE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether the address holds a secret, and so cannot be stored as it is.
pub fn holds_secret(url: &Url) -> bool {
    let names_secret = url.query_pairs().any(|(name, _)| plugyard_manifest::names_a_secret(&name));
    names_secret || url.password().is_some() || plugyard_import::holds_secret(url.as_str())
}

pub fn manifest(address: &str) -> Result<Manifest> {
    let url = Url::parse(address).map_err(Error::internal)?;
    let transport = if url.scheme().starts_with("ws") { Transport::Websocket } else { Transport::Http };
    let server = Server { transport, url: Some(escape(address)), ..Server::default() };
    Ok(Manifest::new(name_from(&plugyard_import::host_name(&url)), NO_VERSION, server))
}
