//! The visible folder in which a server keeps the user's documents, as basic-memory does in `~/basic-memory`.

use std::path::Path;

use plugyard_manifest::{Code, Permission, Plan};
use plugyard_runtime::confinement::Confinement;

const MAX_SETTINGS_FILES: usize = 50;
const MAX_SETTINGS_BYTES: u64 = 256 * 1024;
const SETTINGS_ENDINGS: [&str; 4] = ["json", "yaml", "yml", "toml"];

/// A folder's name alone proves nothing, since a package may call itself `notes`. Its settings must name the folder too.
pub fn find(confinement: &Confinement, plan: &Plan) -> Option<Permission> {
    let Code::Package(package) = &plan.code else { return None };
    let (home, name) = (&confinement.paths.user_home, package.name.rsplit('/').next()?);
    let folder = home.join(name);
    let is_plain_folder = folder.symlink_metadata().is_ok_and(|found| found.is_dir());
    let spellings = [folder.to_str()?.to_owned(), format!("~/{name}")];
    let is_named = || {
        let settings = [format!(".{name}"), format!(".config/{name}")].map(|place| home.join(place));
        let mut texts = settings.iter().flat_map(|place| settings_in(place));
        texts.any(|text| spellings.iter().any(|path| holds_path(&text, path)))
    };
    (is_plain_folder && confinement.can_grant(&folder) && is_named())
        .then(|| Permission::Write(format!("~/{name}")))
}

fn settings_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let files = fs_err::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files
        .filter(|file| {
            file.extension().is_some_and(|own| SETTINGS_ENDINGS.iter().any(|ending| own == *ending))
        })
        .filter(|file| {
            file.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_SETTINGS_BYTES)
        })
        .take(MAX_SETTINGS_FILES)
        .filter_map(|file| fs_err::read_to_string(file).ok())
}

/// Whether `text` has `path` as a whole value, and not as the start of a longer path.
fn holds_path(text: &str, path: &str) -> bool {
    let mut values = text.split(['"', '\'', '\n']).map(|piece| piece.trim().trim_end_matches('/'));
    values.any(|value| {
        value.strip_suffix(path).is_some_and(|before| before.is_empty() || before.ends_with(' '))
    })
}
