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
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use self::sessions::Holders;
use crate::engine::Engine;
use crate::random;
use crate::store::EndpointPreference;

const PATH: &str = "/mcp";
/// Anyone on this computer can connect, so a connection gets little until it has shown a token.
const MAX_CONNECTIONS: usize = 1024;
const HEADER_LIMIT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct HttpEndpoint {
    holders: Holders,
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
    /// At the service's start. A failure shows in the status.
    pub async fn resume(&self, engine: &Arc<Engine>) -> Result<()> {
        self.holders.load(&engine.store)?;
        if let EndpointPreference { enabled: true, port } = engine.store.preference()? {
            *self.listening.lock().await = Some(listen(engine, port).await);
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

    pub async fn switch(
        &self,
        engine: &Arc<Engine>,
        SwitchEndpoint { on, port }: SwitchEndpoint,
    ) -> Result<()> {
        let mut listening = self.listening.lock().await;
        let port = port.or(engine.store.preference::<EndpointPreference>()?.port);
        if on && matches!(&*listening, Some(Ok(current)) if Some(current.port) == port) {
            return Ok(());
        }
        let next = if on { Some(listen(engine, port).await?) } else { None };
        let port = next.as_ref().map(|next| next.port).or(port);
        engine.store.save_preference(&EndpointPreference { enabled: on, port })?;
        if let Some(Ok(last)) = std::mem::replace(&mut *listening, next.map(Ok)) {
            last.close().await;
        }
        self.holders.end_sessions();
        let (kind, verb) = if on { (ActivityKind::Approval, "on") } else { (ActivityKind::Change, "off") };
        engine.activity.note(kind, None, &format!("Switched the HTTP endpoint {verb}."));
        engine.announce(Event::EndpointChanged);
        Ok(())
    }

    pub async fn status(&self, engine: &Engine) -> Result<Endpoint> {
        let EndpointPreference { enabled, port } = engine.store.preference()?;
        let (url, problem) = match &*self.listening.lock().await {
            Some(Ok(listening)) => (Some(format!("http://127.0.0.1:{}{PATH}", listening.port)), None),
            Some(Err(error)) => (None, Some(error.message.clone())),
            None => (None, None),
        };
        let clients = engine.store.endpoint_clients()?.into_iter().map(|(client, _)| client).collect();
        Ok(Endpoint { enabled, port, url, problem, clients })
    }

    pub async fn add_client(&self, engine: &Engine, client: EndpointClient) -> Result<IssuedToken> {
        check_name(&client.name).map_err(Error::invalid_name)?;
        match &client.scope {
            Scope::All => {}
            Scope::Plugin(name) | Scope::PluginInProfile { plugin: name, .. } => {
                drop(engine.store.plugin(name)?)
            }
            Scope::Profile(name) => drop(engine.store.profile(name)?),
        }
        let (name, token) = (client.name.clone(), format!("pyt_{}", random::token()));
        if !engine.store.add_endpoint_client(&client, &sha256(&token))? {
            let message = format!("`{name}` already has a token.");
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Choose another name, or remove that token first.",
            ));
        }
        self.changed(engine, ActivityKind::Approval, &format!("Made an HTTP token for `{name}`."))?;
        Ok(IssuedToken { name, token, url: self.status(engine).await?.url })
    }

    pub fn remove_client(&self, engine: &Engine, name: &str) -> Result<()> {
        if !engine.store.remove_endpoint_client(name)? {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("`{name}` has no token."),
                "See the tokens with `plugyard http status`.",
            ));
        }
        self.changed(engine, ActivityKind::Change, &format!("Revoked the HTTP token of `{name}`."))
    }

    fn changed(&self, engine: &Engine, kind: ActivityKind, sentence: &str) -> Result<()> {
        engine.activity.note(kind, None, sentence);
        engine.announce(Event::EndpointChanged);
        self.holders.load(&engine.store)
    }
}

async fn listen(engine: &Arc<Engine>, port: Option<u16>) -> Result<Listening> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(|error| {
        let message = format!("Port {} cannot be used: {error}.", port.unwrap_or(0));
        Error::new(
            ErrorCode::PortUnavailable,
            message,
            "Choose another port, or end the program that has this one.",
        )
    })?;
    let port = listener.local_addr()?.port();
    Ok(Listening { port, task: AbortOnDropHandle::new(tokio::spawn(accept(engine.clone(), listener))) })
}

async fn accept(engine: Arc<Engine>, listener: TcpListener) {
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
        let engine = engine.clone();
        let service = service_fn(move |request| {
            let engine = engine.clone();
            async move { Ok::<_, std::convert::Infallible>(requests::handle(&engine, request).await) }
        });
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new()).header_read_timeout(HEADER_LIMIT);
        connections.spawn(server.serve_connection(TokioIo::new(stream), service));
    }
}
