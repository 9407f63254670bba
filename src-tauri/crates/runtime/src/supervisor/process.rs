//! A local plugin's process tree, with its sandbox and its error output.

use std::time::Duration;

use futures_util::StreamExt;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_sandbox::{ProcessTree, Spawner};
use plugyard_state::logs::LogWriter;
use plugyard_state::mcp::{Line, Lines};
use plugyard_state::store::Installed;
use tokio::io::AsyncRead;
use tokio::net::TcpStream;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};
use tokio_util::codec::FramedRead;

use super::launcher::{Prepared, SandboxParts};
use crate::refusals::Refusals;

/// Above the longest secret, so that a line is masked before it is cut.
const MAX_STDERR_LINE_BYTES: usize = 256 * 1024;
/// How long an exit status and last words may lag behind a closed stream.
const LAST_WORDS_LIMIT: Duration = Duration::from_secs(1);

const PORT_POLL_INTERVAL: Duration = Duration::from_millis(25);

const CONFINED_HINT: &str =
    "Check its settings and its last output. It is confined, so it sees only the files that it was granted.";

pub struct Process {
    name: String,
    tree: ProcessTree,
    log: LogWriter,
    stderr: Option<JoinHandle<()>>,
    /// The input of a program that serves HTTP, which some take for a sign that they are still wanted.
    unused_input: Option<ChildStdin>,
    pub sandbox: SandboxParts,
    pub refusals: Refusals,
    started: Instant,
}

impl Process {
    pub fn spawn(
        spawner: &Spawner,
        plugin: &Installed,
        Prepared { command, sandbox, refusals }: Prepared,
        log: &LogWriter,
    ) -> Result<(Self, ChildStdin, ChildStdout)> {
        let name = plugin.name().to_owned();
        let (program, folder) = (command.as_std().get_program(), command.as_std().get_current_dir());
        let what = format!("{} in {}", program.display(), folder.unwrap_or("/".as_ref()).display());
        let has_pid_namespace = plugin.plan.enforced.all() && cfg!(target_os = "linux");
        let spawned = if has_pid_namespace { spawner.spawn(command) } else { spawner.spawn_tagged(command) };
        let (tree, stdin, stdout, stderr) = spawned.map_err(|error| {
            let message = log.mask().apply(&format!("`{name}` could not be started as {what}: {error}."));
            Error::new(
                ErrorCode::StartFailed,
                message,
                "If its program or runtime has moved, install the plugin again.",
            )
        })?;
        log.note(&format!("Started version {} as process {}.", plugin.plan.manifest.version, tree.id()));
        let stderr = Some(tokio::spawn(copy_to_log(stderr, log.clone())));
        let (log, started) = (log.clone(), Instant::now());
        Ok((Self { name, tree, log, stderr, unused_input: None, sandbox, refusals, started }, stdin, stdout))
    }

    /// For a program that serves HTTP: waits until it listens on `port`, and returns the port that leads there.
    /// `None` if it ends first.
    pub async fn serve_http(&mut self, port: u16, stdin: ChildStdin, stdout: ChildStdout) -> Option<u16> {
        self.unused_input = Some(stdin);
        tokio::spawn(copy_to_log(stdout, self.log.clone()));
        let ports = self.sandbox.ports.clone();
        let listening = async {
            loop {
                match &ports {
                    Some(ports) if ports.connect(port).await.is_ok() => {
                        return Some(ports.address_for(port).ok()?.port());
                    }
                    None if TcpStream::connect(("localhost", port)).await.is_ok() => return Some(port),
                    _ => tokio::time::sleep(PORT_POLL_INTERVAL).await,
                }
            }
        };
        tokio::select! {
            port = listening => port,
            _ = self.tree.wait() => None,
        }
    }

    pub fn id(&self) -> u32 {
        self.tree.id()
    }

    /// Waits until it dies. Returns whether it was ended here instead, because it needs a new sandbox.
    pub async fn ended(&mut self) -> bool {
        tokio::select! {
            _ = self.tree.wait() => false,
            replaced = self.sandbox.guard.broken() => {
                self.tree.kill();
                self.log.note(&format!("{} was replaced, so it needs a new sandbox to protect that.", replaced.display()));
                true
            }
        }
    }

    pub fn has_outdated_sandbox(&self) -> bool {
        self.sandbox.guard.is_outdated()
    }

    pub fn kill(&mut self) {
        self.tree.kill();
    }

    /// Call once its input is closed.
    pub async fn stop(mut self) {
        self.unused_input = None;
        self.tree.stop().await;
        self.ending().await;
        self.log.note("Stopped.");
        std::mem::take(&mut self.sandbox.guard).release().await;
    }

    /// Gives its exit status and last words a moment to arrive.
    pub async fn ending(&mut self) -> String {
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

    pub fn failure(&self, plugin: &Installed, cause: &str) -> Error {
        let files =
            self.refusals.record_start(plugin).map(|files| format!(" Plugyard blocked it from {files}."));
        let hosts = self.refusals.hosts_since(self.started);
        let hint = match (&files, &hosts) {
            (_, Some(hosts)) => &format!(
                "Its connection to {hosts} was blocked. If it needs that, add it to its permissions."
            ),
            (Some(_), None) => "If it needs that, add it to its permissions.",
            (None, None) if self.refusals.is_confined() => CONFINED_HINT,
            (None, None) => "Check its settings and its last output, then try again.",
        };
        // A model is given the message, and never the hint.
        let hosts = hosts.map(|hosts| format!(" Plugyard blocked it from connecting to {hosts}."));
        let gone = self.refusals.gone_sentences(plugin).into_iter().map(|sentence| format!(" {sentence}"));
        let refused: String = files.into_iter().chain(hosts).chain(gone).collect();
        Error::new(ErrorCode::StartFailed, format!("`{}` {cause}.{refused}", self.name), hint)
    }
}

async fn copy_to_log(output: impl AsyncRead + Unpin, log: LogWriter) {
    let mut lines = FramedRead::new(output, Lines::new(MAX_STDERR_LINE_BYTES));
    while let Some(Ok(Line::Whole(line) | Line::Cut(line))) = lines.next().await {
        log.output(&line);
        // A flood must not starve other tasks.
        tokio::task::coop::consume_budget().await;
    }
}
