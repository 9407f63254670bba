//! From a file that was refused to the permission that the user is asked for.

use std::path::{Path, PathBuf};

use plugyard_api::{BlockedKind, BlockedRequest};
use plugyard_manifest::PROJECT;
use plugyard_sandbox::{Access, Refusal};

/// These folders are too much to ask for because of one file in them.
const SHARED_IN_HOME: [&str; 5] = ["", ".config", ".local", ".local/share", ".local/state"];

/// Leaves out the folders that were only passed on the way to another, and the reads of what was also written.
///
/// A program looks for a folder before it saves in it. So a refused look counts as a write where `arguments` name a
/// new file there.
pub fn distinct(mut refusals: Vec<Refusal>, arguments: &[PathBuf]) -> Vec<Refusal> {
    for refusal in refusals.iter_mut().filter(|refusal| refusal.is_folder) {
        if arguments.iter().any(|path| path.parent() == Some(&refusal.path) && !path.exists()) {
            refusal.access = Access::Write;
        }
    }
    let mut distinct: Vec<Refusal> = Vec::new();
    for refusal in &refusals {
        let says_more = |other: &Refusal| {
            other.path.starts_with(&refusal.path)
                && other.access >= refusal.access
                && (other.path != refusal.path || other.access > refusal.access)
        };
        if !refusals.iter().any(says_more) && !distinct.iter().any(|other| other.path == refusal.path) {
            distinct.push(refusal.clone());
        }
    }
    distinct
}

/// `refusal` holds real paths. A file is saved by way of others beside it, so a write asks for its folder.
///
/// A git folder is asked for with its checkout, without which git would report every file as deleted.
/// Nothing wider than `store`, the credential store that the path is in, would open it.
pub fn request_for(
    plugin: &str,
    refusal: &Refusal,
    store: Option<&Path>,
    project: Option<&Path>,
    home: &Path,
) -> BlockedRequest {
    let Refusal { path, access, is_folder, protected, .. } = refusal;
    let is_shared = |folder: &Path| {
        home.starts_with(folder)
            || folder == Path::new("/tmp")
            || SHARED_IN_HOME.iter().any(|name| folder == home.join(name))
    };
    let checkout = path.ancestors().filter(|folder| folder.ends_with(".git")).last().and_then(Path::parent);
    let around = checkout.or(path.parent().filter(|_| *access == Access::Write && !is_folder));
    let around =
        around.filter(|folder| !is_shared(folder) && store.is_none_or(|store| folder.starts_with(store)));
    let project_around = project.filter(|project| path.starts_with(project) && store.is_none());
    let (place, folder) = match (protected, project_around, around) {
        (Some(protected), ..) => (protected.as_path(), *is_folder),
        (None, Some(folder), _) | (None, None, Some(folder)) => (folder, true),
        (None, None, None) => (path.as_path(), *is_folder),
    };
    let target = match project_around.and_then(|project| place.strip_prefix(project).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => PROJECT.to_owned(),
        Some(rest) => format!("{PROJECT}/{}", rest.display()),
        None => place.display().to_string(),
    };
    let kind = if *access == Access::Write { BlockedKind::Write } else { BlockedKind::Read };
    BlockedRequest {
        project: project.map(|project| project.display().to_string()),
        folder,
        protected: protected.is_some(),
        ..BlockedRequest::new(plugin, kind, target)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use plugyard_sandbox::Relevance;

    use super::*;

    fn refused(path: &str, access: Access) -> Refusal {
        Refusal { path: path.into(), access, is_folder: false, protected: None, relevance: Relevance::Always }
    }

    #[test]
    fn a_request_is_as_narrow_as_will_work() {
        let target =
            |refusal| request_for("p", &refusal, None, Some(Path::new("/h/app")), Path::new("/h")).target;
        assert_eq!(target(refused("/h/docs/a.txt", Access::Read)), "/h/docs/a.txt");
        assert_eq!(target(refused("/h/docs/a.txt", Access::Write)), "/h/docs");
        assert_eq!(target(refused("/h/blog/.git/HEAD", Access::Read)), "/h/blog");
        assert_eq!(target(refused("/h/a.txt", Access::Write)), "/h/a.txt");
        assert_eq!(target(refused("/h/app/src/a.js", Access::Read)), PROJECT);
        let config = Refusal {
            protected: Some("/h/app/.git/config".into()),
            ..refused("/h/app/.git/config.lock", Access::Write)
        };
        assert_eq!(target(config), "${CLIENT_PROJECT}/.git/config");
    }

    #[test]
    fn a_credential_store_is_asked_for_by_name() {
        let store = "/h/dotfiles/netrc";
        let (refusal, project) = (refused(store, Access::Write), Path::new("/h/dotfiles"));
        let request = request_for("p", &refusal, Some(Path::new(store)), Some(project), Path::new("/h"));
        assert_eq!(request.target, store);
    }

    #[test]
    fn the_way_to_a_file_is_not_asked_for() {
        let file = refused("/h/docs/a", Access::Write);
        let refusals =
            vec![refused("/h/docs", Access::Read), refused("/h/docs/a", Access::Read), file.clone()];
        assert_eq!(distinct(refusals, &[]), [file]);
    }
}
