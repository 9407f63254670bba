//! One run of a plugin: its process tree, its log and its MCP session.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_sandbox::{Guard, ProcessTree};
use serde_json::Value;
use tokio::process::ChildStderr;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};
use tokio_util::codec::FramedRead;

use super::launcher::{self, Prepared};
use super::session::{Era, HandshakeError, Session};
use crate::egress::{Egress, Subject};
use crate::engine::Engine;
use crate::logs::LogWriter;
use crate::mask::Mask;
use crate::mcp::{Line, LineTransport, Lines};
use crate::store::Installed;

/// Above the longest secret, so that a line is masked before it is cut.
const MAX_STDERR_LINE_BYTES: usize = 256 * 1024;
/// How long an exit status and last words may lag behind a closed stream.
const LAST_WORDS_LIMIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is not installed like this yet.
    Trial,
    Serve {
        list_tools: bool,
    },
}

pub struct Process {
    child: Child,
    session: Arc<Session>,
}

struct Child {
    name: String,
    tree: ProcessTree,
    log: LogWriter,
    stderr: Option<JoinHandle<()>>,
    egress: Option<Egress>,
    guard: Guard,
    started: Instant,
}

impl Process {
    /// Also returns its tools, if they are wanted.
    pub async fn start(
        engine: &Engine,
        plugin: &Installed,
        purpose: Purpose,
    ) -> Result<(Self, Option<Vec<Value>>)> {
        let secrets = engine.secrets.read(&plugin.secrets).await?;
        let log =
            engine.logs.writer(plugin.name(), Mask::new(secrets.values().map(|secret| secret.0.as_str())));
        let server = &plugin.plan.manifest.server;
        let limit = server.startup_limit().unwrap_or(Duration::MAX);

        // Most servers know the older handshake. One that refuses it gets a new process, since some
        // settle on an era with the first message they see.
        let mut era = Era::Legacy;
        loop {
            let subject = match purpose {
                Purpose::Trial => Subject::Trial(plugin.name().to_owned(), plugin.granted()),
                Purpose::Serve { .. } => Subject::Installed(plugin.name().to_owned()),
            };
            let prepared = launcher::prepare(engine, plugin, &secrets, subject, &log).await?;
            let (mut child, transport) = Child::spawn(engine, plugin, prepared, &log)?;
            let refusals = child.egress.as_ref().map(|egress| egress.refusals.clone()).unwrap_or_default();
            let greeting = async {
                let session =
                    Session::open(transport, era, plugin, child.tree.id(), log.clone(), refusals).await?;
                let tools = match purpose != (Purpose::Serve { list_tools: false }) {
                    true if plugin.plan.manifest.capabilities.tools => Some(session.list_tools().await?),
                    true => Some(Vec::new()),
                    false => None,
                };
                Ok((session, tools))
            };
            let cause = match timeout(limit, greeting).await {
                Ok(Ok((session, tools))) => return Ok((Self { child, session: Arc::new(session) }, tools)),
                Ok(Err(HandshakeError::Refused(_))) if era == Era::Legacy => {
                    era = Era::Modern;
                    continue;
                }
                Ok(Err(HandshakeError::Closed)) => format!("{} before it was ready", child.ending().await),
                Ok(Err(HandshakeError::Refused(cause) | HandshakeError::Unusable(cause))) => {
                    format!("does not speak MCP as expected: {cause}")
                }
                Err(_) => format!("was not ready within {}", humantime::format_duration(limit)),
            };
            return Err(child.failure(&cause));
        }
    }

    pub fn session(&self) -> Arc<Session> {
        self.session.clone()
    }

    /// Waits until it dies or closes its output, and says how. `None` if it was ended here, for a new sandbox.
    pub async fn ended(&mut self) -> Option<Error> {
        tokio::select! {
            _ = self.child.tree.wait() => {}
            () = self.session.closed() => {}
            replaced = self.child.guard.broken() => {
                self.child.tree.kill();
                self.child.log.note(&format!("{} was replaced, so it needs a new sandbox to protect that.", replaced.display()));
                return None;
            }
        }
        let ending = self.child.ending().await;
        Some(self.child.failure(&ending))
    }

    pub async fn stop(mut self) {
        self.session.close();
        self.child.tree.stop().await;
        self.child.ending().await;
        self.child.log.note("Stopped.");
        self.child.guard.release().await;
    }
}

impl Child {
    fn spawn(
        engine: &Engine,
        plugin: &Installed,
        Prepared { command, egress, guard }: Prepared,
        log: &LogWriter,
    ) -> Result<(Self, LineTransport)> {
        let name = plugin.name().to_owned();
        let (program, folder) = (command.as_std().get_program(), command.as_std().get_current_dir());
        let what = format!("{} in {}", program.display(), folder.unwrap_or("/".as_ref()).display());
        let has_pid_namespace = plugin.plan.enforced.all() && cfg!(target_os = "linux");
        let spawned = if has_pid_namespace {
            engine.spawner.spawn(command)
        } else {
            engine.spawner.spawn_tagged(command)
        };
        let (tree, stdin, stdout, stderr) = spawned.map_err(|error| {
            let message = log.mask().apply(&format!("`{name}` could not be started as {what}: {error}."));
            Error::new(
                ErrorCode::StartFailed,
                message,
                "If its program or runtime has moved, install the plugin again.",
            )
        })?;
        log.note(&format!("Started version {} as process {}.", plugin.plan.manifest.version, tree.id()));
        let junk_log = log.clone();
        let transport = LineTransport::new(stdout, stdin, move |junk| junk_log.output(junk));
        let stderr = Some(tokio::spawn(copy_to_log(stderr, log.clone())));
        Ok((Self { name, tree, log: log.clone(), stderr, egress, guard, started: Instant::now() }, transport))
    }

    /// Gives its exit status and last words a moment to arrive.
    async fn ending(&mut self) -> String {
        let status = timeout(LAST_WORDS_LIMIT, self.tree.wait()).await;
        if let Some(stderr) = &mut self.stderr {
            let _ = timeout(LAST_WORDS_LIMIT, stderr).await;
            self.stderr = None;
        }
        match status {
            Ok(Ok(status)) => format!("ended ({status})"),
            _ => "closed its output".to_owned(),
        }
    }

    fn failure(&self, cause: &str) -> Error {
        let message = self.log.mask().apply(&format!("`{}` {cause}.", self.name));
        self.log.note(&message);
        let hint = match self.egress.as_ref().map(|egress| egress.refusals.since(self.started)) {
 Some(Some(hosts)) => format!("Its connection to {hosts} was blocked. If it needs that, add it to its permissions."),
 Some(None) => "Check its settings and its last output. It is confined, so it sees only the files that it was granted.".to_owned(),
 None => "Check its settings and its last output, then try again.".to_owned(),
 };
        Error::new(ErrorCode::StartFailed, message, hint).with_output(&self.log.tail())
    }
}

async fn copy_to_log(stderr: ChildStderr, log: LogWriter) {
    let mut lines = FramedRead::new(stderr, Lines::new(MAX_STDERR_LINE_BYTES));
    while let Some(Ok(Line::Whole(line) | Line::Cut(line))) = lines.next().await {
        log.output(&line);
        // A flood must not starve other tasks.
        tokio::task::coop::consume_budget().await;
    }
}
