//! Dials an allowed destination, directly or through the user's own proxy.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use plugyard_api::message;
use plugyard_manifest::Reach;
use plugyard_sandbox::Destination;
use plugyard_state::environment::proxy_setting;
use plugyard_state::{Environment, Variables};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

const DIAL_LIMIT: Duration = Duration::from_secs(30);
/// When an address stays silent this long, the next one is tried beside it.
const NEXT_ADDRESS_DELAY: Duration = Duration::from_millis(250);
const MAX_PROXY_REPLY_BYTES: usize = 16 * 1024;

/// A private destination is always dialled directly: a proxy's `localhost` is not the user's.
pub async fn dial(
    environment: &Environment,
    destination: &Destination,
    needed: Reach,
    addresses: &[IpAddr],
) -> io::Result<TcpStream> {
    let proxy = match needed {
        Reach::Private => None,
        Reach::Public | Reach::Nowhere => proxy_for(&environment.proxy_settings().await, destination),
    };
    let dialled = async {
        match proxy {
            Some(proxy) => tunnel(&proxy, destination).await,
            None => connect(addresses, destination.port).await,
        }
    };
    timeout(DIAL_LIMIT, dialled).await?
}

fn proxy_for(variables: &Variables, destination: &Destination) -> Option<Intercept> {
    let setting = |name: &str| proxy_setting(variables, name).cloned().unwrap_or_default();
    let matcher = Matcher::builder().all(setting("all_proxy")).no(setting("no_proxy"));
    let matcher = matcher.http(setting("http_proxy")).https(setting("https_proxy"));
    let scheme = if destination.port == 80 { "http" } else { "https" };
    matcher.build().intercept(&format!("{scheme}://{destination}").parse().ok()?)
}

async fn connect(addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
    let mut untried = addresses.iter();
    let mut racing = FuturesUnordered::new();
    let mut failure = io::Error::other(message!(egress_name_not_found));
    loop {
        racing.extend(untried.next().map(|address| TcpStream::connect(SocketAddr::new(*address, port))));
        tokio::select! {
            finished = racing.next() => match finished {
                Some(Ok(stream)) => return Ok(stream),
                Some(Err(error)) => failure = error,
                None => return Err(failure),
            },
            () = sleep(NEXT_ADDRESS_DELAY) => {}
        }
    }
}

/// Asks for the name, not the address: proxies filter by name, and behind one names often do not resolve.
async fn tunnel(proxy: &Intercept, destination: &Destination) -> io::Result<TcpStream> {
    let address = proxy.uri();
    if address.scheme_str() != Some("http") {
        return Err(io::Error::other(message!(egress_proxy_kind)));
    }
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    let mut stream = TcpStream::connect((host, address.port_u16().unwrap_or(80))).await?;
    let credentials = proxy.basic_auth().and_then(|header| header.to_str().ok());
    let authorization =
        credentials.map(|value| format!("Proxy-Authorization: {value}\r\n")).unwrap_or_default();
    let request = format!("CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n{authorization}\r\n");
    stream.write_all(request.as_bytes()).await?;

    // Byte by byte, since what follows the reply belongs to the plugin.
    let mut reply = Vec::new();
    while !reply.ends_with(b"\r\n\r\n") && reply.len() < MAX_PROXY_REPLY_BYTES {
        reply.push(stream.read_u8().await?);
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut response = httparse::Response::new(&mut headers);
    match response.parse(&reply).ok().and(response.code) {
        Some(200..300) => Ok(stream),
        Some(status) => Err(io::Error::other(message!(egress_proxy_status(status)))),
        None => Err(io::Error::other(message!(egress_proxy_not_http))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proxy_follows_the_usual_variables() {
        let variables =
            [("HTTPS_PROXY", "http://secure:1"), ("http_proxy", "plain:2"), ("NO_PROXY", ".direct.example")];
        let variables = variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let proxy = |host, port| {
            proxy_for(&variables, &Destination::new(host, port).unwrap()).map(|proxy| proxy.uri().to_string())
        };
        assert_eq!(proxy("a.example", 5432).as_deref(), Some("http://secure:1/"));
        assert_eq!(proxy("a.example", 80).as_deref(), Some("http://plain:2/"));
        assert_eq!(proxy("a.direct.example", 443), None);
    }
}
