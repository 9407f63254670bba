//! Finds the protected files that exist at a start, so that they can be mounted read-only.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use super::git::{hooks_path, is_git_folder};
use super::{IN_GIT_FOLDER, NAMES};

/// The search must not hold up a start, so it goes breadth first and ends after this many folders.
const MAX_FOLDERS_SEARCHED: usize = 2000;
/// Each mount slows the next, so further repositories get one mount, which makes all of `.git` read-only.
const MAX_WRITABLE_REPOSITORIES: usize = 32;
const NOT_SEARCHED: [&str; 5] = ["node_modules", "target", "__pycache__", ".venv", ".cache"];

/// The protected paths that exist in `folder`, without following links.
pub(crate) fn find_in(folder: &Path, skip: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut queue) = (Vec::new(), VecDeque::from([folder.to_owned()]));
    if is_git_folder(folder) {
        return in_git_folder(folder);
    }
    let mut repositories = 0;
    for _ in 0..MAX_FOLDERS_SEARCHED {
        let Some(folder) = queue.pop_front() else { break };
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            match entry.file_name().to_str().unwrap_or_default() {
                ".git" if is_folder && repositories < MAX_WRITABLE_REPOSITORIES => {
                    repositories += 1;
                    found.extend(in_git_folder(&entry.path()));
                }
                // A `.git` file says where the repository is, and so which hooks run.
                name if name == ".git" || NAMES.contains(&name) => found.push(entry.path()),
                name if is_folder && !NOT_SEARCHED.contains(&name) && !skip(&entry.path()) => {
                    queue.push_back(entry.path())
                }
                _ => {}
            }
        }
    }
    found
}

/// `hooks` and `commondir` are listed even if missing, so that they can be made before a plugin makes them.
fn in_git_folder(git: &Path) -> Vec<PathBuf> {
    let is_repository = git.join("HEAD").exists();
    let must_exist = |path: &Path| path.ends_with("hooks") || (is_repository && path.ends_with("commondir"));
    let named = IN_GIT_FOLDER.iter().map(|name| git.join(name));
    let moved_hooks = hooks_path(git).and_then(|folder| git.parent()?.join(folder).canonicalize().ok());
    named.filter(|path| must_exist(path) || path.symlink_metadata().is_ok()).chain(moved_hooks).collect()
}
