//! `uv run` in a local project, which would first write to the project's environment and download packages.

use std::path::Path;

use plugyard_api::{Result, failure, message};
use plugyard_manifest::{Manifest, Warning, WarningCode};

/// With these, `uv run` leaves the project's environment alone.
const WITHOUT_SYNC: [&str; 4] = ["--no-sync", "--no-project", "--isolated", "--script"];

/// The arguments of `uv run` for a sandbox, where the environment is used as it is, and the note that says so.
/// `None` for any other command.
pub fn without_sync(manifest: &Manifest, project: &Path) -> Result<Option<(Vec<String>, Warning)>> {
    let server = &manifest.server;
    let program = server.command.as_deref().and_then(|command| Path::new(command).file_stem());
    let syncs = program.is_some_and(|program| program == "uv")
        && project.join("pyproject.toml").is_file()
        && !server.args.iter().any(|word| WITHOUT_SYNC.contains(&word.as_str()));
    let Some(run) = server.args.iter().position(|word| word == "run").filter(|_| syncs) else {
        return Ok(None);
    };
    // A member of a workspace shares the environment above it.
    let has_environment = project.ancestors().any(|folder| folder.join(".venv").is_dir())
        || manifest.setting("UV_PROJECT_ENVIRONMENT").is_some();
    if !has_environment {
        return Err(failure!(SourceNotFound, packages_no_environment(project), next_packages_uv_sync));
    }
    let mut args = server.args.clone();
    args.insert(run + 1, "--no-sync".to_owned());
    Ok(Some((args, Warning::new(WarningCode::Imported, message!(packages_uv_sync_note(project))))))
}
