//! Asks git whether a client's file is shared. Neither a secret nor an entry that leads to Plugyard belongs in one.

use std::path::Path;
use std::time::Duration;

use plugyard_api::{Error, failure};
use plugyard_state::Variables;
use plugyard_state::known_clients::KnownClient;
use plugyard_state::paths::{checkout_around, real_path};
use tokio::process::Command;

use crate::engine::Engine;

const GIT_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub enum GitStatus {
    /// Git ignores the file, or it is in no repository.
    Private,
    /// The file is not tracked, but `git add` would pick it up.
    NotIgnored,
    Tracked,
}

pub async fn status(engine: &Engine, variables: &Variables, file: &Path) -> GitStatus {
    if is_tracked(engine, variables, file).await {
        return GitStatus::Tracked;
    }
    let is_ignored = ask(engine, variables, file, &["check-ignore", "--quiet"]);
    if checkout_around(file).is_some() && is_ignored.await == Some(false) {
        GitStatus::NotIgnored
    } else {
        GitStatus::Private
    }
}

/// In a repository for which git gives no answer, every file counts as tracked.
pub async fn is_tracked(engine: &Engine, variables: &Variables, file: &Path) -> bool {
    let Ok(file) = real_path(file) else { return false };
    let question = ["--literal-pathspecs", "ls-files", "--error-unmatch"];
    checkout_around(&file).is_some() && ask(engine, variables, &file, &question).await != Some(false)
}

pub fn tracked_error(client: &KnownClient, file: &Path) -> Error {
    failure!(ClientConfig, entry_file_tracked(file), next_entry_own_settings(client = client.title))
}

/// Git says yes with the status 0 and no with 1.
async fn ask(engine: &Engine, variables: &Variables, file: &Path, question: &[&str]) -> Option<bool> {
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let mut git = Command::new(which::which_in("git", variables.get("PATH"), &engine.paths.user_home).ok()?);
    // A repository's own settings could name a program to run as its monitor.
    git.args(["-c", "core.fsmonitor=false"]).args(question).arg("--").arg(file.strip_prefix(folder).ok()?);
    git.current_dir(folder).env_clear().envs(variables.iter().filter(|(name, _)| !name.starts_with("GIT_")));
    let (mut process, _stdin, _stdout, _stderr) = engine.spawner.spawn(git).ok()?;
    match tokio::time::timeout(GIT_LIMIT, process.wait()).await.ok()?.ok()?.code()? {
        0 => Some(true),
        1 => Some(false),
        _ => None,
    }
}
