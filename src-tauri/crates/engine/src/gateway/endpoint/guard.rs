//! Who may use the endpoint: a program on this computer that has a token, and no web page from elsewhere.

use std::sync::Arc;

use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use hyper::http::request::Parts;
use plugyard_api::ActivityKind;
use plugyard_manifest::is_loopback;
use plugyard_state::activity::ActivityLog;
use plugyard_state::mcp::{Kind, RpcCode, RpcError, headers, meta, method};
use serde_json::Value;
use url::Url;

use super::PATH;
use super::sessions::Holder;
use crate::gateway::client::Client;

pub fn header<'a>(request: &'a Parts, name: &str) -> Option<&'a str> {
    request.headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn admit(
    activity: &ActivityLog,
    holders: &super::sessions::Holders,
    request: &Parts,
) -> Result<Arc<Holder>, (StatusCode, &'static str)> {
    let is_local =
        |url: &str| Url::parse(url).is_ok_and(|url| is_loopback(&url) && url.username().is_empty());
    // A page whose name was pointed at this computer gives itself away by these two.
    let host = header(request, HOST.as_str()).unwrap_or_default();
    let is_foreign = !is_local(&format!("http://{host}"))
        || header(request, ORIGIN.as_str()).is_some_and(|origin| !is_local(origin));
    // In the path, for clients that take nothing but a URL.
    let in_path = request
        .uri
        .path()
        .strip_prefix(PATH)
        .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') });
    let bearer = header(request, AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    let (status, reason) = match in_path.map(|in_path| holders.find(bearer.unwrap_or(in_path))) {
        _ if is_foreign => (StatusCode::FORBIDDEN, "The request names another site as its host or origin."),
        None => return Err((StatusCode::NOT_FOUND, "The endpoint's path is /mcp.")),
        Some(None) => {
            (StatusCode::UNAUTHORIZED, "The request has no valid token. The user can make one in Plugyard.")
        }
        Some(Some(holder)) => return Ok(holder),
    };
    activity.note(ActivityKind::Refusal, None, &format!("Refused a request over HTTP. {reason}"));
    Err((status, reason))
}

/// A modern request's headers must say what its body says, since something on the way may have acted on them.
pub fn check_headers(client: &Client, request: &Parts, method: &str, params: &Value) -> Result<(), RpcError> {
    let Some(revision) = params["_meta"][meta::REVISION].as_str() else {
        return Err(crate::gateway::dispatch::missing_meta());
    };
    let name = headers::name_of(method, params);
    let mut expected = vec![
        (headers::REVISION.to_owned(), revision.to_owned()),
        (headers::METHOD.to_owned(), method.to_owned()),
    ];
    expected.extend(name.map(|name| (headers::NAME.to_owned(), name.to_owned())));
    if let (method::CALL_TOOL, Some(name), Ok(context)) = (method, name, client.context())
        && let Some(tool) =
            context.offer.tool(name).and_then(|(tool, _)| tool.provider.listing().find(Kind::Tool, &tool.own))
    {
        expected.extend(tool.headers(&params["arguments"]));
    }
    match expected
        .into_iter()
        .find(|(name, value)| header(request, name).and_then(headers::decode).as_ref() != Some(value))
    {
        Some((name, _)) => Err(RpcError::new(
            RpcCode::HEADER_MISMATCH,
            format!("The header {name} does not match the body."),
            None,
        )),
        None => Ok(()),
    }
}
