//! Where people keep passwords, tokens and private keys. Only a permission that names one of these opens it.

use std::path::{Path, PathBuf};

/// The credential stores, by their paths below the home folder.
const STORES: &[&str] = &[
    // Private keys and password stores
    ".ssh",
    ".gnupg",
    ".password-store",
    ".local/share/gopass",
    ".config/sops",
    ".config/op",
    ".config/1Password",
    ".config/Bitwarden",
    ".config/Bitwarden CLI",
    "Library/Application Support/Bitwarden",
    "Library/Application Support/Bitwarden CLI",
    // Clouds and clusters
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".oci",
    ".s3cfg",
    ".boto",
    ".config/gcloud",
    ".config/doctl",
    ".config/rclone",
    ".config/containers/auth.json",
    ".terraform.d/credentials.tfrc.json",
    ".pulumi/credentials.json",
    // Token files
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".vault-token",
    ".git-credentials",
    ".config/git/credentials",
    ".config/gh",
    ".config/hub",
    ".config/glab-cli",
    ".config/github-copilot",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".m2/settings.xml",
    ".cache/huggingface/token",
    ".cache/huggingface/stored_tokens",
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".gemini/oauth_creds.json",
    ".local/share/opencode/auth.json",
    ".mcp-auth",
    // Browser profiles
    ".mozilla",
    ".thunderbird",
    ".config/mozilla",
    ".config/google-chrome",
    ".config/chromium",
    ".config/microsoft-edge",
    ".config/BraveSoftware",
    ".config/vivaldi",
    ".config/opera",
    ".var/app/org.mozilla.firefox",
    ".var/app/com.google.Chrome",
    "snap/firefox",
    "snap/chromium",
    "Library/Cookies",
    "Library/Safari",
    "Library/Application Support/Google/Chrome",
    "Library/Application Support/Firefox",
    "Library/Application Support/Microsoft Edge",
    "Library/Application Support/BraveSoftware",
];

pub fn credential_stores(home: &Path) -> impl Iterator<Item = PathBuf> {
    STORES.iter().map(move |name| home.join(name))
}

/// The store that `path` is, or lies in.
pub(crate) fn store_around(path: &Path, home: &Path) -> Option<PathBuf> {
    credential_stores(home).find(|store| path.starts_with(store))
}

/// Whether `path` is a known store of credentials, lies in one or holds one.
pub fn holds_credentials(path: &Path, home: &Path) -> bool {
    credential_stores(home).any(|store| path.starts_with(&store) || store.starts_with(path))
}
