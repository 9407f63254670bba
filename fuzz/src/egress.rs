//! What a confined program sends to the sandbox: a proxy request, or a name lookup.

use httparse::{EMPTY_HEADER, Request, Status};
use plugyard_sandbox::parsers::interpret_proxy_request;
use url::Host;

const MAX_HEADERS: usize = 32;

pub fn check(data: &[u8]) -> bool {
    [proxy_request(data), lookup(data)].contains(&true)
}

fn proxy_request(data: &[u8]) -> bool {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS];
    let mut request = Request::new(&mut headers);
    let Ok(Status::Complete(length)) = request.parse(data) else { return false };
    let body = &data[length..];
    let Some((destination, handshake)) = interpret_proxy_request(&request, body) else { return false };
    assert_ne!(destination.port, 0);
    if let Host::Domain(name) = &destination.host {
        assert_plain(name);
    }
    if request.method == Some("CONNECT") {
        assert_eq!(handshake.to_upstream, body);
    } else {
        check_forwarded(&handshake.to_upstream, body);
    }
    true
}

/// It is still one request, the last of its connection, with nothing that was meant for the proxy.
fn check_forwarded(forwarded: &[u8], body: &[u8]) {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS + 1];
    let mut request = Request::new(&mut headers);
    let Ok(Status::Complete(length)) = request.parse(forwarded) else {
        panic!("not a request: {}", forwarded.escape_ascii());
    };
    assert_eq!(&forwarded[length..], body);
    assert!(request.path.is_some_and(|path| path.starts_with('/')));
    assert!(!request.headers.iter().any(|header| header.name.to_lowercase().starts_with("proxy-")));
    let connection = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case("connection"));
    assert_eq!(connection.map(|header| header.value).collect::<Vec<_>>(), [b"close".as_slice()]);
}

fn assert_plain(name: &str) {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-._".contains(c);
    assert!(!name.is_empty() && name.chars().all(is_plain), "{name:?} is not a plain name");
}

#[cfg(target_os = "linux")]
fn lookup(query: &[u8]) -> bool {
    const ID: std::ops::Range<usize> = 0..2;
    const ANSWER_COUNT: std::ops::Range<usize> = 6..8;
    let names = plugyard_sandbox::parsers::Names::default();
    let Some(reply) = names.reply_to(query) else { return false };
    assert_eq!(reply[ID], query[ID]);
    assert_eq!(names.reply_to(query).as_ref(), Some(&reply), "a name's address changed");
    if reply[ANSWER_COUNT].iter().any(|byte| *byte != 0) {
        let address = *reply.last_chunk::<4>().expect("an answer ends with its address");
        assert!(names.name_at(address.into()).is_some(), "{address:?} leads to no name");
    }
    true
}

/// Only the Linux sandbox has a resolver.
#[cfg(not(target_os = "linux"))]
fn lookup(_: &[u8]) -> bool {
    false
}
