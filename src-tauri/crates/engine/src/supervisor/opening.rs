//! Brings a plugin to an open session, finding its era and its transport on the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use plugyard_api::{Error, ErrorCode, Result, Secret};
use plugyard_manifest::{Launch, Transport};
use tokio_util::sync::CancellationToken;

use super::process::Process;
use super::{failure, launcher};
use crate::egress::Subject;
use crate::engine::Engine;
use crate::link::{Fault, Link, Remote};
use crate::logs::LogWriter;
use crate::mask::Mask;
use crate::mcp::{Era, Listing};
use crate::session::{HandshakeError, Session, Setting, User};
use crate::store::Installed;

const MAX_SANDBOXES_TRIED: usize = 3;

pub struct Opening<'a> {
    engine: &'a Engine,
    plugin: &'a Installed,
    subject: Subject,
    secrets: BTreeMap<String, Secret>,
    setting: Setting,
    /// Of the latest attempt, if the plugin is local.
    pub process: Option<Process>,
    /// The access token that the process was given.
    pub token: Option<Secret>,
}

impl<'a> Opening<'a> {
    pub async fn new(
        engine: &'a Engine,
        plugin: &'a Installed,
        subject: Subject,
        owner: Option<Arc<User>>,
    ) -> Result<Self> {
        let secrets = engine.secrets.read(&plugin.secrets).await?;
        let log =
            engine.logs.writer(plugin.name(), Mask::new(secrets.values().map(|secret| secret.0.as_str())));
        let setting = Setting { log, roots: launcher::roots(engine, plugin, owner.as_deref()), owner };
        Ok(Self { engine, plugin, subject, secrets, setting, process: None, token: None })
    }

    pub fn log(&self) -> &LogWriter {
        &self.setting.log
    }

    /// With `lists`, it also reads all that the plugin offers.
    pub async fn open(&mut self, lists: bool) -> Result<(Session, Option<Listing>)> {
        let limit = self.plugin.limits().startup_timeout.duration().unwrap_or(std::time::Duration::MAX);
        let opening = async {
            let session = self.greet().await?;
            let listing = if lists { Some(list_all(&session, self.plugin).await?) } else { None };
            Ok((session, listing))
        };
        let error = match tokio::time::timeout(limit, opening).await {
            Ok(Ok(opened)) => return Ok(opened),
            Ok(Err(Failure::Unprepared(error))) => return Err(error),
            Ok(Err(Failure::Handshake(error))) => self.explain(error).await,
            Err(_) => self.failure(&format!("was not ready within {}", humantime::format_duration(limit))),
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
        let (engine, closing) = (self.engine, CancellationToken::new());
        self.process = None;
        let link = match launcher::launch(self.plugin, &self.secrets) {
            Launch::Remote { url, headers, .. } => {
                let mut remote = Remote::new(engine, &url, &headers).await?;
                remote.bearer =
                    engine.accounts.bearer(self.plugin, Some(&remote.url), self.log().mask().clone());
                match transport {
                    Transport::Sse => Link::sse(remote).await?,
                    Transport::Websocket => Link::websocket(remote, closing.clone()).await?,
                    Transport::Http | Transport::Stdio => Link::streamable(remote, era, closing.clone()),
                }
            }
            Launch::Process { command, mut env, cwd } => {
                if let Some(bearer) = engine.accounts.bearer(self.plugin, None, self.log().mask().clone()) {
                    let token = self.token.insert(bearer.required_token().await?);
                    env.extend(
                        self.plugin
                            .plan
                            .token_variable()
                            .map(|variable| (variable.to_owned(), token.0.clone())),
                    );
                }
                let program = launcher::program(engine, self.plugin, command, env, cwd.into(), &self.setting);
                let prepared =
                    launcher::prepare(engine, self.plugin, program, self.subject.clone(), self.log()).await?;
                let (process, link) =
                    Process::spawn(engine, self.plugin, prepared, self.log(), closing.clone())?;
                self.process = Some(process);
                link
            }
        };
        Session::open(link, closing, era, self.setting.clone()).await.map_err(Failure::Handshake)
    }

    async fn explain(&mut self, error: HandshakeError) -> Error {
        match (error, &mut self.process) {
            (HandshakeError::Incompatible(theirs), _) => failure::incompatible(self.plugin, &theirs),
            (HandshakeError::Refused(cause), _) => self.failure(&Fault::Unexpected(cause).to_string()),
            (HandshakeError::Closed | HandshakeError::Fault(Fault::Interrupted), Some(process)) => {
                let ending = process.ending().await;
                process.failure(&format!("{ending} before it was ready"))
            }
            (HandshakeError::Fault(fault), Some(process)) => process.failure(&fault.to_string()),
            (HandshakeError::Fault(fault), None) => failure::of_fault(self.plugin, &fault),
            (HandshakeError::Closed, None) => failure::of_fault(self.plugin, &Fault::Interrupted),
        }
    }

    fn failure(&self, cause: &str) -> Error {
        match &self.process {
            Some(process) => process.failure(cause),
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
