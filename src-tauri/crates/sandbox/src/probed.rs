//! Files that runtimes and common libraries look for by habit, and do without. Those are no refusal to ask about.

use std::path::Path;

/// What a sandbox lacks of these is the system's, not the user's.
pub(crate) const SYSTEM_FOLDERS: [&str; 15] = [
    "/usr",
    "/etc",
    "/proc",
    "/sys",
    "/dev",
    "/run",
    "/lib",
    "/lib64",
    "/bin",
    "/sbin",
    "/snap",
    "/var/run",
    "/var/cache",
    "/var/lib/dbus",
    "/var/db",
];

/// Module resolution looks for these in every folder up to the root.
const LOOKED_FOR_UPWARDS: [&str; 8] = [
    "node_modules",
    "package.json",
    "pyvenv.cfg",
    "pyproject.toml",
    ".python-version",
    ".tool-versions",
    "uv.toml",
    ".npmrc",
];

/// The folders that hold every program's own.
const CONTAINERS_IN_HOME: [&str; 4] = [".config", ".local", ".local/share", ".local/state"];

const CACHES_IN_HOME: [&str; 5] = [".cache", ".npm", ".pki", ".dbus", ".local/share/pki"];

const SETTINGS_IN_HOME: [&str; 36] = [
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".bash_logout",
    ".profile",
    ".zshenv",
    ".zshrc",
    ".inputrc",
    ".terminfo",
    ".netrc",
    ".curlrc",
    ".gitconfig",
    ".node_modules",
    ".node_libraries",
    ".Xauthority",
    ".fonts",
    ".fonts.conf",
    ".fontconfig",
    ".icons",
    ".mime.types",
    ".config/git",
    ".config/pip",
    ".config/uv",
    ".config/dconf",
    ".config/fontconfig",
    ".config/gtk-3.0",
    ".config/pulse",
    ".config/user-dirs.dirs",
    ".config/mimeapps.list",
    ".config/chromium",
    ".config/google-chrome",
    ".local/lib",
    ".local/share/fonts",
    ".local/share/icons",
    ".local/share/mime",
    ".local/share/applications",
];

pub(crate) fn is_routine(path: &Path, home: &Path, is_in_project: bool) -> bool {
    let has_name = |names: &[&str]| path.iter().any(|part| names.iter().any(|name| part == *name));
    let in_home = path.strip_prefix(home).ok();
    has_name(&["__pycache__", "openssl.cnf", ".dockerenv"])
        || (!is_in_project && has_name(&LOOKED_FOR_UPWARDS))
        || (in_home.is_none() && SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)))
        || is_cache(path, home)
        || in_home.is_some_and(|rest| {
            CONTAINERS_IN_HOME.iter().any(|name| rest == Path::new(name))
                || SETTINGS_IN_HOME.iter().any(|name| rest.starts_with(name))
        })
}

pub(crate) fn is_cache(path: &Path, home: &Path) -> bool {
    path.strip_prefix(home).is_ok_and(|rest| CACHES_IN_HOME.iter().any(|name| rest.starts_with(name)))
}
