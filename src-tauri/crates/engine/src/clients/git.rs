//! What git makes of a project's file. An entry that leads to Plugyard works on this computer alone.

use std::path::Path;
use std::time::Duration;

use plugyard_api::{Error, ErrorCode};
use plugyard_state::environment::Variables;
use plugyard_state::known_clients::Client;
use plugyard_state::paths::real_path;
use tokio::process::Command;

use crate::engine::Engine;

const GIT_LIMIT: Duration = Duration::from_secs(10);

/// In a repository for which git gives no answer, every file counts as tracked.
pub async fn is_tracked(engine: &Engine, variables: &Variables, file: &Path) -> bool {
    let Ok(file) = real_path(file) else { return false };
    let question = ["--literal-pathspecs", "ls-files", "--error-unmatch"];
    is_in_repository(&file) && ask(engine, variables, &file, &question).await != Some(false)
}

/// Whether `git add` would pick it up.
pub async fn would_be_added(engine: &Engine, variables: &Variables, file: &Path) -> bool {
    is_in_repository(file) && ask(engine, variables, file, &["check-ignore", "--quiet"]).await == Some(false)
}

/// For an untracked file.
pub async fn commit_warning(engine: &Engine, variables: &Variables, file: &Path) -> Option<String> {
    would_be_added(engine, variables, file).await.then(|| {
        format!("Do not commit {}: Plugyard's entries in it work only on this computer.", file.display())
    })
}

pub fn tracked_error(client: &Client, file: &Path) -> Error {
    Error::new(
        ErrorCode::ClientConfig,
        format!(
            "Git tracks {}, and an entry that leads to Plugyard would not work on a teammate's computer.",
            file.display()
        ),
        format!(
            "Put the entry in your own settings of {}, or have git stop tracking this file. Then try again.",
            client.title
        ),
    )
}

fn is_in_repository(file: &Path) -> bool {
    file.ancestors().skip(1).any(|folder| folder.join(".git").exists())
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
