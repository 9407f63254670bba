//! Finds a plugin's provider: from its manifest, or by RFC 9728, RFC 8414 and OpenID Connect discovery.

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{OAuth, host_of};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::network::{Guarded, Zone};
use super::record::Challenge;
use crate::http::Http;

/// Its fields are named as in RFC 8414.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Metadata {
    pub issuer: String,
    pub authorization_endpoint: Option<Url>,
    pub token_endpoint: Url,
    pub device_authorization_endpoint: Option<Url>,
    pub registration_endpoint: Option<Url>,
    pub revocation_endpoint: Option<Url>,
    pub scopes_supported: Option<Vec<String>>,
    pub grant_types_supported: Option<Vec<String>>,
    pub code_challenge_methods_supported: Option<Vec<String>>,
    pub token_endpoint_auth_methods_supported: Option<Vec<String>>,
    pub client_id_metadata_document_supported: Option<bool>,
    pub authorization_response_iss_parameter_supported: Option<bool>,
}

pub fn lists(supported: &Option<Vec<String>>, wanted: &str) -> bool {
    supported.iter().flatten().any(|item| item == wanted)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Provider {
    pub metadata: Metadata,
    /// False if its endpoints are the manifest's or the defaults, which name no issuer.
    pub is_discovered: bool,
    pub zone: Zone,
    /// RFC 8707's: the server that the token is for.
    pub resource: Option<String>,
    /// The scopes that the server says it has.
    pub resource_scopes: Vec<String>,
}

impl Provider {
    pub fn host(&self) -> String {
        host_of(self.metadata.authorization_endpoint.as_ref().unwrap_or(&self.metadata.token_endpoint))
    }

    pub fn network<'a>(&self, http: &'a Http) -> Guarded<'a> {
        Guarded { http, zone: self.zone }
    }
}

fn untrustworthy(message: String) -> Error {
    Error::new(ErrorCode::SignInFailed, message, "Do not sign in to this server. Tell whoever runs it.")
}

/// `server` is the URL of a remote plugin.
pub async fn discover(
    http: &Http,
    declared: &OAuth,
    server: Option<&Url>,
    challenge: &Challenge,
) -> Result<Provider> {
    let url = |text: &Option<String>| text.as_deref().and_then(|text| Url::parse(text).ok());
    let (token_endpoint, issuer) = (url(&declared.token_url), url(&declared.issuer));
    let chosen = token_endpoint
        .as_ref()
        .or(issuer.as_ref())
        .or(server)
        .ok_or_else(|| Error::internal("no provider is named"))?;
    let network = Guarded { http, zone: Zone::of(chosen).await };
    let provider = |metadata, is_discovered| Provider {
        metadata,
        is_discovered,
        zone: network.zone,
        resource: server.map(canonical),
        resource_scopes: Vec::new(),
    };

    if let Some(token_endpoint) = token_endpoint.clone() {
        let metadata = Metadata {
            authorization_endpoint: url(&declared.authorization_url),
            device_authorization_endpoint: url(&declared.device_authorization_url),
            revocation_endpoint: url(&declared.revocation_url),
            token_endpoint_auth_methods_supported: Some(vec!["client_secret_post".to_owned()]),
            ..assumed(token_endpoint)
        };
        return Ok(provider(metadata, false));
    }
    if let Some(issuer) = &declared.issuer {
        return Ok(provider(required_metadata(network, issuer).await?, true));
    }
    let Some(resource) = protected_resource(network, chosen, challenge).await? else {
        // 2025-03-26 has the provider at the server's own origin, with metadata or at fixed paths.
        let at = |path| chosen.join(path).ok();
        return Ok(match metadata(network, &chosen.origin().ascii_serialization()).await? {
            Some(metadata) => provider(metadata, true),
            None => {
                let defaults = assumed(at("/token").unwrap_or_else(|| chosen.clone()));
                provider(
                    Metadata {
                        authorization_endpoint: at("/authorize"),
                        registration_endpoint: at("/register"),
                        ..defaults
                    },
                    false,
                )
            }
        });
    };
    let (Some(named), Some(issuer)) =
        (resource["resource"].as_str(), resource["authorization_servers"][0].as_str())
    else {
        return Err(untrustworthy("The server's description names no resource or no provider.".to_owned()));
    };
    if !Url::parse(named).is_ok_and(|named| covers(&named, chosen)) {
        return Err(untrustworthy(format!(
            "The server asks for a token that is meant for another: {named}."
        )));
    }
    Ok(Provider {
        resource: Some(named.to_owned()),
        resource_scopes: serde_json::from_value(resource["scopes_supported"].clone()).unwrap_or_default(),
        ..provider(required_metadata(network, issuer).await?, true)
    })
}

fn assumed(token_endpoint: Url) -> Metadata {
    Metadata {
        issuer: token_endpoint.origin().ascii_serialization(),
        token_endpoint,
        code_challenge_methods_supported: Some(vec!["S256".to_owned()]),
        authorization_endpoint: None,
        device_authorization_endpoint: None,
        registration_endpoint: None,
        revocation_endpoint: None,
        scopes_supported: None,
        grant_types_supported: None,
        token_endpoint_auth_methods_supported: None,
        client_id_metadata_document_supported: None,
        authorization_response_iss_parameter_supported: None,
    }
}

/// Without the query, which may hold a key.
pub fn canonical(server: &Url) -> String {
    format!("{}{}", server.origin().ascii_serialization(), server.path().trim_end_matches('/'))
}

fn covers(resource: &Url, server: &Url) -> bool {
    format!("{}/", canonical(server)).starts_with(&format!("{}/", canonical(resource)))
}

async fn first_document(network: Guarded<'_>, base: &Url, mut paths: Vec<String>) -> Result<Option<Value>> {
    paths.dedup();
    for url in paths
        .iter()
        .filter_map(|path| Url::parse(&format!("{}{path}", base.origin().ascii_serialization())).ok())
    {
        if let Some(document) = network.document(url).await? {
            return Ok(Some(document));
        }
    }
    Ok(None)
}

async fn protected_resource(
    network: Guarded<'_>,
    server: &Url,
    challenge: &Challenge,
) -> Result<Option<Value>> {
    if let Some(named) = challenge.resource_metadata.as_deref().and_then(|named| server.join(named).ok())
        && let Some(document) = network.document(named).await?
    {
        return Ok(Some(document));
    }
    let paths = [server.path().trim_end_matches('/'), ""]
        .map(|path| format!("/.well-known/oauth-protected-resource{path}"));
    first_document(network, server, paths.into()).await
}

async fn required_metadata(network: Guarded<'_>, issuer: &str) -> Result<Metadata> {
    metadata(network, issuer).await?.ok_or_else(|| {
        let message = format!("The provider {issuer} does not describe its endpoints.");
        Error::new(ErrorCode::SignInFailed, message, "Give them in the plugin's manifest, under `oauth`.")
    })
}

async fn metadata(network: Guarded<'_>, issuer: &str) -> Result<Option<Metadata>> {
    let url = Url::parse(issuer).map_err(|_| {
        untrustworthy(format!("The server names `{issuer}` as its provider, which is no URL."))
    })?;
    network.zone.check(&url).await?;
    let path = url.path().trim_end_matches('/');
    let paths = vec![
        format!("/.well-known/oauth-authorization-server{path}"),
        format!("/.well-known/openid-configuration{path}"),
        format!("{path}/.well-known/openid-configuration"),
    ];
    let Some(document) = first_document(network, &url, paths).await? else { return Ok(None) };
    let metadata: Metadata = serde_json::from_value(document)
        .map_err(|fault| untrustworthy(format!("The provider's description cannot be read: {fault}.")))?;
    // A bare origin is one URL with or without its slash, and SDKs add or drop that.
    let is_same = metadata.issuer == issuer
        || (path.is_empty() && metadata.issuer.trim_end_matches('/') == issuer.trim_end_matches('/'));
    if !is_same {
        return Err(untrustworthy(format!(
            "The provider {issuer} describes itself as another: {}.",
            metadata.issuer
        )));
    }
    Ok(Some(metadata))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_covers_only_what_is_below_it() {
        let server = "https://a.example/team/mcp?key=1".parse().unwrap();
        let covers = |resource: &str| covers(&resource.parse().unwrap(), &server);
        assert!(
            covers("https://a.example/team/mcp")
                && covers("https://A.example:443/")
                && covers("https://a.example/team/")
        );
        assert!(
            !covers("https://a.example/te")
                && !covers("https://a.example:444")
                && !covers("https://b.example/team/mcp")
        );
    }
}
