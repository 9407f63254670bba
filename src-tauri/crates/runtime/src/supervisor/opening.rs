//! Brings a plugin to an open session, finding its era and its transport on the way.

use std::collections::BTreeMap;

use plugyard_api::{Error, ErrorCode, Result, Secret};
use plugyard_manifest::{Launch, Transport};
use plugyard_sandbox::Program;
use plugyard_state::environment::Variables;
use plugyard_state::logs::LogWriter;
use plugyard_state::mask::Mask;
use plugyard_state::mcp::{Era, Listing};
use plugyard_state::store::Installed;
use tokio_util::sync::CancellationToken;

use super::context::Context;
use super::launcher::{self, Start};
use super::origin::Origin;
use super::process::Process;
use super::{failure, variables};
use crate::egress::Subject;
use crate::link::{Fault, Link, Remote};
use crate::session::{HandshakeError, Session, Setting, own_capabilities};

const MAX_SANDBOXES_TRIED: usize = 3;

pub struct Opening<'a> {
    context: &'a Context,
    plugin: &'a Installed,
    subject: Subject,
    secrets: BTreeMap<String, Secret>,
    /// The user's own.
    variables: Variables,
    pub origin: Origin,
    setting: Setting,
    /// Of the latest attempt, if the plugin is local.
    pub process: Option<Process>,
    /// The access token that the process was given.
    pub token: Option<Secret>,
}

impl<'a> Opening<'a> {
    pub async fn new(
        context: &'a Context,
        plugin: &'a Installed,
        subject: Subject,
        origin: Origin,
    ) -> Result<Self> {
        let secrets = context.secrets.read(&plugin.secrets).await?;
        let variables = variables::of_user(&context.environment, plugin, &origin).await;
        let hidden = secrets
            .values()
            .map(|secret| secret.0.as_str())
            .chain(variables::passed_secrets(plugin, &variables));
        let log = context.logs.writer(plugin.name(), Mask::new(hidden));
        let (owner, project) = (origin.owner.clone(), origin.project.clone());
        let setting = Setting { log, owner, project, capabilities: own_capabilities() };
        Ok(Self { context, plugin, subject, secrets, variables, origin, setting, process: None, token: None })
    }

    pub fn log(&self) -> &LogWriter {
        &self.setting.log
    }

    /// Tells the plugin of these capabilities in place of all.
    pub fn declare(&mut self, capabilities: serde_json::Value) {
        self.setting.capabilities = capabilities;
    }

    /// With `lists`, it also reads all that the plugin offers.
    pub async fn open(&mut self, lists: bool) -> Result<(Session, Option<Listing>)> {
        let is_unlimited =
            self.origin.owner.is_some() && self.plugin.tuning.waits_for_any_start(&self.plugin.plan);
        let limit = self.plugin.limits().startup_timeout.duration().filter(|_| !is_unlimited);
        let limit = limit.unwrap_or(std::time::Duration::MAX);
        let opening = async {
            let session = Box::pin(self.greet()).await?;
            let listing = if lists { Some(list_all(&session, self.plugin).await?) } else { None };
            Ok((session, listing))
        };
        let error = match crate::time_limit::within(limit, Box::pin(opening)).await {
            Some(Ok(opened)) => return Ok(opened),
            Some(Err(Failure::Unprepared(error))) => return Err(error),
            Some(Err(Failure::Handshake(error))) => self.explain(error).await,
            None => self.failure(&format!("was not ready within {}", humantime::format_duration(limit))),
        };
        Err(self.log().report(error))
    }

    /// The era that it spoke last comes first. A new process gets `initialize` first, since some old ones die of
    /// any other message; a URL gets `server/discover`, as the specification asks.
    async fn greet(&mut self) -> Result<Session, Failure> {
        let transport = self.plugin.plan.manifest.server.transport;
        let first_guess = if transport == Transport::Http { Era::Modern } else { Era::Legacy };
        let first_era = self.plugin.listing.revision.as_ref().map_or(first_guess, Era::of);
        let first = match self.attempt(transport, first_era).await {
            Err(Failure::Handshake(error)) if may_speak_otherwise(&error) => error,
            outcome => return outcome,
        };
        // A new process, since some settle on an era with the first message they see.
        let second = match self
            .attempt(transport, if first_era == Era::Legacy { Era::Modern } else { Era::Legacy })
            .await
        {
            Err(Failure::Handshake(error)) if may_speak_otherwise(&error) => error,
            outcome => return outcome,
        };
        let (legacy, modern) = if first_era == Era::Legacy { (first, second) } else { (second, first) };
        if transport == Transport::Http
            && matches!(legacy, HandshakeError::Fault(Fault::Status(400 | 404 | 405)))
            && let Ok(session) = self.attempt(Transport::Sse, Era::Legacy).await
        {
            return Ok(session);
        }
        Err(Failure::Handshake(if matches!(modern, HandshakeError::Incompatible(_)) {
            modern
        } else {
            legacy
        }))
    }

    async fn attempt(&mut self, transport: Transport, era: Era) -> Result<Session, Failure> {
        for _ in 1..MAX_SANDBOXES_TRIED {
            match self.start(transport, era).await {
                Err(Failure::Handshake(
                    HandshakeError::Closed | HandshakeError::Fault(Fault::Interrupted),
                )) if self.process.as_ref().is_some_and(Process::has_outdated_sandbox) => {}
                outcome => return outcome,
            }
        }
        self.start(transport, era).await
    }

    async fn start(&mut self, transport: Transport, era: Era) -> Result<Session, Failure> {
        let (context, closing) = (self.context, CancellationToken::new());
        self.process = None;
        let link = match self.plugin.launch(&self.secrets, self.origin.project.as_deref()) {
            Launch::Remote { url, headers, .. } => {
                let mut remote = Remote::new(&context.http, &url, &headers).await?;
                remote.bearer =
                    context.accounts.bearer(self.plugin, Some(&remote.url), self.log().mask().clone());
                link_to(remote, transport, era, &closing).await?
            }
            Launch::Process { command, mut env, cwd } => {
                if let Some(bearer) = context.accounts.bearer(self.plugin, None, self.log().mask().clone()) {
                    let token = self.token.insert(bearer.required_token().await?);
                    env.extend(
                        self.plugin
                            .plan
                            .token_variable()
                            .map(|variable| (variable.to_owned(), token.0.clone())),
                    );
                }
                Box::pin(self.spawn(command, env, cwd, transport, era, &closing)).await?
            }
        };
        Session::open(link, closing, era, self.setting.clone()).await.map_err(Failure::Handshake)
    }

    async fn spawn(
        &mut self,
        argv: Vec<String>,
        env: Variables,
        cwd: String,
        transport: Transport,
        era: Era,
        closing: &CancellationToken,
    ) -> Result<Link, Failure> {
        let Self { context, plugin, origin, subject, variables, .. } = &*self;
        let start = Start { origin, subject, variables, log: self.log() };
        let cwd = launcher::working_folder(context, plugin, &argv, cwd.into(), &start);
        let env = variables::for_process(plugin, origin, variables, env, &cwd);
        let prepared = launcher::prepare(context, plugin, Program { argv, env, cwd }, start).await?;
        let (process, stdin, stdout) = Process::spawn(&context.spawner, plugin, prepared, self.log())?;
        let process = self.process.insert(process);
        if transport == Transport::Stdio {
            return Ok(Link::stdio(stdin, stdout, closing.clone()));
        }
        let endpoint = self.plugin.plan.local_endpoint(&self.plugin.values_with(&self.secrets));
        let (mut url, mut headers) = endpoint.ok_or_else(|| {
            let message = format!("The address of `{}` is not one on this computer.", self.plugin.name());
            Error::new(ErrorCode::InvalidSetting, message, "Correct its port in its settings.")
        })?;
        let own_port = url.port_or_known_default().unwrap_or_default();
        let port = process
            .serve_http(own_port, stdin, stdout)
            .await
            .ok_or(Failure::Handshake(HandshakeError::Closed))?;
        // Servers check this against the address that they listen on.
        headers.insert("Host".to_owned(), format!("{}:{own_port}", url.host_str().unwrap_or_default()));
        let _ = url.set_port(Some(port));
        link_to(Remote::new(&self.context.http, url.as_str(), &headers).await?, transport, era, closing).await
    }

    async fn explain(&mut self, error: HandshakeError) -> Error {
        let plugin = self.plugin;
        match (error, &mut self.process) {
            (HandshakeError::Incompatible(theirs), _) => failure::incompatible(self.plugin, &theirs),
            (HandshakeError::Refused(cause), _) => self.failure(&Fault::Unexpected(cause).to_string()),
            (HandshakeError::Closed | HandshakeError::Fault(Fault::Interrupted), Some(process)) => {
                let ending = process.ending().await;
                process.failure(plugin, &format!("{ending} before it was ready"))
            }
            (HandshakeError::Fault(fault), Some(process)) => process.failure(plugin, &fault.to_string()),
            (HandshakeError::Fault(fault), None) => failure::of_fault(self.plugin, &fault),
            (HandshakeError::Closed, None) => failure::of_fault(self.plugin, &Fault::Interrupted),
        }
    }

    fn failure(&self, cause: &str) -> Error {
        match &self.process {
            Some(process) => process.failure(self.plugin, cause),
            None => Error::new(
                ErrorCode::StartFailed,
                format!("`{}` {cause}.", self.plugin.name()),
                "Check its address, then try again.",
            ),
        }
    }
}

enum Failure {
    /// Nothing was started or contacted.
    Unprepared(Error),
    Handshake(HandshakeError),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unprepared(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Handshake(HandshakeError::Fault(fault))
    }
}

fn may_speak_otherwise(error: &HandshakeError) -> bool {
    match error {
        HandshakeError::Refused(_) | HandshakeError::Incompatible(_) => true,
        HandshakeError::Fault(fault) => matches!(fault, Fault::Status(_) | Fault::Unexpected(_)),
        HandshakeError::Closed => false,
    }
}

async fn list_all(session: &Session, plugin: &Installed) -> Result<Listing, Failure> {
    let mut listing = Listing::default();
    listing.instructions = session.instructions();
    session.list(&plugin.kinds(), &mut listing).await.map_err(|error| Failure::Handshake(error.into()))?;
    Ok(listing)
}

async fn link_to(
    remote: Remote,
    transport: Transport,
    era: Era,
    closing: &CancellationToken,
) -> Result<Link, Failure> {
    Ok(match transport {
        Transport::Sse => Link::sse(remote).await?,
        Transport::Websocket => Link::websocket(remote, closing.clone()).await?,
        Transport::Http | Transport::Stdio => Link::streamable(remote, era, closing.clone()),
    })
}
