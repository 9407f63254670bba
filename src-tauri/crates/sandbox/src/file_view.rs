//! Tells which of a program's file operations its sandbox stands in the way of.
//!
//! This only explains: the mounts are what refuses. So it goes by a path's spelling, and may be racy.

use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use crate::layout::{Layout, Node};
use crate::verdict::{Intent, Refusal, Relevance, Verdict};
use crate::{Access, Policy, Protected, probed, protected};

pub(crate) struct FileView {
    pub layout: Layout,
    pub home: PathBuf,
    pub protected: Protected,
    /// The credential stores that lie inside a wider grant.
    credential_stores: Vec<PathBuf>,
    gone: Vec<PathBuf>,
    working_folder: Option<PathBuf>,
    search_path: Vec<PathBuf>,
    /// The runtime's folders, which are read-only whatever the user grants.
    runtime: Vec<PathBuf>,
    /// Reading below these folders is never refused. Each ends with a slash.
    readable: Vec<Vec<u8>>,
    /// The few places below `readable` where reading may be refused.
    unreadable: Vec<Vec<u8>>,
}

impl FileView {
    pub fn new(layout: Layout, policy: &Policy) -> Self {
        let bound = layout
            .iter()
            .filter(|(_, node)| matches!(node, Node::Bind { .. }))
            .map(|(path, _)| path.as_path());
        let mut outermost: Vec<&Path> = Vec::new();
        for path in probed::SYSTEM_FOLDERS.iter().map(Path::new).chain(bound) {
            if !outermost.iter().any(|outer| path.starts_with(outer)) {
                outermost.push(path);
            }
        }
        let credential_stores = policy.hidden_credential_stores();
        Self {
            unreadable: credential_stores
                .iter()
                .map(|store| store.as_os_str().as_encoded_bytes().to_vec())
                .collect(),
            credential_stores,
            protected: policy.protection(),
            gone: policy.gone.clone(),
            readable: outermost
                .iter()
                .map(|path| [path.as_os_str().as_encoded_bytes(), b"/"].concat())
                .collect(),
            home: policy.real_home(),
            working_folder: policy.working_folder.clone(),
            search_path: policy.search_path.clone(),
            runtime: policy
                .runtime
                .iter()
                .chain(&policy.programs)
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            layout,
        }
    }

    /// The quick answer for most of what a runtime reads.
    pub fn is_surely_readable(&self, path: &[u8]) -> bool {
        self.readable.iter().any(|folder| path.starts_with(folder))
            && !path.windows(3).any(|part| part == b"/..")
            && !self.unreadable.iter().any(|store| path.starts_with(store))
    }

    /// Whether `path` is in a credential store that a wider grant hides, and is not granted by name.
    pub fn is_in_hidden_store(&self, path: &Path) -> bool {
        let is_named = |store: &Path| matches!(self.node_at(path), Some((mount, Node::Bind { .. })) if mount.starts_with(store));
        self.credential_stores.iter().any(|store| path.starts_with(store) && !is_named(store))
    }

    /// Whether `path` is in a grant that is gone, and no wider grant lets it do this there.
    pub fn is_gone(&self, path: &Path, intent: Intent) -> bool {
        self.gone.iter().any(|gone| path.starts_with(gone))
            && !self.node_at(path).is_some_and(|(_, node)| {
                node.is_writable() || (!intent.writes() && matches!(node, Node::Bind { .. }))
            })
    }

    /// `path` without `..`, and with the sandbox's own links followed.
    pub fn normalize(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        match self.node_at(&plain) {
            Some((link, Node::Link(target))) => rebased(&plain, link, target),
            _ => plain,
        }
    }

    /// The innermost mount that holds `path`.
    pub fn node_at<'a>(&self, path: &'a Path) -> Option<(&'a Path, &Node)> {
        path.ancestors().find_map(|ancestor| Some((ancestor, self.layout.get(ancestor)?)))
    }

    fn has_mounts_below(&self, path: &Path) -> bool {
        let mut later = self.layout.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.next().is_some_and(|(other, _)| other.starts_with(path))
    }

    /// Where the program's `path` really is, if that is not the user's file of the same name.
    pub fn private_path(&self, path: &Path) -> Option<PathBuf> {
        let (mount, Node::Own { source }) = self.node_at(path)? else { return None };
        Some(rebased(path, mount, source))
    }

    /// Judges an operation that was seen, and passes over what every runtime probes. `path` is normalized.
    pub fn judge(&self, path: &Path, intent: Intent) -> Verdict {
        let mut verdict = self.judge_plainly(path, intent);
        if self.is_gone(path, intent) {
            return verdict;
        }
        let is_in_project = self.working_folder.as_ref().is_some_and(|folder| path.starts_with(folder));
        let is_on_the_way = !intent.writes() && self.has_mounts_below(path) && !is_in_project;
        let is_bound = matches!(self.node_at(path), Some((_, Node::Bind { .. })));
        if is_on_the_way
            && !is_bound
            && intent != Intent::Look
            && self.layout.contains_key(&path.join(".git"))
        {
            // git would take every file of that checkout for deleted.
            return Verdict { refusal: self.refusal(path, intent), must_fail: true, writes_privately: false };
        }
        if is_on_the_way {
            let listed = verdict.refusal.filter(|_| intent == Intent::Read);
            verdict.refusal = listed.map(|refusal| Refusal { relevance: Relevance::IfNamed, ..refusal });
        } else if self.is_in_hidden_store(path) {
            if !intent.writes() && probed::is_routine(path, &self.home, is_in_project) {
                verdict.refusal =
                    verdict.refusal.map(|refusal| Refusal { relevance: Relevance::IfFailed, ..refusal });
            }
        } else if probed::is_routine(path, &self.home, is_in_project) {
            verdict.refusal = verdict.refusal.filter(|refusal| {
                refusal.protected.is_some()
                    && path.starts_with(&self.home)
                    && !probed::is_cache(path, &self.home)
            });
        }
        verdict
    }

    pub fn judge_plainly(&self, path: &Path, intent: Intent) -> Verdict {
        if self.is_gone(path, intent) {
            let (path, access) = (path.to_owned(), intent.access());
            let refusal =
                Refusal { path, access, is_folder: false, protected: None, relevance: Relevance::Always };
            return Verdict { refusal: Some(refusal), must_fail: true, writes_privately: false };
        }
        let refusal = match self.node_at(path) {
            // A store's own name shows, as in a listing of the folder around it.
            _ if self.is_in_hidden_store(path) => self.refusal(path, intent).filter(|_| {
                intent != Intent::Look || self.credential_stores.iter().all(|store| store != path)
            }),
            Some((
                _,
                Node::Bind { access: Access::Write, .. } | Node::Hidden { .. } | Node::Proc | Node::Dev,
            )) => None,
            Some((_, Node::Bind { .. } | Node::File(_))) if !intent.writes() => None,
            Some((mount, Node::Bind { .. })) if self.runtime.iter().any(|runtime| runtime == mount) => None,
            Some((mount, Node::Own { .. } | Node::Private)) => return self.judge_own(path, mount, intent),
            Some((mount, Node::Empty)) if mount == path && matches!(intent, Intent::Look | Intent::Enter) => {
                None
            }
            _ => self.refusal(path, intent),
        };
        Verdict { refusal, ..Verdict::default() }
    }

    /// Judges an operation in the program's own home or temp folder. It matters only if the user has that path too.
    fn judge_own(&self, path: &Path, mount: &Path, intent: Intent) -> Verdict {
        if path == mount {
            let lists_home = intent == Intent::Read && mount == self.home;
            return Verdict {
                refusal: self.refusal(path, intent).filter(|_| lists_home),
                ..Verdict::default()
            };
        }
        let is_visible =
            mount == self.home && !first_name_in(path, mount).is_some_and(|name| name.starts_with('.'));
        let own = self.private_path(path);
        if is_visible
            || (mount == self.home
                && protected::NAMES.iter().any(|name| path == mount.join(name))
                && intent != Intent::CreateFolder)
        {
            let has_own = !is_visible && own.as_deref().is_some_and(has_content);
            let must_fail = intent.writes()
                && !has_own
                && !(intent == Intent::CreateFolder && self.has_mounts_below(path));
            let refusal = self.refusal(path, intent).filter(|_| !has_own);
            return Verdict { refusal, must_fail, writes_privately: false };
        }
        let means_the_users = match intent {
            Intent::CreateFolder => false,
            _ if own.as_deref().is_some_and(has_content) => false,
            Intent::CreateFile => {
                let lacks_folder =
                    own.as_deref().and_then(Path::parent).is_some_and(|folder| !folder.exists());
                path.is_file() || lacks_folder
            }
            Intent::Look | Intent::Enter | Intent::Read | Intent::Change => {
                !own.is_some_and(|own| own.is_dir())
            }
        };
        let refusal = self.refusal(path, intent).filter(|_| means_the_users);
        Verdict { refusal, must_fail: false, writes_privately: intent.writes() }
    }

    /// `None` if the operation would have failed outside the sandbox too, or had nothing to do.
    fn refusal(&self, path: &Path, intent: Intent) -> Option<Refusal> {
        let found = path.metadata().ok();
        // No grant opens a socket or a device.
        if found.as_ref().is_some_and(|found| !found.is_file() && !found.is_dir()) {
            return None;
        }
        let would_work = match intent {
            Intent::Look | Intent::Enter | Intent::Read | Intent::Change => found.is_some(),
            Intent::CreateFile => path.parent().is_some_and(Path::is_dir),
            Intent::CreateFolder => {
                found.is_none()
                    || self.node_at(path).is_none_or(|(_, node)| !matches!(node, Node::Bind { .. }))
                        && !self.has_mounts_below(path)
                        && !self.layout.contains_key(path)
            }
        };
        let is_searched = !intent.writes()
            && self.search_path.iter().any(|folder| folder == path || Some(&**folder) == path.parent());
        would_work.then(|| Refusal {
            path: path.to_owned(),
            access: intent.access(),
            is_folder: found.map_or(intent == Intent::CreateFolder, |found| found.is_dir()),
            protected: self.protected_around(path).filter(|_| intent.writes()),
            relevance: if is_searched || path.ends_with(".git/index.lock") {
                Relevance::IfFailed
            } else {
                Relevance::Always
            },
        })
    }

    /// A file is granted by itself, rather than with all the settings or hooks beside it.
    fn protected_around(&self, path: &Path) -> Option<PathBuf> {
        // A file's lock is made in order to replace that file.
        let meant = if path.extension().is_some_and(|ending| ending == "lock") {
            path.with_extension("")
        } else {
            path.to_owned()
        };
        let is_kept_read_only = self.node_at(&meant).is_some_and(|(mount, node)| {
            let around = mount.parent().and_then(|parent| self.node_at(parent));
            matches!(node, Node::Bind { access: Access::Read, .. })
                && around.is_some_and(|(_, node)| node.is_writable())
        });
        let in_project = self.working_folder.as_ref().filter(|folder| meant.starts_with(folder));
        let mut names =
            meant.ancestors().take_while(|folder| in_project.is_none_or(|project| folder != project));
        (is_kept_read_only || names.any(|folder| self.protected.includes(folder))).then_some(meant)
    }
}

fn rebased(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.components().chain(path.components().skip(from.components().count())).collect()
}

fn first_name_in<'a>(path: &'a Path, folder: &Path) -> Option<&'a str> {
    path.strip_prefix(folder).ok()?.iter().next()?.to_str()
}

/// An empty file may be only the place where an earlier grant was mounted.
fn has_content(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_dir() && found.len() > 0)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::Grant;
    use crate::verdict::Intent::{CreateFile, CreateFolder, Look, Read};

    #[test]
    fn only_what_the_user_would_miss_is_a_refusal() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (home, own_home) = (root.join("home"), root.join("own"));
        for path in [
            "home/app/.git/config",
            "home/taxes/a",
            "home/.mail/token",
            "home/.npmrc",
            "home/package.json",
            "home/.notes/a",
            "own/.notes/a",
        ] {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            std::fs::write(root.join(path), "x").unwrap();
        }
        let grant = Grant { path: home.join("app"), real_path: home.join("app"), access: Access::Write };
        let policy = Policy {
            user_home: home.clone(),
            own_home: Some(own_home),
            grants: vec![grant],
            ..Policy::default()
        };
        let view = FileView::new(crate::layout::plan(&policy, &[]), &policy);
        let judge = |path: &str, intent| view.judge(&view.normalize(&home.join(path)), intent);

        for (path, intent) in [
            ("taxes/a", Read),
            ("app/../taxes", Look),
            (".mail/token", Read),
            ("taxes/b", CreateFile),
            ("new", CreateFolder),
        ] {
            assert!(judge(path, intent).refusal.is_some(), "{path}");
        }
        for (path, intent) in [
            ("taxes/b", Read),
            ("app/b", CreateFile),
            (".npmrc", Read),
            ("package.json", Read),
            (".notes/a", Read),
            (".new", CreateFile),
            ("", Look),
        ] {
            assert_eq!(judge(path, intent).refusal, None, "{path}");
        }
        assert!(judge("report.txt", CreateFile).must_fail && judge(".zshrc", CreateFile).must_fail);
        assert_eq!(
            judge("app/.git/config", CreateFile).refusal.unwrap().protected,
            Some(home.join("app/.git/config"))
        );
    }
}
