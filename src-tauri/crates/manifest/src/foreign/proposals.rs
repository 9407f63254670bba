//! Where a draft's code is, and the rights that its arguments and settings suggest. The user reviews them.

use std::path::{Path, PathBuf};

use url::Url;

use super::draft::{Draft, ROOT, SYSTEM_VARIABLES};
use super::{PathKind, keys, pattern};
use crate::program::program_name;
use crate::{ContainerCommand, PackageCommand, Permission, SettingType, escape, template};

const PROJECT_FILES: [&str; 6] =
    ["package.json", "pyproject.toml", "requirements.txt", "deno.json", "composer.json", ".venv"];
const FOLDER_FLAGS: [&str; 4] = ["--directory", "--project", "--cwd", "--prefix"];
const DEFAULT_PORTS: [(&str, u16); 7] = [
    ("postgres", 5432),
    ("mysql", 3306),
    ("redis", 6379),
    ("mongodb", 27017),
    ("amqp", 5672),
    ("neo4j", 7687),
    ("bolt", 7687),
];

impl Draft<'_> {
    /// Settles its working folder, and whether it is a local project that runs in place.
    pub(super) fn place(&mut self) {
        if self.is_container() {
            return;
        }
        let server = &self.manifest.server;
        let command = server.command.clone().unwrap_or_default();
        let is_registry_package = matches!(PackageCommand::from_server(server), Ok(Some(_)));
        let script =
            server.args.iter().find(|word| is_script(word)).filter(|_| !is_registry_package).cloned();
        let code = script.clone().or(Some(command.clone()).filter(|command| command.contains(['/', '\\'])));
        if self.is_packaged || code.as_ref().is_some_and(|code| code.starts_with(ROOT)) {
            return self.place_in_package(code);
        }

        let project = self.around.project.map(Path::to_owned);
        let cwd = server.cwd.as_ref().and_then(|cwd| self.locate(cwd, project.as_deref()));
        let base = cwd.clone().or(project);
        let flagged = server.args.windows(2).find(|pair| FOLDER_FLAGS.contains(&pair[0].as_str()));
        let flagged =
            flagged.filter(|_| !is_registry_package).and_then(|pair| self.locate(&pair[1], base.as_deref()));
        // `node FOLDER` runs the project in it.
        let first = server
            .args
            .first()
            .filter(|_| program_name(&command) == "node")
            .and_then(|first| self.locate(first, base.as_deref()));
        let flagged = flagged.or(first.filter(|path| self.on_disk(path) == Some(PathKind::Folder)));
        let file = code.as_ref().and_then(|code| self.locate(code, flagged.as_deref().or(base.as_deref())));
        let names_something_here = server.args.iter().any(|word| {
            let is_relative =
                |word: &str| self.locate(word, None).is_none() && !word.starts_with('-') && !word.is_empty();
            is_relative(word)
                && self.locate(word, base.as_deref()).is_some_and(|path| self.on_disk(&path).is_some())
        });
        let is_relative = code
            .as_ref()
            .is_some_and(|code| template::literal(code).is_some() && self.locate(code, None).is_none());

        if let Some(path) = [file.clone(), flagged.clone(), cwd.clone()]
            .into_iter()
            .flatten()
            .find(|path| self.on_disk(path).is_none())
        {
            self.unavailable = Some(format!("It needs {}, which is not on this computer.", path.display()));
        } else if is_relative && file.is_none() {
            self.unavailable = Some(format!(
                "It runs {}, and nothing says from which folder.",
                code.clone().unwrap_or_default()
            ));
        }
        let working_folder = cwd.clone().or(base.filter(|_| is_relative || names_something_here));
        let server = &mut self.manifest.server;
        server.cwd = working_folder.as_deref().map(as_template).or(server.cwd.take());
        if command.contains('/') && template::literal(&command).is_some() {
            let program = self.locate(&command, working_folder.as_deref());
            self.manifest.server.command = program.as_deref().map(as_template).or(Some(command));
        }

        let own_project = file
            .as_deref()
            .filter(|_| script.is_some() || is_relative)
            .and_then(|file| self.project_of(file));
        let folder =
            flagged.or(own_project).or(working_folder.clone()).filter(|folder| !self.is_personal(folder));
        self.linked =
            folder.filter(|_| !is_registry_package).map(|folder| folder.to_string_lossy().into_owned());
        let outside = [working_folder, file.filter(|_| script.is_some())].into_iter().flatten();
        let outside: Vec<_> = outside.filter(|path| !self.is_personal(path)).collect();
        outside.iter().for_each(|path| self.propose(Permission::Read(as_template(path))));
    }

    fn place_in_package(&mut self, code: Option<String>) {
        let is_own = |path: &String| {
            path.starts_with(ROOT) || (template::literal(path).is_some() && self.locate(path, None).is_none())
        };
        let Some(code) = code.filter(is_own) else { return };
        if self.in_package(&code).is_none() && self.in_package(&format!("{code}.exe")).is_none() {
            let path = code.trim_start_matches(ROOT).trim_start_matches('/');
            self.unavailable.get_or_insert(format!("It runs {path}, which is not among its files."));
        }
        self.manifest.server.cwd.get_or_insert(ROOT.to_owned());
    }

    /// The folder around a script that holds what the script needs.
    fn project_of(&self, script: &Path) -> Option<PathBuf> {
        let is_project =
            |folder: &&Path| PROJECT_FILES.iter().any(|name| self.on_disk(&folder.join(name)).is_some());
        let modules = script.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
        let around = script.ancestors().skip(1).take(4).take_while(|folder| !self.is_personal(folder));
        modules.or(around.into_iter().find(is_project)).or(script.parent()).map(Path::to_owned)
    }

    /// Too much to hand over just because code lies there.
    fn is_personal(&self, folder: &Path) -> bool {
        let shared = ["", "Desktop", "Documents", "Downloads", ".config", ".local"]
            .map(|name| self.around.home.join(name));
        shared.iter().any(|shared| shared.starts_with(folder)) || folder == Path::new("/tmp")
    }

    fn is_container(&self) -> bool {
        matches!(ContainerCommand::from_server(&self.manifest.server), Ok(Some(_)))
    }

    pub(super) fn propose_rights(&mut self) {
        if self.is_container() {
            return;
        }
        let server = &self.manifest.server;
        let variables = server
            .env
            .iter()
            .filter(|(name, _)| !SYSTEM_VARIABLES.contains(&name.as_str()) && *name != "PYTHONPATH");
        let arguments = server.args.iter().map(|word| {
            word.split_once('=')
                .filter(|(flag, _)| flag.starts_with('-'))
                .map_or(word.as_str(), |(_, value)| value)
        });
        let defaults = self
            .manifest
            .config
            .iter()
            .filter(|setting| !setting.is_path())
            .flat_map(|setting| &setting.default);
        let values: Vec<String> = (arguments.map(str::to_owned))
            .chain(variables.map(|(_, value)| value.clone()))
            .chain(defaults.map(|value| escape(value)))
            .collect();
        let base = server.cwd.as_ref().and_then(|cwd| self.locate(cwd, None));
        for value in &values {
            self.path_right(value, base.as_deref()).into_iter().for_each(|right| self.propose(right));
        }
        for value in values.into_iter().chain(self.keys.clone().into_values()) {
            host_right(&value).into_iter().for_each(|right| self.propose(right));
        }
        for setting in self.manifest.config.clone().iter().filter(|setting| setting.is_path()) {
            let target = format!("${{{}}}", setting.name);
            let right = if setting.kind == SettingType::File {
                Permission::Read(target)
            } else {
                Permission::Write(target)
            };
            if setting.default.iter().all(|path| right.with_target(path.clone()).check().is_ok()) {
                self.manifest.permissions.push(right);
            }
        }
    }

    fn path_right(&mut self, value: &str, base: Option<&Path>) -> Option<Permission> {
        if !keys::is_path(value) || value.contains(":/") {
            return None;
        }
        let path = self.locate(value, base)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_data = pattern!(r"\.(?:db|sqlite3?|duckdb|jsonl|log)$|^memory\.json$").is_match(&name);
        let is_code =
            self.linked.as_ref().is_some_and(|linked| Path::new(linked) == path) || is_script(value);
        match self.on_disk(&path) {
            _ if is_code => Some(Permission::Read(as_template(&path))),
            Some(PathKind::File) if !is_data => Some(Permission::Read(as_template(&path))),
            // Such as `/mcp`, which is more often a URL's path.
            None if path.components().count() <= 2 => None,
            Some(PathKind::Folder) => Some(Permission::Write(as_template(&path))),
            // A file is saved by renaming another over it, and a database keeps its journal beside itself.
            _ => match path.parent().filter(|_| path.extension().is_some()) {
                Some(folder) if !self.is_personal(folder) => Some(Permission::Write(as_template(folder))),
                Some(_) => {
                    self.note(format!("It may change {} but not the folder around it, so saving may fail. A folder of its own avoids that.", path.display()));
                    Some(Permission::Write(as_template(&path)))
                }
                None => Some(Permission::Write(as_template(&path))),
            },
        }
    }

    fn propose(&mut self, right: Permission) {
        let mut held = self.manifest.permissions.clone();
        held.extend(self.linked.clone().map(Permission::Read));
        if right.check().is_ok() {
            self.manifest.permissions.extend(crate::newly_granted(&held, &[right], self.around.home));
        }
    }
}

fn is_script(word: &str) -> bool {
    !word.starts_with('-')
        && !word.contains("://")
        && pattern!(r"\.(?:[cm]?[jt]s|py|rb|php|sh|jar|dll)$").is_match(word)
}

fn as_template(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// The host and port alone, never the credentials.
fn host_right(value: &str) -> Option<Permission> {
    let url = Url::parse(value.trim_start_matches("jdbc:")).ok().filter(|_| value.contains("://"))?;
    let host = url.host_str().filter(|host| !keys::is_placeholder(host))?;
    let usual =
        DEFAULT_PORTS.iter().find(|(scheme, _)| url.scheme().starts_with(scheme)).map(|(_, port)| *port);
    Some(Permission::Network(match url.port().or(usual) {
        Some(port) => format!("{host}:{port}"),
        None => host.to_owned(),
    }))
}
