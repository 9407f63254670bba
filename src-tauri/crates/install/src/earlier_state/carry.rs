//! Copies a server's earlier state into its plugin's data.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use plugyard_api::{Result, create_private_folder, failure};
use plugyard_manifest::{Carried, Plan};
use plugyard_state::blocking;
use plugyard_state::paths::BESIDE_CODE_FOLDER;
use walkdir::WalkDir;

/// Where a copy is made, so that one which is cut short is never taken for the server's data.
const UNFINISHED: &str = ".carrying";

/// Overwrites nothing. The plugin may be running, so no link in its data can lead a copy out of that folder.
pub async fn carry_over(plan: &Plan) -> Result<()> {
    if plan.carried.is_empty() {
        return Ok(());
    }
    let (all, data, install) =
        (plan.carried.clone(), PathBuf::from(&plan.data_folder), PathBuf::from(&plan.install_folder));
    blocking(move || {
        create_private_folder(&data)?;
        let data = Dir::open_ambient_dir(data, ambient_authority())?;
        for Carried { from, to } in &all {
            // A file that comes with the reviewed package is never replaced by an earlier copy.
            let is_shipped =
                Path::new(to).strip_prefix(BESIDE_CODE_FOLDER).is_ok_and(|file| install.join(file).exists());
            if is_shipped || data.symlink_metadata(to).is_ok() || !Path::new(from).exists() {
                continue;
            }
            copy(Path::new(from), &data, Path::new(to)).map_err(|cause| {
                failure!(Io, review_not_carried(path = from, cause), next_review_check_copy)
            })?;
        }
        Ok(())
    })
    .await
}

fn copy(from: &Path, data: &Dir, to: &Path) -> io::Result<()> {
    let _ = data.remove_dir_all(UNFINISHED).or_else(|_| data.remove_file(UNFINISHED));
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let inside = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let target: PathBuf = Path::new(UNFINISHED).iter().chain(inside).collect();
        if entry.file_type().is_dir() {
            data.create_dir(&target)?;
        } else if entry.file_type().is_file() {
            let mut original = std::fs::File::open(entry.path())?;
            let mut copy = data.create(&target)?.into_std();
            io::copy(&mut original, &mut copy)?;
            copy.set_permissions(original.metadata()?.permissions())?;
        }
    }
    to.parent().map_or(Ok(()), |folder| data.create_dir_all(folder))?;
    data.rename(UNFINISHED, data, to)
}
