//! Starts a plugin that is not installed like this yet, reads its lists and stops it.

use std::path::PathBuf;
use std::time::Duration;

use plugyard_api::{ErrorCode, Result};
use plugyard_manifest::{PROJECT, Permission};
use tokio::time::Instant;

use super::opening::Opening;
use super::origin::{Origin, project_of};
use crate::confinement::depends_on_project;
use crate::egress::Subject;
use crate::engine::{Engine, Request};
use crate::mcp::Listing;
use crate::paths::real_path;
use crate::store::Installed;

/// A start that fails for want of a file fails sooner than this.
const QUICK_FAILURE: Duration = Duration::from_secs(20);

/// A plugin that works in a project is tried in an empty one, so that it leaves nothing in the user's. If it
/// cannot start there, it is tried in the caller's working folder.
pub async fn trial(engine: &Engine, request: &Request, plugin: &Installed) -> Result<Listing> {
    if !depends_on_project(engine, plugin) {
        return try_in(engine, request, plugin, None).await;
    }
    let (empty, began) = (empty_repository()?, Instant::now());
    // A plugin that needs the project and lacks the permission is asked about at its first real start.
    let (project, mut with_project) = (real_path(empty.path())?, plugin.clone());
    with_project.grants.allow_in(project.clone(), Permission::Write(PROJECT.to_owned()));
    match try_in(engine, request, &with_project, Some(project)).await {
        Err(error) if error.code == ErrorCode::StartFailed && began.elapsed() < QUICK_FAILURE => {
            match project_of(engine, None, Some(&request.caller)).await {
                Some(project) => try_in(engine, request, plugin, Some(project)).await,
                None => Err(error),
            }
        }
        outcome => outcome,
    }
}

async fn try_in(
    engine: &Engine,
    request: &Request,
    plugin: &Installed,
    project: Option<PathBuf>,
) -> Result<Listing> {
    let subject = Subject::Trial(plugin.name().to_owned(), plugin.granted());
    let origin = Origin { owner: None, project, caller: Some(request.caller.clone()) };
    let mut opening = Opening::new(engine, plugin, subject, origin).await?;
    let (session, listing) = Box::pin(opening.open(true)).await?;
    session.close();
    if let Some(process) = opening.process {
        process.refusals.record_start(engine, plugin);
        process.stop().await;
    }
    Ok(listing.unwrap_or_default())
}

/// Some servers refuse to start anywhere but in a git repository.
fn empty_repository() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("plugyard-project-").tempdir()?;
    let git = folder.path().join(".git");
    ["objects", "refs/heads"].iter().try_for_each(|name| fs_err::create_dir_all(git.join(name)))?;
    fs_err::write(git.join("HEAD"), "ref: refs/heads/main\n")?;
    fs_err::write(git.join("config"), "[core]\n\trepositoryformatversion = 0\n\tbare = false\n")?;
    Ok(folder)
}
