//! Pins a git repository to a commit and fetches it, with the user's own git and credentials.
//!
//! Neither step runs the repository's code. Its build is confined, and sees only the fetched copy.

use std::path::Path;

use plugyard_api::{Error, Result, failure};
use plugyard_manifest::PackageSource;
use tempfile::TempDir;
use tokio::process::Command;
use url::Url;

use super::Toolbox;

/// How the name of a copy's folder ends, by which its address is recognised in a lock.
pub const COPY_ENDING: &str = ".plugyard-copy.git";

/// The same source, with a whole commit in place of a branch, a tag or a short commit.
pub async fn pin(tools: &Toolbox, source: &PackageSource) -> Result<PackageSource> {
    let (PackageSource::Git { url, reference, subdirectory }, None) = (source, source.commit()) else {
        return Ok(source.clone());
    };
    let reference = reference.as_deref().unwrap_or("HEAD");
    // An annotated tag is listed twice, and `^{}` marks its commit.
    let names = ["refs/tags/", "refs/heads/", ""]
        .map(|kind| [format!("{kind}{reference}^{{}}"), format!("{kind}{reference}")])
        .concat();
    let mut list = git(tools)?;
    list.args(["ls-remote", "--", url]).args(&names);
    let listed = run(tools, list, url).await?;
    let listed: Vec<_> = listed.lines().filter_map(|line| line.split_once('\t')).collect();
    let found = names.iter().find_map(|name| listed.iter().find(|(_, listed)| listed == name));
    let commit = match found {
        Some((commit, _)) => Some((*commit).to_owned()),
        None if reference.chars().all(|digit| digit.is_ascii_hexdigit()) => {
            commit_in(tools, clone(tools, url, tools.scratch()).await?.path(), reference).await?
        }
        None => None,
    };
    let pinned =
        PackageSource::Git { url: url.clone(), reference: commit, subdirectory: subdirectory.clone() };
    if pinned.commit().is_some() { Ok(pinned) } else { Err(no_such_reference(url, reference)) }
}

/// A repository's copy in a build's folder. It is deleted when it is dropped.
pub struct LocalCopy {
    /// The same commit, at the address of the copy.
    pub source: PackageSource,
    _folder: TempDir,
}

impl LocalCopy {
    /// `None` unless `source` is a pinned git repository.
    pub async fn of(tools: &Toolbox, source: Option<&PackageSource>, parent: &Path) -> Result<Option<Self>> {
        let Some(PackageSource::Git { url, reference: Some(commit), subdirectory }) = source else {
            return Ok(None);
        };
        let folder = clone(tools, url, parent).await?;
        if commit_in(tools, folder.path(), commit).await?.is_none() {
            // The commit of a pull request is on no branch.
            let mut fetch = git(tools)?;
            fetch.arg("--git-dir").arg(folder.path());
            fetch.args(["fetch", "--quiet", "--", url, &format!("{commit}:refs/heads/plugyard-pinned")]);
            run(tools, fetch, url).await.map_err(|_| no_such_reference(url, commit))?;
        }
        let address =
            Url::from_file_path(folder.path()).map_err(|()| Error::internal("a relative folder"))?;
        let (reference, subdirectory) = (Some(commit.clone()), subdirectory.clone());
        let source = PackageSource::Git { url: address.into(), reference, subdirectory };
        Ok(Some(Self { source, _folder: folder }))
    }
}

async fn clone(tools: &Toolbox, url: &str, parent: &Path) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("source-").suffix(COPY_ENDING).tempdir_in(parent)?;
    let mut clone = git(tools)?;
    clone.args(["clone", "--bare", "--quiet", "--template=", "--", url]).arg(folder.path());
    run(tools, clone, url).await.map(|_| folder)
}

async fn commit_in(tools: &Toolbox, repository: &Path, reference: &str) -> Result<Option<String>> {
    let mut find = git(tools)?;
    find.arg("--git-dir").arg(repository);
    find.args(["rev-parse", "--verify", "--quiet", &format!("{reference}^{{commit}}")]);
    let output = tools.run(find).await?;
    Ok(output.succeeded.then(|| output.stdout.trim().to_owned()))
}

fn git(tools: &Toolbox) -> Result<Command> {
    let program = tools.find("git").ok_or_else(|| {
        failure!(RuntimeMissing, packages_tool_missing(tool = "git"), next_packages_put_on_path)
    })?;
    let mut git = tools.command(program);
    git.env("GIT_TERMINAL_PROMPT", "0").env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    Ok(git)
}

async fn run(tools: &Toolbox, git: Command, url: &str) -> Result<String> {
    let output = tools.run(git).await?;
    if output.succeeded {
        return Ok(output.stdout);
    }
    Err(failure!(DownloadFailed, packages_git_unreadable(url), next_packages_check_git)
        .with_output(&output.last_lines()))
}

fn no_such_reference(url: &str, reference: &str) -> Error {
    failure!(PackageNotFound, packages_git_no_reference(url, reference), next_packages_check_name)
}
