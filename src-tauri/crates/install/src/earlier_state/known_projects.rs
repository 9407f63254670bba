//! The projects that a server's earlier state names.
//!
//! Some servers delete, as they start, what they have saved about a folder that seems to be gone. So these projects
//! appear in the sandbox as empty folders from the first start on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use plugyard_api::Result;
use plugyard_manifest::{Permission, Plan};
use plugyard_runtime::confinement::Confinement;
use plugyard_state::Store;
use plugyard_state::paths::checkout_around;
use walkdir::WalkDir;

const MAX_FILES: usize = 5000;
const MAX_READ_BYTES: u64 = 64 * 1024 * 1024;
const MAX_MENTIONS: usize = 2000;
const MAX_PATH_BYTES: usize = 300;

/// Searches what `plan` carries over, and the dot folders that it may change and `installed` may not.
pub fn note_known_projects(
    store: &Store,
    confinement: &Confinement,
    plan: &Plan,
    installed: Option<&Plan>,
) -> Result<()> {
    let home = &confinement.paths.user_home;
    let is_new_state = |permission: &&Permission| {
        matches!(permission, Permission::Write(path) if path.starts_with("~/."))
            && installed.is_none_or(|installed| !installed.manifest.permissions.contains(permission))
    };
    let granted = plan.manifest.permissions.iter().filter(is_new_state).filter_map(|held| held.path(home));
    let places = plan.carried.iter().map(|carried| PathBuf::from(&carried.from)).chain(granted);
    let folders: BTreeSet<_> =
        mentions(places, home).iter().filter_map(|text| longest_folder(text)).collect();
    let is_visible = |folder: &&PathBuf| {
        folder.strip_prefix(home).is_ok_and(|inside| !inside.to_string_lossy().starts_with('.'))
    };
    let projects = folders.iter().filter(is_visible).filter_map(|folder| confinement.project_at(folder));
    // A project's many folders count as one, since each takes a mount.
    let top_of =
        |folder: &Path| Some(checkout_around(folder).filter(|top| !home.starts_with(top))?.to_owned());
    let projects: BTreeSet<_> = projects.map(|folder| top_of(&folder).unwrap_or(folder)).collect();
    projects.iter().try_for_each(|project| store.note_served_project(&plan.name, project))
}

/// Each text in those files that begins with the home folder's path. A database is searched like any other file.
fn mentions(places: impl Iterator<Item = PathBuf>, home: &Path) -> BTreeSet<String> {
    let start = format!("{}/", home.display());
    let files = places.flat_map(|place| WalkDir::new(place).into_iter().flatten());
    let (mut found, mut room) = (BTreeSet::new(), MAX_READ_BYTES);
    for file in files.filter(|entry| entry.file_type().is_file()).take(MAX_FILES) {
        let Some(size) = file.metadata().ok().map(|found| found.len()).filter(|size| *size <= room) else {
            continue;
        };
        room -= size;
        let bytes = fs_err::read(file.path()).unwrap_or_default();
        for at in memchr::memmem::find_iter(&bytes, &start) {
            let rest =
                bytes[at..].split(|byte| byte.is_ascii_control() || *byte == b'"').next().unwrap_or_default();
            if found.len() < MAX_MENTIONS {
                found.insert(String::from_utf8_lossy(&rest[..rest.len().min(MAX_PATH_BYTES)]).into_owned());
            }
        }
    }
    found
}

/// In a database, nothing marks where a path ends.
fn longest_folder(text: &str) -> Option<PathBuf> {
    let ends = text.char_indices().rev().map(|(at, character)| at + character.len_utf8());
    ends.map(|end| Path::new(&text[..end])).find(|path| path.is_dir()).map(|path| path.components().collect())
}
