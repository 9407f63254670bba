//! Whether one write inside a write grant touches something protected, whether that exists yet or not.
//!
//! No rename can make a file protected, since a protected name is never a rename's target. So a file that was
//! opened for writing stays harmless for as long as it is open.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::{IN_GIT_FOLDER, NAMES, Protected, git, is_one_of};
use crate::policy::resolve;

/// Packages come with their authors' editor settings, and nobody opens one as a project.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];
/// In any folder, these send git to the hooks or settings of another.
const GIT_POINTERS: [&str; 2] = ["commondir", "config.worktree"];
/// Below these folders of a git folder, names are those of branches.
const GIT_REFERENCES: [&str; 2] = ["refs", "logs"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Act {
    /// Makes or changes a file.
    Write,
    MakeFolder,
    Remove,
    /// Either end of a rename, or a new link. That also decides what lies below the name.
    Move,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ruling {
    Allowed,
    Protected,
    Credentials,
    /// The file is a repository's `config`, which is judged by its content.
    GitConfig,
    /// The file is the first `HEAD` of a folder, which git may then take for a bare repository.
    NewRepository,
}

/// Where the program's `/` is found. The default is this process's own.
#[derive(Default)]
pub(crate) struct Disk(pub PathBuf);

impl Disk {
    pub fn at(&self, path: &Path) -> PathBuf {
        let mut whole = self.0.clone().into_os_string();
        whole.push(path);
        whole.into()
    }

    fn kind(&self, path: &Path) -> Option<fs::FileType> {
        self.at(path).symlink_metadata().ok().map(|found| found.file_type())
    }

    /// `HEAD` alone decides, since a socket would do for `objects`, and those are made unjudged.
    fn may_be_git_folder(&self, folder: &Path) -> bool {
        has_name(folder, &[".git"])
            || self.kind(&folder.join("HEAD")).is_some_and(|kind| kind.is_file() || kind.is_symlink())
    }
}

pub(crate) struct WriteRules {
    protected: Protected,
    /// The real path of each write grant.
    grants: Vec<PathBuf>,
    credential_stores: Vec<PathBuf>,
}

impl WriteRules {
    pub fn new(protected: Protected, grants: Vec<PathBuf>, credential_stores: Vec<PathBuf>) -> Self {
        Self { protected, grants, credential_stores }
    }

    /// The innermost grant around `path`. Only the names below it count, so what is granted by name is open.
    pub fn grant_around(&self, path: &Path) -> Option<&Path> {
        self.grants.iter().filter(|grant| path.starts_with(grant)).max().map(PathBuf::as_path)
    }

    /// `path` has no link before its last name.
    pub fn judge(&self, disk: &Disk, path: &Path, act: Act) -> Ruling {
        let Some(grant) = self.grant_around(path).filter(|grant| *grant != path && !holds_checkouts(grant))
        else {
            return Ruling::Allowed;
        };
        let touches = |place: &PathBuf| {
            place != grant
                && place.starts_with(grant)
                && (path.starts_with(place) || (act == Act::Move && place.starts_with(path)))
        };
        if self.credential_stores.iter().any(touches) {
            return Ruling::Credentials;
        }
        let mut folders: Vec<_> =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(grant)).collect();
        folders.reverse();
        // The repository may be in a wider grant than its hooks are.
        let checkouts = path.ancestors().skip(1).take_while(|folder| self.grant_around(folder).is_some());
        let moved_hooks = |checkout: &Path| {
            let named = git::hooks_path(&disk.at(&checkout.join(".git")))?;
            let in_home = named.strip_prefix("~").map(|rest| self.protected.home.join(rest));
            Some(resolve(&in_home.unwrap_or_else(|_| checkout.join(&named))))
        };
        // A `.git` file says where the repository is, and so which hooks run.
        let points_git_elsewhere = has_name(path, &GIT_POINTERS)
            || (has_name(path, &[".git"])
                && (act == Act::Move || !self.grants.iter().any(|grant| holds_checkouts(grant))));
        // An empty folder runs nothing, and the file that is then refused in it makes a narrower question.
        let is_protected = act != Act::MakeFolder
            && (names_outside_packages(path, grant).any(|name| is_one_of(name, &NAMES))
                || points_git_elsewhere
                || self.protected.places.iter().any(touches)
                || checkouts.filter_map(moved_hooks).any(|hooks| touches(&hooks)));
        if is_protected { Ruling::Protected } else { judge_in_git_folder(disk, &folders, path, act) }
    }

    /// The protected name that would come out of a folder of packages, if `from` were renamed to `to`.
    pub fn brought_out(&self, disk: &Disk, from: &Path, to: &Path) -> Option<PathBuf> {
        let is_in_packages = |path: &Path| {
            let rest = self.grant_around(path).and_then(|grant| path.strip_prefix(grant).ok());
            rest.is_some_and(|rest| rest.iter().any(is_package_folder))
        };
        if !is_in_packages(from) || is_in_packages(to) || !disk.kind(from)?.is_dir() {
            return None;
        }
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            let Ok(entries) = fs::read_dir(disk.at(&from.join(&folder))) else { return Some(to.to_owned()) };
            for entry in entries.flatten() {
                let name = entry.file_name();
                if is_one_of(&name, &NAMES) {
                    return Some(to.join(folder).join(name));
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_package_folder(&name) {
                    folders.push(folder.join(name));
                }
            }
        }
        None
    }
}

/// `folders` are those around `path` in its grant, outermost first.
fn judge_in_git_folder(disk: &Disk, folders: &[&Path], path: &Path, act: Act) -> Ruling {
    for folder in folders {
        let Some(name) = path.iter().nth(folder.iter().count()) else { continue };
        if is_one_of(name, &GIT_REFERENCES) && has_name(folder, &[".git"]) {
            // Nothing in there has been judged, so no folder may leave.
            let moves_folder = act == Act::Move && disk.kind(path).is_some_and(|kind| kind.is_dir());
            return if moves_folder { Ruling::Protected } else { Ruling::Allowed };
        }
        if !is_one_of(name, &IN_GIT_FOLDER) || !disk.may_be_git_folder(folder) {
            continue;
        }
        let is_inert_hook = act == Act::MakeFolder || git::is_sample(path);
        return if is_one_of(name, &["hooks"]) && is_inert_hook {
            Ruling::Allowed
        } else if is_one_of(name, &["config"]) && path.parent() == Some(folder) {
            Ruling::GitConfig
        } else {
            Ruling::Protected
        };
    }
    let Some(folder) = path.parent().filter(|_| matches!(act, Act::Write | Act::Move)) else {
        return Ruling::Allowed;
    };
    let ignores_case = || ["CONFIG", "HOOKS"].iter().any(|name| disk.kind(&folder.join(name)).is_some());
    let is_head = path.ends_with("HEAD") || (has_name(path, &["HEAD"]) && ignores_case());
    if is_head && !disk.may_be_git_folder(folder) { Ruling::NewRepository } else { Ruling::Allowed }
}

/// Whoever may change these can already choose a checkout's hooks, and needs to write its `.git` file.
fn holds_checkouts(grant: &Path) -> bool {
    grant.ends_with(".git/worktrees") || grant.ends_with(".git/modules")
}

fn has_name(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| is_one_of(name, names))
}

fn is_package_folder(name: &OsStr) -> bool {
    PACKAGE_FOLDERS.iter().any(|known| name == *known)
}

fn names_outside_packages<'a>(path: &'a Path, grant: &Path) -> impl Iterator<Item = &'a OsStr> + use<'a> {
    path.iter().skip(grant.iter().count()).take_while(|name| !is_package_folder(name))
}

#[cfg(all(test, unix))]
mod tests {
    use super::Act::{MakeFolder, Move, Remove, Write};
    use super::*;
    use crate::Policy;

    #[test]
    fn what_other_programs_run_is_refused_and_the_rest_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        for (path, text) in [
            ("app/.git/config", "[core]\n\thooksPath = tools/hooks\n"),
            ("app/.git/refs/remotes/origin/HEAD", ""),
            ("app/bare/HEAD", ""),
            ("app/node_modules/a/.vscode/tasks.json", ""),
        ] {
            fs::create_dir_all(home.join(path).parent().unwrap()).unwrap();
            fs::write(home.join(path), text).unwrap();
        }
        let protected = vec![home.join(".config/Editor/User/mcp.json")];
        let policy = Policy { user_home: home.clone(), protected, ..Policy::default() };
        let grants = ["app", "app/named/.envrc", ".config"].map(|name| home.join(name)).into();
        let rules = WriteRules::new(policy.protection(), grants, vec![home.join(".config/gh")]);

        for (path, act, ruling) in [
            ("app/src/config", Write, Ruling::Allowed),
            ("app/.vscode", MakeFolder, Ruling::Allowed),
            ("app/.git/hooks/update.sample", Write, Ruling::Allowed),
            ("app/.git/refs/remotes/origin/config", Move, Ruling::Allowed),
            ("app/named/.envrc", Move, Ruling::Allowed),
            ("app/node_modules/b/.idea/a.xml", Write, Ruling::Allowed),
            ("app/a/b/.ENVRC", Write, Ruling::Protected),
            ("app/.git/refs/remotes", Move, Ruling::Protected),
            ("app/.vscode", Move, Ruling::Protected),
            ("app/new/.git", Write, Ruling::Protected),
            ("app/new/commondir", Write, Ruling::Protected),
            ("app/new/.git/hooks", Move, Ruling::Protected),
            ("app/bare/hooks/update", Remove, Ruling::Protected),
            ("app/tools/hooks/pre-commit", Write, Ruling::Protected),
            ("app/tools", Move, Ruling::Protected),
            (".config/Editor", Move, Ruling::Protected),
            (".config/gh", MakeFolder, Ruling::Credentials),
            ("app/bare/config", Write, Ruling::GitConfig),
            ("app/other/HEAD", Move, Ruling::NewRepository),
        ] {
            assert_eq!(rules.judge(&Disk::default(), &home.join(path), act), ruling, "{path}");
        }
        let brought_out =
            |to| rules.brought_out(&Disk::default(), &home.join("app/node_modules/a"), &home.join(to));
        assert_eq!(brought_out("app/a"), Some(home.join("app/a/.vscode")));
        assert_eq!(brought_out("app/node_modules/.a-old"), None);
    }
}
