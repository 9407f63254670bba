//! HTTP clients that follow the user's proxy, and never carry a request to another origin.

use std::sync::Arc;
use std::time::Duration;

use plugyard_api::{Error, Message, Result, VERSION, message};
use plugyard_manifest::is_loopback;
use plugyard_state::Environment;
use plugyard_state::environment::proxy_setting;
use reqwest::redirect::Policy;
use reqwest::{Client, NoProxy, Proxy, Response};
use url::Url;

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const MAX_REDIRECTS: usize = 5;

#[derive(Clone)]
pub struct Http {
    environment: Arc<Environment>,
}

/// A WebSocket's URL becomes that of the HTTP request which opens it.
pub fn endpoint_url(text: &str) -> Option<Url> {
    let mut url = Url::parse(text).ok()?;
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return None,
    };
    url.set_scheme(scheme).ok().map(|()| url)
}

impl Http {
    pub fn new(environment: Arc<Environment>) -> Self {
        Self { environment }
    }

    pub async fn client_for(&self, url: &Url) -> Result<Client> {
        let origin = url.origin();
        let within_origin = Policy::custom(move |attempt| match attempt.previous().len() {
            _ if attempt.url().origin() != origin => attempt.error(message!(http_redirect_elsewhere)),
            ..=MAX_REDIRECTS => attempt.follow(),
            _ => attempt.error(message!(http_redirect_circle)),
        });
        self.builder_for(url).await.redirect(within_origin).build().map_err(Error::internal)
    }

    pub async fn builder_for(&self, url: &Url) -> reqwest::ClientBuilder {
        let client =
            Client::builder().user_agent(format!("plugyard/{VERSION}")).connect_timeout(CONNECT_LIMIT);
        if is_loopback(url) {
            return client.no_proxy();
        }
        self.proxy_for(url).await.into_iter().fold(client, reqwest::ClientBuilder::proxy)
    }

    /// The proxy that the user's variables name, which the service may have been started without.
    async fn proxy_for(&self, url: &Url) -> Option<Proxy> {
        let variables = self.environment.proxy_settings().await;
        let setting = |name: &str| proxy_setting(&variables, name).filter(|value| !value.is_empty());
        let proxy = Proxy::all(setting(&format!("{}_proxy", url.scheme())).or(setting("all_proxy"))?).ok()?;
        Some(proxy.no_proxy(setting("no_proxy").and_then(|hosts| NoProxy::from_string(hosts))))
    }
}

/// The innermost cause, without the URL, which may hold a secret.
pub fn cause(error: reqwest::Error) -> Message {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    let innermost = causes.last().unwrap_or(&error);
    innermost.downcast_ref::<Message>().cloned().unwrap_or_else(|| Message::verbatim(innermost))
}

/// `None` if the body is longer than `limit`.
pub async fn read_body(mut response: Response, limit: usize) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}
