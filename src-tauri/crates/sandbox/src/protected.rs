//! Files that other programs execute. A write grant on a folder around them must not open them.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

/// Protected in any folder, with all that is in them.
pub(crate) const NAMES: [&str; 27] = [
    ".bashrc",
    ".bash_aliases",
    ".bash_profile",
    ".bash_login",
    ".bash_logout",
    ".profile",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".zlogin",
    ".zlogout",
    ".envrc",
    ".gitconfig",
    ".githooks",
    ".husky",
    ".mcp.json",
    ".claude",
    ".claude.json",
    ".codex",
    ".cursor",
    ".gemini",
    ".idea",
    ".vscode",
    ".zed",
    "opencode.json",
    "opencode.jsonc",
    "claude_desktop_config.json",
];

/// Protected inside a `.git` folder. `modules` and `worktrees` hold more configuration.
pub(crate) const IN_GIT_FOLDER: [&str; 7] =
    ["hooks", "config", "config.worktree", "commondir", "gitdir", "modules", "worktrees"];

/// Protected below the home folder, beyond its own dot files.
pub(crate) const IN_HOME: [&str; 20] = [
    "bin",
    ".local/bin",
    ".local/share/applications",
    ".local/share/systemd",
    ".config/autostart",
    ".config/environment.d",
    ".config/systemd",
    ".config/fish",
    ".config/git",
    ".config/Claude",
    ".config/Code",
    ".config/devin",
    ".config/goose",
    ".config/opencode",
    ".config/zed",
    "Library/LaunchAgents",
    "Library/Application Support/Claude",
    "Library/Application Support/Code",
    ".ssh/authorized_keys",
    ".ssh/config",
];

/// Where passwords, tokens and private keys are kept, below the home folder.
const CREDENTIALS: [&str; 22] = [
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".password-store",
    ".vault-token",
    ".mozilla",
    ".cargo/credentials.toml",
    ".config/gcloud",
    ".config/gh",
    ".config/git/credentials",
    ".config/google-chrome",
    ".config/chromium",
    "Library/Application Support/Google/Chrome",
    "Library/Application Support/Firefox",
];

/// The search must not hold up a start, so it goes breadth first and ends after this many folders.
const MAX_FOLDERS_SEARCHED: usize = 2000;
/// Each mount slows the next, so further repositories get one mount, which makes all of `.git` read-only.
const MAX_WRITABLE_REPOSITORIES: usize = 32;
const MAX_GIT_CONFIG_BYTES: u64 = 1024 * 1024;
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

/// Also a bare repository, and the folder that a repository keeps for a worktree or a submodule.
pub(crate) fn is_git_folder(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    folder.ends_with(".git") || (has("HEAD") && (has("objects") || has("commondir")))
}

/// `hooks` and `commondir` are listed even if missing, so that they can be made before a plugin makes them.
fn in_git_folder(git: &Path) -> Vec<PathBuf> {
    let is_repository = git.join("HEAD").exists();
    let must_exist = |path: &Path| path.ends_with("hooks") || (is_repository && path.ends_with("commondir"));
    let named = IN_GIT_FOLDER.iter().map(|name| git.join(name));
    named.filter(|path| must_exist(path) || path.symlink_metadata().is_ok()).chain(moved_hooks(git)).collect()
}

/// The folder that `core.hooksPath` names, if it exists.
fn moved_hooks(git: &Path) -> Option<PathBuf> {
    let config = git.join("config");
    // A pipe of that name would never end.
    config.metadata().ok().filter(|file| file.is_file() && file.len() < MAX_GIT_CONFIG_BYTES)?;
    let text = fs::read_to_string(config).ok()?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let (_, folder) = settings.rfind(|(key, _)| key.trim().eq_ignore_ascii_case("hookspath"))?;
    git.parent()?.join(folder.trim().trim_matches('"')).canonicalize().ok()
}

/// The protected paths of the home folder, each where it really is: dot files are often links into a
/// folder that might be granted.
pub(crate) fn of_home(home: &Path) -> Vec<PathBuf> {
    NAMES.iter().chain(&IN_HOME).filter_map(|name| home.join(name).canonicalize().ok()).collect()
}

/// Whether `path` is a known store of credentials, lies in one or holds one.
pub fn holds_credentials(path: &Path, home: &Path) -> bool {
    CREDENTIALS
        .iter()
        .map(|name| home.join(name))
        .any(|store| path.starts_with(&store) || store.starts_with(path))
}

/// Whether `path` itself is one of the protected files or folders, going by its name.
pub fn is_protected(path: &Path, home: &Path) -> bool {
    NAMES.iter().any(|name| path.ends_with(name))
        || IN_GIT_FOLDER.iter().any(|name| path.ends_with(Path::new(".git").join(name)))
        || IN_HOME.iter().any(|name| path == home.join(name))
}

/// Whether a write grant of `folder` leaves `path` read-only, now or once it exists. Naming `path` then opens it.
pub fn is_protected_in(folder: &Path, path: &Path, home: &Path) -> bool {
    let Ok(rest) = path.strip_prefix(folder) else { return false };
    let has_such_a_name = rest.iter().any(|name| name == ".git" || NAMES.iter().any(|known| name == *known));
    let in_home = path.strip_prefix(home).unwrap_or(Path::new(""));
    let is_home_wide = home.starts_with(folder)
        && in_home.iter().next().is_some_and(|name| is_home_configuration(&name.to_string_lossy()));
    let is_found = || {
        let found = find_in(folder, |_| false).into_iter().map(|found| found.canonicalize().unwrap_or(found));
        let in_home = IN_HOME.iter().map(|name| home.join(name)).chain(of_home(home));
        found.chain(in_home).any(|protected| {
            protected != folder && protected.starts_with(folder) && path.starts_with(protected)
        })
    };
    path != folder && (has_such_a_name || is_home_wide || is_found())
}

/// Whether an entry directly in the home folder stays read-only when the whole home folder is granted.
pub(crate) fn is_home_configuration(name: &str) -> bool {
    name.starts_with('.') || name == "bin"
}
