//! Finds the plugin behind a resource's URI.
//!
//! URIs pass unchanged, so that links in results keep working. One that two plugins claim is offered as
//! `plugyard://PLUGIN/URI`, a form that is understood for any resource.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use plugyard_state::lock;
use plugyard_state::mcp::{Kind, RpcError};
use serde_json::{Value, json};

use super::provider::{Item, Provider};

const QUALIFIER: &str = "plugyard://";
const LINKS_KEPT: usize = 1000;

pub fn tell_apart(items: &mut [Item]) {
    let mut claims = HashMap::<String, usize>::new();
    items.iter().for_each(|item| *claims.entry(item.own.clone()).or_default() += 1);
    for item in items.iter_mut().filter(|item| claims[&item.own] > 1 || item.own.starts_with(QUALIFIER)) {
        item.offered = format!("{QUALIFIER}{}/{}", item.provider.name(), item.own);
    }
}

/// The resources that results have pointed one client to, which need not be listed, as (URI, plugin).
#[derive(Default)]
pub struct Links(Mutex<VecDeque<(String, String)>>);

impl Links {
    pub fn note(&self, plugin: &str, result: &Value) {
        for part in result["content"].as_array().into_iter().flatten() {
            if let Some(uri) =
                part["uri"].as_str().or(part["resource"]["uri"].as_str()).filter(|uri| uri.len() <= 4096)
            {
                let mut links = lock(&self.0);
                links.push_front((uri.to_owned(), plugin.to_owned()));
                links.truncate(LINKS_KEPT);
            }
        }
    }

    fn plugin_of(&self, uri: &str) -> Option<String> {
        lock(&self.0).iter().find(|(linked, _)| linked == uri).map(|(_, plugin)| plugin.clone())
    }
}

/// A URI is never tried on a plugin that only might have it, since it may say something private.
pub fn find(providers: &[Provider], links: &Links, uri: &str) -> Result<Item, RpcError> {
    let providers = || providers.iter().filter(|provider| provider.listing().has_resources);
    let named = |name: &str| providers().find(|provider| provider.name() == name);
    let (provider, own) = match uri.strip_prefix(QUALIFIER).and_then(|rest| rest.split_once('/')) {
        Some((name, own)) => (named(name), own),
        None => {
            let claims = |kind: Kind, fits: &dyn Fn(&str) -> bool| {
                only(providers().filter(|provider| provider.listing().names(kind).any(fits)))
            };
            let starts_like = |template: &str| {
                template.split('{').next().is_some_and(|start| !start.is_empty() && uri.starts_with(start))
            };
            let shares_scheme = |other: &str| other.split(':').next() == uri.split(':').next();
            let provider = claims(Kind::Resource, &|listed| listed == uri)
                .or_else(|| named(&links.plugin_of(uri)?))
                .or_else(|| claims(Kind::Template, &starts_like))
                .or_else(|| claims(Kind::Resource, &shares_scheme))
                .or_else(|| only(providers()));
            (provider, uri)
        }
    };
    let not_found =
        || RpcError::resource_not_found(format!("Resource not found: {uri}"), Some(json!({"uri": uri})));
    let provider = provider.ok_or_else(not_found)?.clone();
    Ok(Item { provider, own: own.to_owned(), offered: uri.to_owned() })
}

fn only<'a>(mut providers: impl Iterator<Item = &'a Provider>) -> Option<&'a Provider> {
    providers.next().filter(|_| providers.next().is_none())
}

/// Gives the `uri` of `content` the form in which the client named `resource`.
pub fn restore_uri(resource: &Item, content: &mut Value) {
    let qualifier = resource.offered.strip_suffix(&resource.own).unwrap_or_default();
    if let Some(Value::String(uri)) = content.get_mut("uri") {
        uri.insert_str(0, qualifier);
    }
}
