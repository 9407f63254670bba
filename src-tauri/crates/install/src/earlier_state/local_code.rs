//! Reads the code of a server that is on this computer: its script, and what that loads from beside itself.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use plugyard_import::loaded_files;
use plugyard_manifest::{Code, Launch, Plan};
use plugyard_state::paths::real_path;
use walkdir::{DirEntry, WalkDir};

use crate::packages::{SourceFiles, is_source};

/// What a module's name may leave out.
const COMPLETIONS: [&str; 6] = ["", ".js", ".ts", ".py", "/index.js", "/__init__.py"];
const OTHER_FOLDERS: [&str; 7] = ["node_modules", "venv", "test", "tests", "examples", "docs", "target"];
const MAX_FILES: usize = 500;
const MAX_TOTAL_BYTES: u64 = 8 * 1024 * 1024;

/// The source files by absolute path. A script may lie in a large project, of which only what it loads is the server.
pub fn read(plan: &Plan) -> SourceFiles {
    let (mut code, mut room) = (SourceFiles::new(), MAX_TOTAL_BYTES);
    let mut pending = VecDeque::from(first_files(plan));
    while let Some(file) = pending.pop_front().filter(|_| code.len() < MAX_FILES) {
        let Ok(file) = real_path(&file) else { continue };
        let key = file.to_string_lossy().replace('\\', "/");
        let size = file.metadata().ok().filter(|found| found.is_file()).map_or(u64::MAX, |found| found.len());
        if size > room || code.contains_key(&key) {
            continue;
        }
        let text =
            fs_err::read_to_string(&file).ok().filter(|text| is_source(&file) || text.starts_with("#!"));
        let (Some(text), Some(folder)) = (text, file.parent()) else { continue };
        room -= size;
        pending.extend(loaded_files(&text).iter().filter_map(|name| {
            let mut spellings = COMPLETIONS.iter().map(|ending| folder.join(format!("{name}{ending}")));
            spellings.find(|path| is_source(path) && path.is_file())
        }));
        code.insert(key, text);
    }
    code
}

fn first_files(plan: &Plan) -> Vec<PathBuf> {
    let Launch::Process { command, cwd, .. } = plan.launch(&Default::default()) else { return Vec::new() };
    let linked = if let Code::Linked { folder } = &plan.code { Some(Path::new(folder)) } else { None };
    let places = |word: &String| [Some(Path::new(&cwd).join(word)), linked.map(|folder| folder.join(word))];
    let mut named = command.iter().flat_map(places).flatten().filter(|path| path.is_absolute());
    let program = command.first().map(PathBuf::from);
    match (named.find(|path| is_source(path) && path.is_file()), linked) {
        (Some(script), _) => vec![script],
        (None, Some(folder)) if program.as_deref().is_none_or(|program| program.parent() != Some(folder)) => {
            sources_in(folder)
        }
        (None, _) => program.into_iter().collect(),
    }
}

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || OTHER_FOLDERS.contains(&name.as_ref()))
    };
    let walk = WalkDir::new(folder).max_depth(5).sort_by_file_name().into_iter().filter_entry(is_own);
    walk.flatten().take(10 * MAX_FILES).map(DirEntry::into_path).filter(|path| is_source(path)).collect()
}
