//! What a build gets of the user's npm, pip and uv settings: their credentials or the public network, never both.

use std::path::{Path, PathBuf};

use plugyard_manifest::{Ecosystem, Permission};
use plugyard_state::Variables;
use url::Url;

struct Tool {
    variable_prefixes: &'static [&'static str],
    files: &'static [&'static str],
}

const NPM: Tool = Tool { variable_prefixes: &["npm_config_"], files: &["~/.npmrc", "/etc/npmrc"] };
const PYTHON: Tool = Tool {
    variable_prefixes: &["pip_", "uv_"],
    files: &[
        "~/.config/pip/pip.conf",
        "~/.pip/pip.conf",
        "/etc/pip.conf",
        "~/.config/uv/uv.toml",
        "/etc/uv/uv.toml",
    ],
};

/// Settings with these words in their names point at files that the tool has to read.
const NAMES_OF_PATHS: [&str; 8] =
    ["cert", "cafile", "find_links", "find-links", "config_file", "userconfig", "globalconfig", "nodedir"];
/// How the name of a setting ends that holds a credential, or the path of one.
const NAMES_OF_CREDENTIALS: [&str; 7] =
    ["_auth", "token", "password", "secret", "key", "client-cert", "client_cert"];

pub(super) struct RegistrySettings {
    pub variables: Variables,
    /// The files that the build may read as they are.
    pub files: Vec<PathBuf>,
    /// The files that the build sees with this text, which lacks the credentials that no download needs.
    pub shortened_files: Vec<(PathBuf, String)>,
    /// Every line that the build can read in those variables and files.
    lines: Vec<String>,
}

impl RegistrySettings {
    pub fn read(ecosystem: Ecosystem, mut variables: Variables, home: &Path) -> Self {
        let tool = if ecosystem == Ecosystem::Npm { &NPM } else { &PYTHON };
        variables.retain(|name, _| {
            let name = name.to_lowercase();
            tool.variable_prefixes.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("cache")
        });
        let as_lines = |variables: &Variables| -> Vec<_> {
            variables.iter().map(|(name, value)| format!("{name}={value}")).collect()
        };
        let usual = tool.files.iter().filter_map(|file| Permission::Read((*file).to_owned()).path(home));
        let texts: Vec<_> = usual
            .chain(paths_in(&as_lines(&variables)))
            .map(|file| (fs_err::read(&file).unwrap_or_default(), file))
            .map(|(bytes, file)| (file, String::from_utf8_lossy(&bytes).into_owned()))
            .collect();
        let in_files = texts.iter().flat_map(|(_, text)| text.lines().map(str::to_owned));
        let named: Vec<_> =
            as_lines(&variables).into_iter().chain(in_files).flat_map(|line| urls_in(&line)).collect();

        variables.retain(|name, value| !is_unused_credential(&format!("{name}={value}"), &named));
        let (mut lines, mut files, mut shortened_files) = (as_lines(&variables), Vec::new(), Vec::new());
        for (file, text) in texts {
            let kept: Vec<_> = text.lines().filter(|line| !is_unused_credential(line, &named)).collect();
            if kept.len() == text.lines().count() {
                files.push(file);
            } else {
                shortened_files.push((file, kept.join("\n") + "\n"));
            }
            lines.extend(kept.into_iter().map(str::to_owned));
        }
        files.extend(paths_in(&lines));
        files.retain(|file| shortened_files.iter().all(|(shortened, _)| shortened != file));
        Self { variables, files, shortened_files, lines }
    }

    pub fn hosts(&self) -> Vec<Permission> {
        let has_credentials = self.lines.iter().any(|line| holds_credential(line));
        let public = (!has_credentials).then(|| Permission::Network("*".to_owned()));
        public.into_iter().chain(self.lines.iter().flat_map(|line| hosts_in(line))).collect()
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', ';'])
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| character.is_whitespace() || "=,\"'".contains(character))
}

fn holds_credential(line: &str) -> bool {
    let (name, value) = line.split_once('=').or_else(|| line.split_once(": ")).unwrap_or_default();
    let name = name.trim().to_lowercase();
    let is_named = NAMES_OF_CREDENTIALS.iter().any(|ending| name.ends_with(ending))
        && !["", "=", "true", "false"].contains(&value.trim());
    let mut urls = words(line).filter_map(|word| Url::parse(word).ok());
    is_named
        || urls.any(|url| !url.username().is_empty() || url.password().is_some() || url.query().is_some())
}

/// Whether `line` is a credential that is commented out, is for publishing, or is for an npm registry that is not `named`.
fn is_unused_credential(line: &str, named: &[Url]) -> bool {
    let name = line.split('=').next().unwrap_or_default().trim().to_lowercase();
    let registry = name.trim_start_matches("npm_config_").strip_prefix("//");
    let registry = registry.and_then(|rest| rest.split(['/', ':']).next());
    holds_credential(line)
        && (is_comment(line)
            || name.starts_with("uv_publish_")
            || registry.is_some_and(|host| named.iter().all(|url| url.host_str() != Some(host))))
}

fn paths_in(lines: &[String]) -> Vec<PathBuf> {
    let names_a_path = |line: &&String| {
        line.split_once('=')
            .is_some_and(|(name, _)| NAMES_OF_PATHS.iter().any(|word| name.to_lowercase().contains(word)))
    };
    lines
        .iter()
        .filter(names_a_path)
        .flat_map(|line| words(line))
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
        .collect()
}

fn urls_in(line: &str) -> Vec<Url> {
    let urls = words(line).filter_map(|word| Url::parse(word).ok());
    urls.filter(|url| url.scheme().starts_with("http") && !is_comment(line)).collect()
}

/// The hosts of the URLs in `line`. The user has named them, so they may be on the user's own network.
pub(super) fn hosts_in(line: &str) -> Vec<Permission> {
    let host = |url: &Url| Some(format!("{}:{}", url.host_str()?, url.port_or_known_default()?));
    urls_in(line).iter().filter_map(host).map(Permission::PrivateNetwork).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the build can read the token, and whether it may reach any public host.
    fn outcome(ecosystem: Ecosystem, npmrc: &str, variable: (&str, &str)) -> (bool, bool) {
        let home = tempfile::tempdir().unwrap();
        fs_err::write(home.path().join(".npmrc"), npmrc).unwrap();
        let variables = [(variable.0.to_owned(), variable.1.to_owned())].into();
        let settings = RegistrySettings::read(ecosystem, variables, home.path());
        let whole = settings.files.iter().filter_map(|file| fs_err::read_to_string(file).ok());
        let shortened = settings.shortened_files.iter().map(|(_, text)| text.clone());
        let mut readable = whole.chain(shortened).chain(settings.variables.values().cloned());
        (
            readable.any(|text| text.contains("made-up")),
            settings.hosts().contains(&Permission::Network("*".into())),
        )
    }

    #[test]
    fn a_build_gets_credentials_or_the_public_network() {
        let (token, none) = ("//npm.example.com/:_authToken=made-up\n", ("LANG", "C"));
        let scope = format!("@team:registry=https://npm.example.com/\n{token}");
        let (open, closed) = ((false, true), (true, false));
        assert_eq!(outcome(Ecosystem::Npm, &scope, none), closed);
        assert_eq!(
            outcome(Ecosystem::Npm, token, ("npm_config_registry", "https://npm.example.com")),
            closed
        );
        assert_eq!(outcome(Ecosystem::Npm, token, none), open);
        assert_eq!(outcome(Ecosystem::Npm, "; _auth=made-up\nalways-auth=true", none), open);
        assert_eq!(outcome(Ecosystem::Pypi, &scope, ("UV_PUBLISH_TOKEN", "made-up")), open);
        assert_eq!(outcome(Ecosystem::Pypi, "", ("PIP_INDEX_URL", "https://u:made-up@example.com")), closed);
        assert_eq!(outcome(Ecosystem::Pypi, "", ("UV_INDEX_TEAM_PASSWORD", "made-up")), closed);
    }
}
