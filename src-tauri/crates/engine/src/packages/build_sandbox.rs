//! The sandbox for a package manager that is about to run a package's own code.

use std::path::{Path, PathBuf};

use plugyard_manifest::{PackageSource, Permission};
use plugyard_sandbox::{Policy, Program};
use tokio::process::Command;
use url::Url;

use super::Runtime;
use super::locations::folders_of;
use crate::confinement::base_policy;
use crate::engine::Engine;
use crate::environment::{self, Variables};

const SETTING_PREFIXES: [&str; 3] = ["npm_config_", "pip_", "uv_"];
const SETTING_FILES: [&str; 7] = [
    "~/.npmrc",
    "/etc/npmrc",
    "~/.config/pip/pip.conf",
    "~/.pip/pip.conf",
    "/etc/pip.conf",
    "~/.config/uv/uv.toml",
    "/etc/uv/uv.toml",
];
/// Settings with these words in their names point at files that the tool has to read.
const NAMES_OF_PATHS: [&str; 8] =
    ["cert", "cafile", "find_links", "find-links", "config_file", "userconfig", "globalconfig", "nodedir"];

pub struct Build<'a> {
    /// The only place where it may write.
    pub folder: &'a Path,
    pub runtime: &'a Runtime,
    /// It downloads packages, and so gets the user's registry settings, with any credentials in them.
    pub uses_registry: bool,
    /// The address that the review named for the package, which may be on the user's own network.
    pub source: Option<&'a PackageSource>,
}

impl Build<'_> {
    /// It may reach public hosts, since scripts download their binaries, and the user's own registries.
    pub fn sandbox(&self, engine: &Engine, command: &Command) -> (Policy, Program, Vec<Permission>) {
        let command = command.as_std();
        let text = |text: &std::ffi::OsStr| text.to_string_lossy().into_owned();
        let given: Variables =
            command.get_envs().filter_map(|(name, value)| Some((text(name), text(value?)))).collect();
        let mut env = environment::for_plugin(&given);
        let mut policy = base_policy(engine, &env);
        let mut permissions = vec![Permission::Network("*".to_owned())];

        if self.uses_registry {
            let settings = tool_settings(given);
            let mut lines: Vec<_> = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let usual = SETTING_FILES
                .iter()
                .filter_map(|file| Permission::Read((*file).to_owned()).path(&engine.user_home));
            for file in usual.chain(paths_in(&lines)).collect::<Vec<_>>() {
                lines.extend(fs_err::read_to_string(&file).unwrap_or_default().lines().map(str::to_owned));
                policy.runtime.push(file);
            }
            policy.runtime.extend(paths_in(&lines));
            permissions.extend(hosts_in(&lines));
            env.extend(settings);
        }
        if let Some(PackageSource::Archive { url, .. }) = self.source {
            permissions.extend(hosts_in(std::slice::from_ref(url)));
        }
        // The user's real caches stay out of reach: what is written there would be trusted later.
        for name in ["npm_config_cache", "PIP_CACHE_DIR", "UV_CACHE_DIR"] {
            env.insert(name.to_owned(), self.cache().display().to_string());
        }
        policy.runtime.extend(self.runtime.folders.iter().cloned());
        // A program inside the folder is the build's to replace, so it must not choose what is mounted.
        if !Path::new(command.get_program()).starts_with(self.folder) {
            policy.runtime.extend(folders_of(command.get_program().as_ref(), &engine.user_home));
        }
        policy.own_data.push(self.folder.to_owned());
        let argv = [command.get_program()].into_iter().chain(command.get_args()).map(text).collect();
        (policy, Program { argv, env, cwd: self.folder.to_owned() }, permissions)
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.join(".build-cache")
    }
}

fn tool_settings(mut variables: Variables) -> Variables {
    variables.retain(|name, _| {
        let name = name.to_lowercase();
        SETTING_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("cache")
    });
    variables
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| character.is_whitespace() || "=,\"'".contains(character))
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

fn hosts_in(lines: &[String]) -> impl Iterator<Item = Permission> {
    let settings = lines.iter().filter(|line| !line.trim_start().starts_with(['#', ';']));
    settings.flat_map(|line| words(line)).filter_map(|word| {
        let url = Url::parse(word).ok().filter(|url| url.scheme().starts_with("http"))?;
        Some(Permission::PrivateNetwork(format!("{}:{}", url.host_str()?, url.port_or_known_default()?)))
    })
}
