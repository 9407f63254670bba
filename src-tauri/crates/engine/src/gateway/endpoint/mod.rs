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
    ActivityKind, Endpoint, EndpointClient, Error, Event, IssuedToken, Message, Result, Scope,
    SwitchEndpoint, failure, message,
};
use plugyard_manifest::{check_name, sha256};
use plugyard_state::store::EndpointPreference;
use plugyard_state::{random, spawn_beside_calls};
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use self::sessions::AccessTokens;
use crate::gateway::Gateway;

const PATH: &str = "/mcp";
/// Anyone on this computer can connect, so a connection gets little until it has shown a token.
const MAX_CONNECTIONS: usize = 1024;
const HEADER_LIMIT: Duration = Duration::from_secs(30);

pub struct HttpEndpoint {
    gateway: Arc<Gateway>,
    tokens: Arc<AccessTokens>,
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
        Self { gateway, tokens: Arc::default(), listening: Mutex::default() }
    }

    /// Listens again at the service's start, if the endpoint is on. A failure shows in the status.
    pub async fn resume(&self) -> Result<()> {
        self.tokens.load(&self.gateway.store)?;
        if let EndpointPreference { enabled: true, port } = self.gateway.store.preference()? {
            *self.listening.lock().await = Some(self.listen(port).await);
        }
        Ok(())
    }

    /// Call this before the service gives up its lock, since the next service needs the port.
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
        self.tokens.end_sessions();
        if on {
            self.changed(ActivityKind::Approval, message!(endpoint_switched_on))
        } else {
            self.changed(ActivityKind::Change, message!(endpoint_switched_off))
        }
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
        if let Some(name) = client.scope.plugin() {
            self.gateway.store.plugin(name)?;
        } else if let Scope::Profile(name) = &client.scope {
            self.gateway.store.profile(name)?;
        }
        let (name, token) = (client.name.clone(), format!("pyt_{}", random::token()));
        if !self.gateway.store.add_endpoint_client(&client, &sha256(&token))? {
            return Err(failure!(NameTaken, endpoint_has_token(name), next_endpoint_another_name));
        }
        self.changed(ActivityKind::Approval, message!(endpoint_token_made(name)))?;
        Ok(IssuedToken { name, token, url: self.status().await?.url })
    }

    pub fn remove_client(&self, name: &str) -> Result<()> {
        if !self.gateway.store.remove_endpoint_client(name)? {
            return Err(failure!(NotFound, endpoint_has_no_token(name), next_endpoint_see_tokens));
        }
        self.changed(ActivityKind::Change, message!(endpoint_token_revoked(name)))
    }

    async fn listen(&self, port: Option<u16>) -> Result<Listening> {
        let port = port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|cause| {
            failure!(PortUnavailable, endpoint_port_unusable(port, cause), next_endpoint_free_port)
        })?;
        let port = listener.local_addr()?.port();
        let task = spawn_beside_calls(accept(self.gateway.clone(), self.tokens.clone(), listener));
        Ok(Listening { port, task: AbortOnDropHandle::new(task) })
    }

    fn changed(&self, kind: ActivityKind, note: Message) -> Result<()> {
        self.gateway.activity.note(kind, None, note);
        self.gateway.events.announce(Event::EndpointChanged);
        self.tokens.load(&self.gateway.store)
    }
}

async fn accept(gateway: Arc<Gateway>, tokens: Arc<AccessTokens>, listener: TcpListener) {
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
        let (gateway, tokens) = (gateway.clone(), tokens.clone());
        let service = service_fn(move |request| {
            let (gateway, tokens) = (gateway.clone(), tokens.clone());
            async move { Ok::<_, std::convert::Infallible>(requests::handle(&gateway, &tokens, request).await) }
        });
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new()).header_read_timeout(HEADER_LIMIT);
        connections.spawn(server.serve_connection(TokioIo::new(stream), service));
    }
}
