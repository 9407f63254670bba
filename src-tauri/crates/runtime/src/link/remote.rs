//! What every request to a remote plugin has in common.

use std::collections::BTreeMap;
use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_oauth::accounts::Bearer;
use plugyard_oauth::http::{self, Http};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use url::Url;

use super::Fault;

/// For a message that needs no answer but an acknowledgement.
pub(super) const ACKNOWLEDGEMENT_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Remote {
    client: Client,
    pub url: Url,
    headers: HeaderMap,
    pub bearer: Option<Bearer>,
}

impl Remote {
    /// The errors quote no value, since any may hold a secret.
    pub async fn new(http: &Http, url: &str, headers: &BTreeMap<String, String>) -> Result<Self> {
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
        Ok(Self { client: http.client_for(&url).await?, url, headers: parsed, bearer: None })
    }

    pub(super) fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        self.client.request(method, url.clone()).headers(self.headers.clone())
    }

    /// A 401 means that the request was not acted on, so it is sent once more with a new token.
    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let mut request = request.build().map_err(fault_of)?;
        let Some(bearer) = &self.bearer else {
            return authorized(self.client.execute(request).await.map_err(fault_of)?);
        };
        let (spare, token) = (request.try_clone(), bearer.token(None).await.map_err(Fault::Account)?);
        Bearer::authorize(&mut request, token.as_ref());
        let mut response = self.client.execute(request).await.map_err(fault_of)?;
        if let (StatusCode::UNAUTHORIZED, Some(mut request), Some(_)) = (response.status(), spare, &token)
            && let Some(renewed) = bearer.token(token.clone()).await.map_err(Fault::Account)?
        {
            Bearer::authorize(&mut request, Some(&renewed));
            response = self.client.execute(request).await.map_err(fault_of)?;
        }
        let refusal = match response.status() {
            StatusCode::UNAUTHORIZED => Some(bearer.unauthorized(&response, token.is_some())),
            StatusCode::FORBIDDEN => bearer.forbidden(&response),
            status => {
                token.filter(|_| status.is_success()).inspect(|_| bearer.accepted());
                None
            }
        };
        refusal.map_or_else(|| authorized(response), |error| Err(Fault::Account(error)))
    }

    /// For a request that the plugin works without. Its refusal says nothing about the account.
    pub(super) async fn send_optional(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let mut request = request.build().map_err(fault_of)?;
        if let Some(bearer) = &self.bearer {
            Bearer::authorize(&mut request, bearer.token(None).await.map_err(Fault::Account)?.as_ref());
        }
        authorized(self.client.execute(request).await.map_err(fault_of)?)
    }
}

fn fault_of(error: reqwest::Error) -> Fault {
    if error.is_connect() || error.is_redirect() || error.is_builder() {
        Fault::Unreachable(http::cause(error))
    } else {
        Fault::Interrupted
    }
}

fn authorized(response: Response) -> Result<Response, Fault> {
    match response.status() {
        status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
            Err(Fault::Unauthorized(status.as_u16()))
        }
        _ => Ok(response),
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
