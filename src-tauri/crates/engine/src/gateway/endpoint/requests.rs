//! One HTTP request. `initialize` opens a legacy session; a modern request needs none.

use std::sync::Arc;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::{ALLOW, HeaderValue, WWW_AUTHENTICATE};
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use plugyard_state::mcp::message::{self, Message};
use plugyard_state::mcp::{self, Era, MAX_MESSAGE_BYTES, RpcError, headers, meta, method};
use plugyard_state::sync::lock;
use serde_json::Value;

use super::guard::{self, header};
use super::replies::{self, Reply};
use super::sessions::Holder;
use crate::gateway::Gateway;
use crate::gateway::client::Client;
use crate::gateway::dispatch::{is_modern, missing_meta};
use crate::gateway::outbox::Outbox;

fn refuse(status: StatusCode, reason: &'static str) -> Reply {
    let mut reply = replies::refusal(status, Value::Null, RpcError::invalid_request(reason, None));
    match status {
        StatusCode::UNAUTHORIZED => {
            reply.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
        }
        StatusCode::METHOD_NOT_ALLOWED => reply.headers_mut().insert(ALLOW, HeaderValue::from_static("POST")),
        _ => None,
    };
    reply
}

pub async fn handle(
    gateway: &Arc<Gateway>,
    holders: &super::sessions::Holders,
    request: Request<Incoming>,
) -> Reply {
    let (request, body) = request.into_parts();
    let holder = match guard::admit(&gateway.activity, holders, &request) {
        Ok(holder) => holder,
        Err((status, reason)) => return refuse(status, reason),
    };
    let session = header(&request, headers::SESSION).map(|id| holder.session(id));
    match (&request.method, session) {
        (&Method::POST, session) => post(gateway, &holder, session, &request, body).await,
        (_, Some(None)) => unknown_session(),
        (&Method::GET, Some(Some(client))) => {
            let (outbox, letters) = Outbox::new(client.backlog.clone());
            lock(&client.state).outbox = Some(outbox);
            replies::events(None, letters, client.user.gone.clone())
        }
        (&Method::DELETE, Some(Some(client))) => {
            client.user.gone.cancel();
            replies::empty(StatusCode::OK)
        }
        _ => refuse(StatusCode::METHOD_NOT_ALLOWED, "Send MCP messages with POST."),
    }
}

fn unknown_session() -> Reply {
    refuse(StatusCode::NOT_FOUND, "The session has ended. Initialize again.")
}

/// `session` is `Some(None)` if the request names one that is not known.
async fn post(
    gateway: &Arc<Gateway>,
    holder: &Arc<Holder>,
    session: Option<Option<Arc<Client>>>,
    request: &Parts,
    body: Incoming,
) -> Reply {
    let Ok(body) = Limited::new(body, MAX_MESSAGE_BYTES).collect().await else {
        return refuse(StatusCode::PAYLOAD_TOO_LARGE, "The message is too large.");
    };
    let Some(received) = message::parse(&body.to_bytes()) else {
        return replies::refusal(
            StatusCode::BAD_REQUEST,
            Value::Null,
            RpcError::parse_error("The message is not JSON.", None),
        );
    };
    let method = received["method"].as_str().unwrap_or_default();
    let revision = header(request, headers::REVISION).map(mcp::known_revision);
    let has_modern_header = matches!(&revision, Some(Some(revision)) if Era::of(revision) == Era::Modern);
    if has_modern_header || is_modern(method, &received["params"]) {
        return post_modern(holder.stateless(gateway), request, received).await;
    }
    let (opened, client) = match session {
        _ if revision == Some(None) => {
            return refuse(StatusCode::BAD_REQUEST, "Unsupported protocol version.");
        }
        _ if method == method::INITIALIZE => {
            let (id, client) = holder.open(gateway);
            (HeaderValue::try_from(id).ok(), client)
        }
        Some(Some(client)) => (None, client),
        Some(None) => return unknown_session(),
        None => return refuse(StatusCode::BAD_REQUEST, "The request names no session. Initialize first."),
    };
    // An answer to a question must get through, however much the client has left unread.
    if !method.is_empty() {
        client.backlog.caught_up().await;
    }
    let (outbox, letters) = Outbox::new(client.backlog.clone());
    client.receive(received, &outbox);
    drop(outbox);
    let mut reply = replies::answer(letters, Era::Legacy, client.user.gone.clone()).await;
    reply
        .headers_mut()
        .extend(opened.map(|id| (hyper::header::HeaderName::from_static(headers::SESSION), id)));
    reply
}

/// Requests without a session may share ids, so each is cancelled by closing its own stream.
async fn post_modern(client: Arc<Client>, request: &Parts, received: Value) -> Reply {
    let (id, method, params) = match Message::of(received) {
        Ok(Message::Request { id, method, params }) => (id, method, params),
        Ok(_) => return replies::empty(StatusCode::ACCEPTED),
        Err(id) => {
            return replies::refusal(
                StatusCode::BAD_REQUEST,
                id,
                RpcError::invalid_request("Invalid request.", None),
            );
        }
    };
    let has_capabilities = params["_meta"][meta::CAPABILITIES].is_object();
    let checked = if has_capabilities {
        guard::check_headers(&client, request, &method, &params)
    } else {
        Err(missing_meta())
    };
    if let Err(error) = checked {
        return replies::refusal(StatusCode::BAD_REQUEST, id, error);
    }
    client.backlog.caught_up().await;
    let ((outbox, letters), gone) = (Outbox::new(client.backlog.clone()), client.user.gone.clone());
    tokio::spawn(gone.clone().run_until_cancelled_owned(async move {
        tokio::select! {
            outcome = client.answer(&id, &method, params, &outbox) => outbox.answer(id.clone(), outcome),
            () = outbox.closed() => {}
        }
    }));
    replies::answer(letters, Era::Modern, gone).await
}
