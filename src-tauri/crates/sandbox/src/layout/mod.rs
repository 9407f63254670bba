//! Works out what a sandbox's file tree holds. It looks at the disk and changes nothing.

mod system;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use self::system::SYSTEM;
use crate::policy::{is_real, is_system_interface};
use crate::{Access, Grant, Policy, protected};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node {
    /// A path of the host. `source` holds no link, and none is followed when it is opened.
    Bind {
        source: PathBuf,
        access: Access,
    },
    /// An empty folder that lasts as long as the sandbox.
    Private,
    /// A writable folder of the program's own, in place of the user's folder at this path.
    Own {
        source: PathBuf,
    },
    /// A read-only folder that holds nothing but the way to other mounts.
    Empty,
    /// Covers a folder or a file that must not be reached.
    Hidden {
        is_folder: bool,
    },
    Link(PathBuf),
    File(String),
    Proc,
    Dev,
}

impl Node {
    pub(crate) fn is_writable(&self) -> bool {
        matches!(self, Self::Bind { access: Access::Write, .. })
    }
}

/// By path inside the sandbox. In that order parents come before their children.
pub(crate) type Layout = BTreeMap<PathBuf, Node>;

/// `sockets` are the host's Unix sockets; any that a grant would show is covered.
pub(crate) fn plan(policy: &Policy, sockets: &[PathBuf]) -> Layout {
    let mut tree = Tree::default();
    let home = policy.real_home();
    let hidden: Vec<_> = policy.real_hidden_paths().collect();
    let is_hidden = |path: &Path| hidden.iter().any(|hidden| path.starts_with(hidden));

    tree.add_grants(policy, &home, &is_hidden);
    for path in SYSTEM {
        tree.add_system(Path::new(path));
    }
    for (folder, own) in
        [(Path::new("/tmp"), &policy.own_temp), (Path::new("/var/tmp"), &None), (&home, &policy.own_home)]
    {
        if tree.access_at(folder).is_none() && folder.parent().is_some() {
            tree.0
                .insert(folder.to_owned(), own.clone().map_or(Node::Private, |source| Node::Own { source }));
        }
    }
    tree.link(&policy.user_home, &home);
    for path in &policy.runtime {
        tree.add_trusted(path);
    }
    for path in &policy.programs {
        let is_closed = |real: PathBuf| {
            tree.access_at(&real).is_none() && !is_hidden(&real) && !is_system_interface(&real)
        };
        if path.canonicalize().is_ok_and(is_closed) {
            tree.add_trusted(path);
        }
    }
    tree.hide_credentials(policy, &home, &is_hidden);
    tree.protect(policy, &is_hidden);

    for path in hidden.iter().chain(sockets) {
        if tree.access_at(path).is_some() {
            tree.0.insert(path.clone(), Node::Hidden { is_folder: path.is_dir() });
        }
    }
    // By name: these may not exist yet when a plan is shown.
    for (paths, access) in [(&policy.own_files, Access::Read), (&policy.own_data, Access::Write)] {
        paths.iter().for_each(|path| tree.bind(path, access));
    }
    policy.own_temp.iter().for_each(|path| tree.bind(path, Access::Write));
    policy.overlays.iter().for_each(|(folder, kept)| tree.overlay(folder, kept));
    for (path, text) in &policy.home_files {
        tree.add_unless_reached(home.join(path), Node::File(text.clone()));
    }
    for folder in
        policy.working_folder.iter().chain(policy.empty_folders.iter().filter(|folder| is_real(folder)))
    {
        tree.add_unless_reached(folder.clone(), Node::Empty);
    }
    tree.seal_parents(&home);
    tree.pin_parents();
    tree.0.extend([("/proc".into(), Node::Proc), ("/dev".into(), Node::Dev)]);
    tree.0
}

/// The grants with writes first and parents first: a narrower grant inside a wider one takes nothing away.
fn widest_first(policy: &Policy) -> Vec<&Grant> {
    let mut grants: Vec<_> = policy.grants.iter().collect();
    grants.sort_by_key(|grant| (std::cmp::Reverse(grant.access), &grant.real_path));
    grants
}

#[derive(Default)]
struct Tree(Layout);

impl Tree {
    fn bind(&mut self, path: &Path, access: Access) {
        self.0.insert(path.to_owned(), Node::Bind { source: path.to_owned(), access });
    }

    fn add_unless_reached(&mut self, path: PathBuf, node: Node) {
        if self.access_at(&path).is_none() {
            self.0.entry(path).or_insert(node);
        }
    }

    /// New files in `folder` go to `kept`. What is there already stays read-only.
    fn overlay(&mut self, folder: &Path, kept: &Path) {
        let Some(children) = fs::read_dir(folder).ok().filter(|_| is_real(folder)) else { return };
        self.0.insert(folder.to_owned(), Node::Own { source: kept.to_owned() });
        for child in children.flatten().map(|child| child.path()) {
            let node = fs::read_link(&child)
                .map_or(Node::Bind { source: child.clone(), access: Access::Read }, Node::Link);
            self.0.entry(child).or_insert(node);
        }
    }

    /// The folders on the way to a grant are the user's. In the program's own home or temp folder, a write to
    /// one of them would seem to succeed. Its own dot folders stay writable.
    fn seal_parents(&mut self, home: &Path) {
        let first_below_own = |path: &PathBuf| {
            let (own, node) = path.ancestors().skip(1).find_map(|parent| self.0.get_key_value(parent))?;
            let name = path.strip_prefix(own).ok()?.iter().next()?;
            let is_own = own == home && name.as_encoded_bytes().starts_with(b".");
            (matches!(node, Node::Own { .. } | Node::Private) && !is_own).then(|| own.join(name))
        };
        for parent in self.0.keys().filter_map(first_below_own).collect::<Vec<_>>() {
            self.0.entry(parent).or_insert(Node::Empty);
        }
    }

    /// How the host's `path` can be reached as things stand, if at all.
    fn access_at(&self, path: &Path) -> Option<Access> {
        match path.ancestors().find_map(|ancestor| self.0.get(ancestor))? {
            Node::Bind { access, .. } => Some(*access),
            _ => None,
        }
    }

    /// Makes a name that is a link on the host lead to the same place inside.
    fn link(&mut self, path: &Path, real_path: &Path) {
        let under_a_link =
            path.ancestors().any(|ancestor| matches!(self.0.get(ancestor), Some(Node::Link(_))));
        let holds_something = self.0.keys().any(|other| other.starts_with(path));
        if path != real_path && self.access_at(path).is_none() && !under_a_link && !holds_something {
            self.0.insert(path.to_owned(), Node::Link(real_path.to_owned()));
        }
    }

    fn add_system(&mut self, path: &Path) {
        if self.access_at(path) != Some(Access::Read) {
            self.add_trusted(path);
        }
    }

    /// Adds a path read-only. Unlike in a grant, links are followed.
    fn add_trusted(&mut self, path: &Path) {
        let Ok(real_path) = path.canonicalize() else { return };
        if self.access_at(&real_path) != Some(Access::Read) {
            self.bind(&real_path, Access::Read);
        }
        self.link(path, &real_path);
    }

    fn add_grants(&mut self, policy: &Policy, home: &Path, is_hidden: &impl Fn(&Path) -> bool) {
        let grants = widest_first(policy);
        for grant in &grants {
            self.add_grant(&grant.real_path, grant.access, home, is_hidden);
        }
        for grant in grants {
            if self.access_at(&grant.real_path).is_some() {
                self.link(&grant.path, &grant.real_path);
            }
        }
    }

    fn add_grant(&mut self, path: &Path, access: Access, home: &Path, is_hidden: &impl Fn(&Path) -> bool) {
        if is_system_interface(path)
            || is_hidden(path)
            || !is_real(path)
            || self.access_at(path) >= Some(access)
        {
            return;
        }
        let children = || fs::read_dir(path).into_iter().flatten().flatten().map(|child| child.path());
        if path.parent().is_none() {
            // The root is the sandbox's own, so that its /proc, /dev and /run are too.
            children().for_each(|child| self.add_grant(&child, access, home, is_hidden));
            return;
        }
        self.bind(path, access);
        if access == Access::Write && home.starts_with(path) {
            // A mount cannot refuse one new name, and any new dot file here might be executed. So the
            // home folder itself is read-only, and what is in it is opened piece by piece.
            self.bind(home, Access::Read);
            for child in fs::read_dir(home).into_iter().flatten().flatten() {
                if !protected::is_home_configuration(&child.file_name().to_string_lossy()) {
                    self.add_grant(&child.path(), access, home, is_hidden);
                }
            }
        }
    }

    /// What a grant or the runtime names in a store is opened again, and with no more access than it was named with.
    fn hide_credentials(&mut self, policy: &Policy, home: &Path, is_hidden: &impl Fn(&Path) -> bool) {
        for store in policy.real_credential_stores() {
            if self.access_at(&store).is_none() || !is_real(&store) {
                continue;
            }
            self.0.retain(|path, _| !path.starts_with(&store));
            self.0.insert(store.clone(), Node::Hidden { is_folder: store.is_dir() });
            for grant in widest_first(policy).into_iter().filter(|grant| grant.real_path.starts_with(&store))
            {
                self.add_grant(&grant.real_path, grant.access, home, is_hidden);
            }
            let is_inside = |path: &&PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(&store));
            policy.runtime.iter().filter(is_inside).for_each(|path| self.add_trusted(path));
        }
    }

    fn protect(&mut self, policy: &Policy, is_hidden: &impl Fn(&Path) -> bool) {
        let skip = |path: &Path| is_hidden(path) || self.access_at(path) != Some(Access::Write);
        let mut found: Vec<_> = policy
            .writable()
            .filter(|path| is_real(path))
            .flat_map(|path| protected::find_in(path, skip))
            .collect();
        if policy.writable().next().is_some() {
            found.extend(policy.protection().places().iter().filter(|place| place.exists()).cloned());
        }
        found.sort();
        for path in found {
            // For a link, what it leads to; for one that is still to be made, itself.
            let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
            let granted_by_name = policy.writable().any(|granted| *granted == real_path);
            if !granted_by_name
                && !real_path.is_symlink()
                && self.access_at(&real_path) == Some(Access::Write)
            {
                self.bind(&real_path, Access::Read);
                // What is granted by name inside a protected folder stays open, but for what is protected in it.
                let inside =
                    policy.writable().filter(|granted| granted.starts_with(&real_path) && is_real(granted));
                inside.for_each(|granted| self.bind(granted, Access::Write));
            }
        }
    }

    /// A mount point cannot be renamed. Without this, a plugin could move `.git` aside and make its own.
    fn pin_parents(&mut self) {
        let guarded = self.0.iter().filter(|(_, node)| !node.is_writable());
        let parents: Vec<_> =
            guarded.flat_map(|(path, _)| path.ancestors().skip(1)).map(Path::to_owned).collect();
        for parent in parents {
            if self.access_at(&parent) == Some(Access::Write) && !self.0.contains_key(&parent) {
                self.bind(&parent, Access::Write);
            }
        }
    }
}

#[cfg(test)]
mod tests;
