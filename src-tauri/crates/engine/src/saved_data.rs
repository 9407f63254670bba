//! Lists what a plugin has saved, so that the user is told before it is deleted or left behind.

use std::path::Path;

use plugyard_api::SavedData;
use plugyard_manifest::Plan;
use plugyard_state::store::Store;
use walkdir::WalkDir;

const FILES_NAMED: usize = 8;
const CACHES: [&str; 3] = [".cache", ".npm", "__pycache__"];

pub fn in_data_folder(plan: &Plan, is_deleted: bool) -> Option<SavedData> {
    list(plan, &plan.data_folder, is_deleted, |_| true)
}

/// A plugin that is not confined can save files among its own code.
pub fn beside_code(store: &Store, plan: &Plan, is_deleted: bool) -> Option<SavedData> {
    if plan.enforced.files {
        return None;
    }
    let installed = store.file_hashes(&plan.install_folder).ok()??;
    list(plan, &plan.install_folder, is_deleted, |file| !installed.contains_key(file))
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
