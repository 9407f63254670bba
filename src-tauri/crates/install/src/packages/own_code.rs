//! Reads the text of an unpacked package, so that a review can tell what its code names. Nothing is run.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

/// The text of each source file, by its path below the install folder, with `/` between the parts.
pub type SourceFiles = BTreeMap<String, String>;

const ENDINGS: [&str; 6] = ["js", "mjs", "cjs", "ts", "py", "sh"];
/// These hold no code that the package's program runs, or only that of other packages.
const OTHER_FOLDERS: [&str; 7] =
    ["node_modules", "test", "tests", "__tests__", "examples", "docs", "__pycache__"];
/// A bundler puts a whole server in one file.
const MAX_TOTAL_BYTES: u64 = 32 * 1024 * 1024;
const MAX_FILES: usize = 5000;

/// `installed_at` is where the content of `unpacked` will be, below the install folder. Links are not followed.
pub async fn read(unpacked: &Path, installed_at: &str) -> SourceFiles {
    let (unpacked, installed_at) = (unpacked.to_owned(), installed_at.to_owned());
    plugyard_state::blocking(move || Ok(read_now(&unpacked, &installed_at))).await.unwrap_or_default()
}

fn read_now(unpacked: &Path, installed_at: &str) -> SourceFiles {
    let is_own = |entry: &DirEntry| {
        entry.depth() == 0 || !OTHER_FOLDERS.iter().any(|folder| entry.file_name() == *folder)
    };
    let is_code = |entry: &DirEntry| {
        entry.file_type().is_file()
            && is_source(entry.path())
            && !entry.file_name().to_string_lossy().ends_with(".d.ts")
    };
    let walk = WalkDir::new(unpacked).follow_root_links(false).sort_by_file_name().into_iter();
    let (mut code, mut room) = (SourceFiles::new(), MAX_TOTAL_BYTES);
    for file in walk.filter_entry(is_own).flatten().filter(is_code).take(MAX_FILES) {
        let size = file.metadata().map_or(u64::MAX, |metadata| metadata.len());
        if size <= room
            && let (Ok(bytes), Ok(inside)) = (fs_err::read(file.path()), file.path().strip_prefix(unpacked))
        {
            room -= size;
            let path = format!("{installed_at}/{}", inside.to_string_lossy().replace('\\', "/"));
            code.insert(path, String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    code
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| ENDINGS.iter().any(|ending| own == *ending))
}
