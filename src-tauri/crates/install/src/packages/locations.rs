//! Which folders a sandbox must show for a program on this computer to run.

use std::path::{Path, PathBuf};

use plugyard_state::paths::real_path;

/// These prefixes hold shared libraries that everything installed under them needs.
const PACKAGE_PREFIXES: [&str; 3] = ["/home/linuxbrew/.linuxbrew", "/opt/homebrew", "/opt/local"];

/// The folders that `program` needs, as far as its path tells. The program is not run.
pub fn folders_of(program: &Path, user_home: &Path) -> Vec<PathBuf> {
    let real = real_path(program).unwrap_or_else(|_| program.to_owned());
    let mut folders = vec![program.to_owned()];
    for path in [program, &real] {
        let (Some(folder), Some(prefix)) = (path.parent(), path.ancestors().nth(2)) else { continue };
        let environment = fs_err::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
        let base_python =
            environment.lines().find_map(|line| Path::new(line.strip_prefix("home = ")?).parent());
        folders.extend(base_python.map(Path::to_owned));
        // A shim starts its version manager, and a program in `bin` finds its libraries beside that.
        if folder.ends_with("shims") || (folder.ends_with("bin") && prefix.join("lib").is_dir()) {
            folders.push(prefix.to_owned());
        }
        folders.extend(
            path.ancestors().filter(|folder| folder.ends_with("node_modules")).last().map(Path::to_owned),
        );
    }
    without_personal_files(folders, user_home)
}

/// A runtime installed straight into `~` or `~/.local` must not bring all that is there with it.
pub fn without_personal_files(folders: Vec<PathBuf>, user_home: &Path) -> Vec<PathBuf> {
    let mut kept = Vec::new();
    for folder in folders {
        kept.extend(PACKAGE_PREFIXES.iter().map(PathBuf::from).filter(|prefix| folder.starts_with(prefix)));
        let is_personal = user_home.join(".local").starts_with(&folder) || folder == Path::new("/tmp");
        kept.push(if is_personal { folder.join("lib") } else { folder });
    }
    kept.sort();
    kept.dedup_by(|later, earlier| later.starts_with(earlier));
    kept
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_in_the_home_folder_brings_only_its_libraries() {
        let folders = [
            "/home/u",
            "/home/u/.local",
            "/home/u/.nvm/v20",
            "/home/u/.nvm/v20/bin/node",
            "/opt/homebrew/Cellar/node",
        ];
        let expected = ["/home/u/.local/lib", "/home/u/.nvm/v20", "/home/u/lib", "/opt/homebrew"];
        assert_eq!(
            without_personal_files(folders.map(PathBuf::from).into(), Path::new("/home/u")),
            expected.map(PathBuf::from)
        );
    }
}
