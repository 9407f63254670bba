//! Reaches the service: starts it when it is not running, and replaces it when it is older.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use semver::Version;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};

use crate::methods::Method;
use crate::socket::{self, Stream};
use crate::startup::{StartedService, service_holds_lock};
use crate::wire::{self, Caller, Hello, Request, Response, Role, Welcome};
use crate::{Error, Event, Home, Result, ServiceStatus, Step, VERSION, failure};

const GREETING_LIMIT: Duration = Duration::from_secs(10);
/// Long enough for the last service to stop its plugins.
const HANDOVER_LIMIT: Duration = Duration::from_secs(20);
const RETRY_PAUSE: Duration = Duration::from_millis(10);

#[derive(Debug, Clone)]
pub struct Connector {
    home: Home,
    /// The `plugyard` binary.
    program: PathBuf,
}

impl Connector {
    pub fn new(home: Home, program: PathBuf) -> Self {
        Self { home, program }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub async fn client(&self) -> Result<Client> {
        self.open(Role::Control).await.map(Client)
    }

    /// Holding this keeps the service up.
    pub async fn events(&self) -> Result<Events> {
        self.open(Role::Watch).await.map(Events)
    }

    /// Events for a front end that asks the user about blocked hosts.
    pub async fn window_events(&self) -> Result<Events> {
        self.open(Role::Window).await.map(Events)
    }

    /// Never starts the service.
    pub async fn status(&self) -> Result<ServiceStatus> {
        let welcome = self.greet(Role::Status).await?.map(|(_, welcome)| welcome);
        Ok(ServiceStatus {
            running: welcome.is_some(),
            pid: welcome.as_ref().map(|welcome| welcome.pid),
            version: welcome.map(|welcome| welcome.version),
            home: self.home.root().display().to_string(),
        })
    }

    /// Stops a service of any version, and waits until its plugins are gone.
    pub async fn stop(&self) -> Result<()> {
        let Some((mut stream, _)) = self.greet(Role::Stop).await? else { return Ok(()) };
        // The service holds this connection open until it exits.
        let closed = timeout(HANDOVER_LIMIT, wire::receive::<Value>(&mut stream)).await;
        closed.map(drop).map_err(|_| self.unresponsive())
    }

    pub async fn open(&self, role: Role) -> Result<Stream> {
        let deadline = Instant::now() + HANDOVER_LIMIT;
        let mut started: Option<StartedService> = None;
        while Instant::now() < deadline {
            match self.greet(role.clone()).await? {
                Some((_, welcome)) if is_older(&welcome.version) => {
                    self.stop().await?;
                }
                Some((stream, welcome)) => return welcome.refusal.map_or(Ok(stream), Err),
                None => {}
            }
            if let Some(service) = &mut started
                && let Some(outcome) = service.outcome().await
            {
                outcome?;
                started = None;
            }
            if started.is_none() && !service_holds_lock(&self.home) {
                started = Some(StartedService::spawn(&self.program, &self.home)?);
            }
            sleep(RETRY_PAUSE).await;
        }
        Err(self.unresponsive())
    }

    /// `None` when no service is listening, or it is on its way out.
    async fn greet(&self, role: Role) -> Result<Option<(Stream, Welcome)>> {
        let greeting = async {
            let mut stream = socket::connect(&self.home).await?;
            wire::send(&mut stream, &Hello { version: VERSION.to_owned(), role, caller: Caller::current() })
                .await?;
            let welcome = wire::receive::<Welcome>(&mut stream).await?;
            io::Result::Ok(welcome.map(|welcome| (stream, welcome)))
        };
        match timeout(GREETING_LIMIT, greeting).await.map_err(|_| self.unresponsive())? {
            Ok(greeted) => Ok(greeted),
            Err(error)
                if matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidData) =>
            {
                Err(failure!(
                    ServiceUnavailable,
                    service_unusable(folder = self.home.root(), error),
                    next_run_as_owner
                ))
            }
            Err(_) => Ok(None),
        }
    }

    fn unresponsive(&self) -> Error {
        failure!(ServiceUnavailable, service_silent, next_end_service(log = self.home.service_log()))
    }
}

fn is_older(service_version: &str) -> bool {
    Version::parse(service_version).ok() < Version::parse(VERSION).ok()
}

pub struct Client(Stream);

impl Client {
    pub async fn call<M: Method>(&mut self, params: &M::Params) -> Result<M::Reply> {
        self.call_with_steps::<M>(params, |_| {}).await
    }

    pub async fn call_with_steps<M: Method>(
        &mut self,
        params: &M::Params,
        on_step: impl FnMut(Step),
    ) -> Result<M::Reply> {
        let reply = self.call_by_name(M::NAME, serde_json::to_value(params)?, on_step).await?;
        Ok(serde_json::from_value(reply)?)
    }

    /// Dropping the client while this waits cancels the method, if it can be cancelled.
    pub async fn call_by_name(
        &mut self,
        method: &str,
        params: Value,
        mut on_step: impl FnMut(Step),
    ) -> Result<Value> {
        wire::send(&mut self.0, &Request { method: method.to_owned(), params })
            .await
            .map_err(|_| service_gone())?;
        loop {
            match wire::receive(&mut self.0).await.ok().flatten().ok_or_else(service_gone)? {
                Response::Step(step) => on_step(step),
                Response::Reply(reply) => return Ok(reply),
                Response::Error(error) => return Err(error),
            }
        }
    }
}

pub struct Events(Stream);

impl Events {
    /// Fails when the service goes away.
    pub async fn next(&mut self) -> Result<Event> {
        wire::receive(&mut self.0).await.ok().flatten().ok_or_else(service_gone)
    }
}

fn service_gone() -> Error {
    failure!(ServiceUnavailable, service_stopped, next_try_after_stop)
}
