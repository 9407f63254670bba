//! What every request to a remote plugin has in common.

use std::collections::BTreeMap;
use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Result};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use url::Url;

use super::Fault;
use crate::engine::Engine;
use crate::http;

/// For a message that needs no answer but an acknowledgement.
pub(super) const ACKNOWLEDGEMENT_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Remote {
    client: Client,
    pub(super) url: Url,
    headers: HeaderMap,
}

impl Remote {
    /// The errors quote no value, since any may hold a secret.
    pub async fn new(engine: &Engine, url: &str, headers: &BTreeMap<String, String>) -> Result<Self> {
        let invalid =
            |message: String| Error::new(ErrorCode::InvalidSetting, message, "Correct its settings.");
        let url = http::endpoint_url(url)
            .ok_or_else(|| invalid("Its address is not an HTTP or WebSocket URL.".to_owned()))?;
        let mut parsed = HeaderMap::new();
        for (name, value) in headers {
            let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value.trim()))
            else {
                return Err(invalid(format!("Its header `{name}` holds a character that a header cannot.")));
            };
            value.set_sensitive(true);
            parsed.insert(name, value);
        }
        Ok(Self { client: http::client_for(engine, &url).await?, url, headers: parsed })
    }

    pub(super) fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        self.client.request(method, url.clone()).headers(self.headers.clone())
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let response = request.send().await.map_err(|error| {
            if error.is_connect() || error.is_redirect() || error.is_builder() {
                Fault::Unreachable(http::cause(error))
            } else {
                Fault::Interrupted
            }
        })?;
        match response.status() {
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                Err(Fault::Unauthorized(status.as_u16()))
            }
            _ => Ok(response),
        }
    }
}

pub(super) fn has_type(response: &Response, media_type: &str) -> bool {
    let given = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    given.is_some_and(|given| given.to_lowercase().starts_with(media_type))
}

pub(super) fn succeeded(response: Response) -> Result<Response, Fault> {
    let status = response.status();
    if status.is_success() { Ok(response) } else { Err(Fault::Status(status.as_u16())) }
}
