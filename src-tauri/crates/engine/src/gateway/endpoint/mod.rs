//! Streamable HTTP on the loopback address, for clients that cannot launch a program. Off until asked for.

mod guard;
mod replies;
mod requests;
mod sessions;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use plugyard_api::{
    ActivityKind, Endpoint, EndpointClient, Error, ErrorCode, Event, IssuedToken, Result, Scope,
    SwitchEndpoint,
};
use plugyard_manifest::{check_name, sha256};
use plugyard_state::random;
use plugyard_state::store::EndpointPreference;
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use self::sessions::Holders;
use crate::gateway::Gateway;

const PATH: &str = "/mcp";
/// Anyone on this computer can connect, so a connection gets little until it has shown a token.
const MAX_CONNECTIONS: usize = 1024;
const HEADER_LIMIT: Duration = Duration::from_secs(30);

pub struct HttpEndpoint {
    gateway: Arc<Gateway>,
    holders: Arc<Holders>,
    /// An `Err` while it is switched on and cannot listen.
    listening: Mutex<Option<Result<Listening>>>,
}

struct Listening {
    port: u16,
    task: AbortOnDropHandle<()>,
}

impl Listening {
    /// Returns once the port is free.
    async fn close(self) {
        self.task.abort();
        let _ = self.task.await;
    }
}

impl HttpEndpoint {
    pub fn new(gateway: Arc<Gateway>) -> Self {
        Self { gateway, holders: Arc::default(), listening: Mutex::default() }
    }

    /// At the service's start. A failure shows in the status.
    pub async fn resume(&self) -> Result<()> {
        self.holders.load(&self.gateway.store)?;
        if let EndpointPreference { enabled: true, port } = self.gateway.store.preference()? {
            *self.listening.lock().await = Some(self.listen(port).await);
        }
        Ok(())
    }

    /// Before the service gives up its lock, since the next one needs the port.
    pub async fn close(&self) {
        if let Some(Ok(last)) = self.listening.lock().await.take() {
            last.close().await;
        }
    }

    pub async fn is_listening(&self) -> bool {
        matches!(*self.listening.lock().await, Some(Ok(_)))
    }

    pub async fn switch(&self, SwitchEndpoint { on, port }: SwitchEndpoint) -> Result<()> {
        let mut listening = self.listening.lock().await;
        let port = port.or(self.gateway.store.preference::<EndpointPreference>()?.port);
        if on && matches!(&*listening, Some(Ok(current)) if Some(current.port) == port) {
            return Ok(());
        }
        let next = if on { Some(self.listen(port).await?) } else { None };
        let port = next.as_ref().map(|next| next.port).or(port);
        self.gateway.store.save_preference(&EndpointPreference { enabled: on, port })?;
        if let Some(Ok(last)) = std::mem::replace(&mut *listening, next.map(Ok)) {
            last.close().await;
        }
        self.holders.end_sessions();
        let (kind, verb) = if on { (ActivityKind::Approval, "on") } else { (ActivityKind::Change, "off") };
        self.gateway.activity.note(kind, None, &format!("Switched the HTTP endpoint {verb}."));
        self.gateway.events.announce(Event::EndpointChanged);
        Ok(())
    }

    pub async fn status(&self) -> Result<Endpoint> {
        let EndpointPreference { enabled, port } = self.gateway.store.preference()?;
        let (url, problem) = match &*self.listening.lock().await {
            Some(Ok(listening)) => (Some(format!("http://127.0.0.1:{}{PATH}", listening.port)), None),
            Some(Err(error)) => (None, Some(error.message.clone())),
            None => (None, None),
        };
        let clients = self.gateway.store.endpoint_clients()?.into_iter().map(|(client, _)| client).collect();
        Ok(Endpoint { enabled, port, url, problem, clients })
    }

    pub async fn add_client(&self, client: EndpointClient) -> Result<IssuedToken> {
        check_name(&client.name).map_err(Error::invalid_name)?;
        match &client.scope {
            Scope::All => {}
            Scope::Plugin(name) | Scope::PluginInProfile { plugin: name, .. } => {
                drop(self.gateway.store.plugin(name)?)
            }
            Scope::Profile(name) => drop(self.gateway.store.profile(name)?),
        }
        let (name, token) = (client.name.clone(), format!("pyt_{}", random::token()));
        if !self.gateway.store.add_endpoint_client(&client, &sha256(&token))? {
            let message = format!("`{name}` already has a token.");
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Choose another name, or remove that token first.",
            ));
        }
        self.changed(ActivityKind::Approval, &format!("Made an HTTP token for `{name}`."))?;
        Ok(IssuedToken { name, token, url: self.status().await?.url })
    }

    pub fn remove_client(&self, name: &str) -> Result<()> {
        if !self.gateway.store.remove_endpoint_client(name)? {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("`{name}` has no token."),
                "See the tokens with `plugyard http status`.",
            ));
        }
        self.changed(ActivityKind::Change, &format!("Revoked the HTTP token of `{name}`."))
    }

    async fn listen(&self, port: Option<u16>) -> Result<Listening> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(|error| {
                let message = format!("Port {} cannot be used: {error}.", port.unwrap_or(0));
                Error::new(
                    ErrorCode::PortUnavailable,
                    message,
                    "Choose another port, or end the program that has this one.",
                )
            })?;
        let port = listener.local_addr()?.port();
        Ok(Listening {
            port,
            task: AbortOnDropHandle::new(tokio::spawn(accept(
                self.gateway.clone(),
                self.holders.clone(),
                listener,
            ))),
        })
    }

    fn changed(&self, kind: ActivityKind, sentence: &str) -> Result<()> {
        self.gateway.activity.note(kind, None, sentence);
        self.gateway.events.announce(Event::EndpointChanged);
        self.holders.load(&self.gateway.store)
    }
}

async fn accept(gateway: Arc<Gateway>, holders: Arc<Holders>, listener: TcpListener) {
    let mut connections = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => accepted,
            Some(_) = connections.join_next() => continue,
        };
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(Duration::from_millis(200)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let (gateway, holders) = (gateway.clone(), holders.clone());
        let service = service_fn(move |request| {
            let (gateway, holders) = (gateway.clone(), holders.clone());
            async move { Ok::<_, std::convert::Infallible>(requests::handle(&gateway, &holders, request).await) }
        });
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new()).header_read_timeout(HEADER_LIMIT);
        connections.spawn(server.serve_connection(TokioIo::new(stream), service));
    }
}
