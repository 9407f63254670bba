//! A local plugin's process tree, with its sandbox and its error output.

use std::time::Duration;

use futures_util::StreamExt;
use plugyard_api::{Error, ErrorCode, Result};
use plugyard_sandbox::{Guard, ProcessTree};
use tokio::process::ChildStderr;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::launcher::Prepared;
use crate::egress::{Egress, Refusals};
use crate::engine::Engine;
use crate::link::Link;
use crate::logs::LogWriter;
use crate::mcp::{Line, Lines};
use crate::store::Installed;

/// Above the longest secret, so that a line is masked before it is cut.
const MAX_STDERR_LINE_BYTES: usize = 256 * 1024;
/// How long an exit status and last words may lag behind a closed stream.
const LAST_WORDS_LIMIT: Duration = Duration::from_secs(1);

const CONFINED_HINT: &str =
    "Check its settings and its last output. It is confined, so it sees only the files that it was granted.";

pub struct Process {
    name: String,
    tree: ProcessTree,
    log: LogWriter,
    stderr: Option<JoinHandle<()>>,
    egress: Option<Egress>,
    guard: Guard,
    started: Instant,
}

impl Process {
    pub fn spawn(
        engine: &Engine,
        plugin: &Installed,
        Prepared { command, egress, guard }: Prepared,
        log: &LogWriter,
        closing: CancellationToken,
    ) -> Result<(Self, Link)> {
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
        let link = Link::stdio(stdin, stdout, closing);
        let stderr = Some(tokio::spawn(copy_to_log(stderr, log.clone())));
        Ok((Self { name, tree, log: log.clone(), stderr, egress, guard, started: Instant::now() }, link))
    }

    pub fn id(&self) -> u32 {
        self.tree.id()
    }

    pub fn refusals(&self) -> Refusals {
        self.egress.as_ref().map(|egress| egress.refusals.clone()).unwrap_or_default()
    }

    /// Waits until it dies. Returns whether it was ended here instead, because it needs a new sandbox.
    pub async fn ended(&mut self) -> bool {
        tokio::select! {
            _ = self.tree.wait() => false,
            replaced = self.guard.broken() => {
                self.tree.kill();
                self.log.note(&format!("{} was replaced, so it needs a new sandbox to protect that.", replaced.display()));
                true
            }
        }
    }

    pub fn has_outdated_sandbox(&self) -> bool {
        self.guard.is_outdated()
    }

    pub fn kill(&mut self) {
        self.tree.kill();
    }

    /// Call once its input is closed.
    pub async fn stop(mut self) {
        self.tree.stop().await;
        self.ending().await;
        self.log.note("Stopped.");
        self.guard.release().await;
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

    pub fn failure(&self, cause: &str) -> Error {
        let hint = match self.egress.as_ref().map(|egress| egress.refusals.since(self.started)) {
            Some(Some(hosts)) => &format!(
                "Its connection to {hosts} was blocked. If it needs that, add it to its permissions."
            ),
            Some(None) => CONFINED_HINT,
            None => "Check its settings and its last output, then try again.",
        };
        Error::new(ErrorCode::StartFailed, format!("`{}` {cause}.", self.name), hint)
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
