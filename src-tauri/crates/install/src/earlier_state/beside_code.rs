//! The files that a server saves beside its own code, as server-memory does with its graph.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use plugyard_api::message;
use plugyard_import::Clues;
use plugyard_manifest::{Carried, Code, Ecosystem, Permission, Plan, Warning, WarningCode};
use plugyard_sandbox::Protected;
use plugyard_state::paths::{BESIDE_CODE_FOLDER, real_path};
use walkdir::WalkDir;

use super::Search;
use crate::packages::{SourceFiles, is_source};
use crate::reader::is_executable;

const MAX_CARRIED_FILES: usize = 200;
/// A file that is this much newer than its package did not come with it.
const UNPACKING_TIME: Duration = Duration::from_secs(30);

/// The installed folders in which the code makes files. What an earlier version saved must still be found.
pub fn folders(clues: &Clues, installed: Option<&Plan>, own_code: &SourceFiles) -> Vec<String> {
    let earlier = installed.iter().flat_map(|installed| &installed.saves_beside_code);
    let kept = earlier.filter(|folder| own_code.is_empty() || holds_code(folder, own_code)).cloned();
    let named = clues.saved_beside_code.iter().filter_map(|path| installed_folder(path, own_code));
    outermost(named.chain(kept).collect())
}

/// For a project that runs in place: the data that it has made there, and never its code.
pub fn local_files(plan: &Plan, clues: &Clues, protected: &Protected) -> Vec<Permission> {
    let Code::Linked { folder } = &plan.code else { return Vec::new() };
    let Ok(folder) = real_path(Path::new(folder)) else { return Vec::new() };
    let is_data =
        |real: PathBuf| real.starts_with(&folder) && real != folder && !protected.includes_in(&folder, &real);
    let is_made = |path: &&String| real_path(Path::new(path)).is_ok_and(is_data);
    clues.saved_beside_code.iter().filter(is_made).cloned().map(Permission::Write).collect()
}

/// The nearest folder above `path` that the package comes with.
fn installed_folder(path: &str, own_code: &SourceFiles) -> Option<String> {
    let mut above = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
    let is_shared = |folder: &str| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        name == "node_modules"
            || name.starts_with('@')
            || (folder.starts_with("venv") && !folder.contains("site-packages"))
    };
    above.find(|folder| holds_code(folder, own_code)).filter(|folder| !is_shared(folder)).map(str::to_owned)
}

fn holds_code(folder: &str, own_code: &SourceFiles) -> bool {
    own_code.keys().any(|file| Path::new(file).starts_with(folder))
}

fn outermost(folders: BTreeSet<String>) -> Vec<String> {
    let is_inner =
        |folder: &String| folders.iter().any(|other| other != folder && Path::new(folder).starts_with(other));
    folders.iter().filter(|folder| !is_inner(folder)).cloned().collect()
}

impl Search<'_> {
    /// Plans to copy what the package has saved in npx's cache. Of a file in several copies, the latest counts.
    pub(super) fn find_in_npx_cache(&self, plan: &mut Plan, clues: &Clues) {
        let package = match &plan.code {
            Code::Package(package) if package.ecosystem == Ecosystem::Npm => {
                format!("node_modules/{}", package.name)
            }
            _ => return,
        };
        let mut copies = BTreeMap::<String, Vec<(SystemTime, PathBuf)>>::new();
        for install in fs_err::read_dir(self.npm_cache().join("_npx")).into_iter().flatten().flatten() {
            for (changed, file) in made_after_install(&install.path(), &package, clues) {
                let Ok(inside) = file.strip_prefix(install.path()) else { continue };
                copies.entry(inside.to_string_lossy().replace('\\', "/")).or_default().push((changed, file));
            }
        }
        let mut folders = BTreeSet::from_iter(std::mem::take(&mut plan.saves_beside_code));
        for (inside, mut found) in copies {
            found.sort();
            let (Some((_, latest)), Some(folder)) = (found.pop(), installed_folder(&inside, self.own_code))
            else {
                continue;
            };
            folders.insert(folder);
            let from = latest.to_string_lossy().into_owned();
            plan.carried.push(Carried { from, to: format!("{BESIDE_CODE_FOLDER}/{inside}") });
            plan.notes.extend(found.iter().map(|(_, older)| {
                Warning::new(WarningCode::Imported, message!(review_older_data_note(path = older)))
            }));
        }
        plan.saves_beside_code = outermost(folders);
    }

    fn npm_cache(&self) -> PathBuf {
        let home = &self.confinement.paths.user_home;
        let variable = self.variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("npm_config_cache"));
        let from_settings = || {
            let settings = fs_err::read_to_string(home.join(".npmrc")).ok()?;
            let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
            pairs
                .rfind(|(key, _)| key.trim() == "cache")
                .map(|(_, folder)| folder.trim().trim_matches('"').to_owned())
        };
        match variable.map(|(_, folder)| folder.clone()).or_else(from_settings) {
            Some(folder) => home.join(folder.trim_start_matches("~/")),
            None => home.join(if cfg!(windows) { "AppData/Local/npm-cache" } else { ".npm" }),
        }
    }
}

/// The data files in an installed package that are newer than the package, each with the time of its last change.
fn made_after_install(install: &Path, package: &str, clues: &Clues) -> Vec<(SystemTime, PathBuf)> {
    let walk = WalkDir::new(install.join(package)).follow_root_links(false).sort_by_file_name().into_iter();
    let files = walk.filter_entry(|entry| entry.file_name() != "node_modules").flatten();
    let (code, mut data): (Vec<_>, Vec<_>) = files
        .filter_map(|entry| Some((entry.metadata().ok().filter(Metadata::is_file)?, entry.into_path())))
        .filter_map(|(found, path)| Some((found.modified().ok()?, is_executable(&found), path)))
        .partition(|(_, runs, path)| {
            *runs
                || is_source(path)
                || path.ends_with("package.json")
                || path.extension() == Some("node".as_ref())
        });
    let is_manifest = |(.., path): &&(SystemTime, bool, PathBuf)| path.ends_with("package.json");
    let Some(unpacked) = code.iter().filter(is_manifest).map(|(changed, ..)| *changed).min() else {
        return Vec::new();
    };
    let is_named =
        |path: &Path| clues.saved_beside_code.iter().any(|named| path.starts_with(install.join(named)));
    // npm writes its own record after unpacking, and again at later starts.
    let record =
        install.join("node_modules/.package-lock.json").metadata().and_then(|found| found.modified());
    let installed =
        record.map_or(unpacked + UNPACKING_TIME, |written| written.min(unpacked + UNPACKING_TIME));
    data.retain(|(changed, _, path)| *changed > if is_named(path) { unpacked } else { installed });
    data.into_iter().take(MAX_CARRIED_FILES).map(|(changed, _, path)| (changed, path)).collect()
}
