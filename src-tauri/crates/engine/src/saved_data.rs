//! Lists what a plugin has saved, so that the user is told before it is deleted or left behind.

use std::path::Path;

use plugyard_api::SavedData;
use plugyard_manifest::Plan;
use plugyard_state::Store;
use walkdir::WalkDir;

const FILES_NAMED: usize = 8;
const CACHES: [&str; 3] = [".cache", ".npm", "__pycache__"];

/// What is in the plugin's data folder, and what it has saved among its own code, which only an unconfined one can.
pub fn of(store: &Store, plan: &Plan, deletes_data: bool, deletes_code: bool) -> Vec<SavedData> {
    let installed =
        if plan.enforced.files { None } else { store.file_hashes(&plan.install_folder).ok().flatten() };
    let beside_code = installed.and_then(|installed| {
        list(plan, &plan.install_folder, deletes_code, |file| !installed.contains_key(file))
    });
    list(plan, &plan.data_folder, deletes_data, |_| true).into_iter().chain(beside_code).collect()
}

fn list(plan: &Plan, folder: &str, is_deleted: bool, is_saved: impl Fn(&str) -> bool) -> Option<SavedData> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let entries = walk.filter_entry(|entry| CACHES.iter().all(|cache| entry.file_name() != *cache)).flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0))
        .filter_map(|entry| {
            Some(entry.path().strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/"))
        })
        .filter(|file| is_saved(file))
        .collect();
    files.sort_by_cached_key(|file| (Path::new(file).components().count(), file.clone()));
    let file_count = files.len() as u32;
    files.truncate(FILES_NAMED);
    (file_count > 0).then(|| SavedData {
        plugin: plan.name.clone(),
        folder: folder.to_owned(),
        files,
        file_count,
        is_deleted,
    })
}
