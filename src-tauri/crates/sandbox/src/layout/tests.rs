use super::*;

struct Scene {
    _folder: tempfile::TempDir,
    home: PathBuf,
}

impl Scene {
    fn new(paths: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        for path in paths {
            let (parent, file) = path.rsplit_once('/').unwrap_or(("", path));
            fs::create_dir_all(home.join(parent)).unwrap();
            if !file.is_empty() {
                fs::write(home.join(path), "").unwrap();
            }
        }
        Self { _folder: folder, home }
    }

    fn tree(&self, grants: &[(&str, Access)]) -> Tree {
        let grant = |(path, access): &(&str, Access)| {
            let path: PathBuf = self.home.join(path).components().collect();
            Grant { real_path: path.clone(), path, access: *access }
        };
        let policy = Policy {
            user_home: self.home.clone(),
            own_data: vec![self.home.join("work/state/data/me")],
            hidden: vec![self.home.join("work/state")],
            credential_stores: [".ssh", ".netrc", ".config/gh"].map(|name| self.home.join(name)).into(),
            grants: grants.iter().map(grant).collect(),
            ..Policy::default()
        };
        Tree(plan(&policy, &[self.home.join("work/agent.sock")]))
    }

    fn assert(&self, tree: &Tree, expected: &[(&str, Option<Access>)]) {
        for (path, access) in expected {
            assert_eq!(tree.access_at(&self.home.join(path)), *access, "{path}");
        }
    }
}

const READ: Option<Access> = Some(Access::Read);
const WRITE: Option<Access> = Some(Access::Write);

#[test]
fn a_write_grant_opens_neither_hooks_nor_state_nor_sockets() {
    let scene =
        Scene::new(&["work/app/.git/config", "work/.mcp.json", "work/state/db", "work/agent.sock", "other/"]);
    let tree = scene.tree(&[("work", Access::Write), ("work/app", Access::Read)]);
    scene.assert(
        &tree,
        &[
            ("work/app/src", WRITE),
            ("work/app/.git/index", WRITE),
            ("work/app/.git/hooks/pre-commit", READ),
            ("work/app/.git/config", READ),
            ("work/.mcp.json", READ),
            ("work/state/db", None),
            ("work/state/data/me/file", WRITE),
            ("work/agent.sock", None),
            ("other", None),
        ],
    );
    assert!(["work/app", "work/app/.git"].iter().all(|pinned| tree.0.contains_key(&scene.home.join(pinned))));
}

#[test]
fn a_protected_file_can_be_granted_by_name() {
    let scene = Scene::new(&["work/.git/hooks/", "work/.git/config"]);
    let tree = scene.tree(&[("work", Access::Write), ("work/.git/hooks", Access::Write)]);
    scene.assert(&tree, &[("work/.git/hooks/pre-commit", WRITE), ("work/.git/config", READ)]);
}

#[test]
fn the_home_folder_keeps_its_dot_files_old_and_new() {
    let scene = Scene::new(&["notes/", "dotfiles/bashrc", ".config/"]);
    std::os::unix::fs::symlink("dotfiles/bashrc", scene.home.join(".bashrc")).unwrap();
    let tree = scene.tree(&[("", Access::Write)]);
    scene.assert(
        &tree,
        &[("notes/a", WRITE), (".zshrc", READ), (".config/a", READ), ("dotfiles/bashrc", READ)],
    );
}

#[test]
fn a_grant_that_has_become_a_link_is_left_out() {
    let scene = Scene::new(&["secret/key"]);
    std::os::unix::fs::symlink("secret", scene.home.join("work")).unwrap();
    scene.assert(&scene.tree(&[("work", Access::Write)]), &[("work/key", None), ("secret/key", None)]);
}

#[test]
fn a_credential_store_opens_only_as_far_as_it_is_named() {
    let scene = Scene::new(&[".ssh/id", ".ssh/known_hosts", ".config/gh/hosts.yml", "dotfiles/netrc"]);
    std::os::unix::fs::symlink("dotfiles/netrc", scene.home.join(".netrc")).unwrap();
    let wide = [("", Access::Write), (".config", Access::Write)];
    let closed = [(".ssh/id", None), ("dotfiles/netrc", None), (".config/other", WRITE)];
    scene.assert(&scene.tree(&wide), &[&closed[..], &[(".config/gh/hosts.yml", None)]].concat());

    let tree =
        scene.tree(&[wide, [(".ssh/known_hosts", Access::Read), (".config/gh", Access::Read)]].concat());
    scene.assert(&tree, &closed);
    scene.assert(&tree, &[(".ssh/known_hosts", READ), (".config/gh/hosts.yml", READ)]);
}
