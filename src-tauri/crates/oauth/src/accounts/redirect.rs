//! The loopback address at which a browser comes back, and the last page that it shows.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue, REFERRER_POLICY};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::is_loopback;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use url::{Host, Url};

const MAX_CONNECTIONS: usize = 32;
const HEADER_LIMIT: Duration = Duration::from_secs(10);

pub struct Redirect {
    pub url: Url,
    listener: TcpListener,
}

impl Redirect {
    /// `wanted` is a port or a loopback URL. Without it, any free port does.
    pub async fn bind(wanted: Option<&str>) -> Result<Self> {
        let wanted = wanted.unwrap_or("0").trim();
        let text = wanted
            .parse::<u16>()
            .map_or(wanted.to_owned(), |port| format!("http://127.0.0.1:{port}/callback"));
        let Some(mut url) = Url::parse(&text).ok().filter(|url| url.scheme() == "http" && is_loopback(url))
        else {
            let message = format!("`{wanted}` is not a redirect on this computer.");
            return Err(Error::new(
                ErrorCode::Usage,
                message,
                "Give a port, or a URL such as http://localhost:8976/callback.",
            ));
        };
        let address: IpAddr = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(_)) => Ipv6Addr::LOCALHOST.into(),
            _ => Ipv4Addr::LOCALHOST.into(),
        };
        let port = url.port().unwrap_or(0);
        let listener = TcpListener::bind((address, port)).await.map_err(|error| {
            let message = format!("Port {port}, which the browser comes back to, cannot be used: {error}.");
            Error::new(ErrorCode::PortUnavailable, message, "End the program that has it, and try again.")
        })?;
        let _ = url.set_port(Some(listener.local_addr()?.port()));
        Ok(Self { url, listener })
    }

    /// Shows each browser that arrives how `arrive` says that the sign-in ended.
    pub async fn serve<F: Future<Output = Result<()>> + Send + 'static>(
        self,
        arrive: impl Fn(Url) -> F + Clone + Send + 'static,
    ) {
        let mut connections = JoinSet::new();
        loop {
            let stream = tokio::select! {
                Ok((stream, _)) = self.listener.accept(), if connections.len() < MAX_CONNECTIONS => stream,
                Some(_) = connections.join_next() => continue,
                else => return,
            };
            let (own, arrive) = (self.url.clone(), arrive.clone());
            let service = service_fn(move |request| {
                let url = own.join(&request.uri().to_string()).ok().filter(|url| url.path() == own.path());
                let outcome = url.map(&arrive);
                async move {
                    Ok::<_, Infallible>(match outcome {
                        Some(outcome) => page(&outcome.await),
                        None => Response::builder()
                            .status(StatusCode::NOT_FOUND)
                            .body(Full::default())
                            .unwrap_or_default(),
                    })
                }
            });
            let mut server = http1::Builder::new();
            server.timer(TokioTimer::new()).header_read_timeout(HEADER_LIMIT).keep_alive(false);
            connections.spawn(server.serve_connection(TokioIo::new(stream), service));
        }
    }
}

fn page(outcome: &Result<()>) -> Response<Full<Bytes>> {
    let (status, title, detail) = match outcome {
        Ok(()) => (StatusCode::OK, "You are signed in", "You can close this tab.".to_owned()),
        Err(error) => {
            let cause = error.headline();
            (
                StatusCode::BAD_REQUEST,
                "You are not signed in",
                format!("{cause} Nothing was changed. You can close this tab."),
            )
        }
    };
    let detail = plugyard_state::desktop::escape_markup(&plugyard_manifest::visible(&detail));
    let mut response =
        Response::new(format!(include_str!("last_page.html"), title = title, detail = detail).into());
    *response.status_mut() = status;
    let headers = [
        (CONTENT_TYPE, "text/html; charset=utf-8"),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "no-referrer"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
