//! The servers that single projects name in files of their own, and what Plugyard may do with each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use plugyard_api::{Error, message};
use plugyard_edit::{Config, Syntax};
use plugyard_install::source::PrivateSection;
use plugyard_state::Request;
use plugyard_state::known_clients::{CLAUDE_CODE, CLIENTS, KnownClient, Locations, read_file};
use plugyard_state::paths::{checkout_around, real_path};
use serde_json::Value;
use url::Url;

use super::file::ConfigFile;
use super::git;
use crate::engine::Engine;

pub struct Projects<'a> {
    engine: &'a Engine,
    locations: &'a Locations,
    /// The caller's folder, and the top of the repository that it is in.
    current: Vec<PathBuf>,
    /// The folders that any client has had open.
    known: BTreeSet<PathBuf>,
    /// What Claude Code keeps for each project, by its folder.
    claude_code: Value,
}

/// A client's file that belongs to one project.
pub struct ProjectFile {
    pub project: PathBuf,
    /// The refusal to edit the file, if git tracks it.
    tracked: Option<Error>,
    /// Where the user's own entries for this project are, which win over the file's.
    private: Option<PrivateSection>,
    private_names: Vec<String>,
    declined: Vec<String>,
}

/// What adopting can do with one entry.
pub enum Standing {
    Editable,
    /// Its file stays as it is, and an entry of the same name goes here.
    Overridable(PrivateSection),
    /// Its client runs the user's own entry of that name instead.
    Overridden,
    /// The user has told the client not to run it.
    Declined,
    Untouchable(Error),
}

impl<'a> Projects<'a> {
    pub fn find(engine: &'a Engine, request: &Request, locations: &'a Locations) -> Self {
        let is_project =
            |folder: &PathBuf| folder.is_absolute() && !engine.paths.user_home.starts_with(folder);
        let cwd = request.caller.cwd.as_deref();
        let top = cwd.and_then(checkout_around);
        let current = cwd.into_iter().chain(top).map(Path::to_owned).filter(is_project).collect();

        let (mut known, mut claude_code) = (BTreeSet::new(), Value::Null);
        for client in &CLIENTS {
            let workspaces = client.workspaces.iter().flat_map(|template| locations.expand(template));
            known.extend(workspaces.filter_map(|file| workspace_folder(&file)));
            if client.lists_projects
                && let Ok(file) = ConfigFile::open(client, &locations.main_file(client))
                && let Some(Value::Object(listed)) = file.config.get(&["projects"])
            {
                known.extend(listed.keys().map(PathBuf::from));
                if client.id == CLAUDE_CODE {
                    claude_code = listed.clone().into();
                }
            }
        }
        known.retain(is_project);
        Self { engine, locations, current, known, claude_code }
    }

    /// The projects' files of `client` that exist. If it is not installed, only the current folder's count.
    pub fn files(&self, client: &KnownClient) -> Vec<PathBuf> {
        let Some(name) = client.project_file else { return Vec::new() };
        let known = self.locations.is_installed(client).then_some(&self.known).into_iter().flatten();
        let mut seen: BTreeSet<_> =
            self.locations.files(client).iter().filter_map(|file| real_path(file).ok()).collect();
        let files = self.current.iter().chain(known).map(|project| project.join(name));
        files.filter(|file| real_path(file).is_ok_and(|real| seen.insert(real))).collect()
    }

    /// `None` for one of the user's own files.
    pub async fn open(&self, client: &KnownClient, file: &Path) -> Option<ProjectFile> {
        let project = self.locations.project_of(client, file)?;
        let is_tracked = git::is_tracked(self.engine, &self.locations.variables, file).await;
        let mut opened = ProjectFile {
            tracked: is_tracked.then(|| git::tracked_error(client, file)),
            private: None,
            private_names: Vec::new(),
            declined: Vec::new(),
            project,
        };
        if client.id == CLAUDE_CODE && client.project_file.is_some_and(|name| file.ends_with(name)) {
            self.add_claude_codes_choices(client, &mut opened);
        }
        Some(opened)
    }

    fn add_claude_codes_choices(&self, client: &KnownClient, opened: &mut ProjectFile) {
        let mut listed = self.claude_code.as_object().into_iter().flatten();
        let own = listed.find(|(folder, _)| Path::new(folder) == opened.project);
        if let Some((folder, own)) = own {
            let path = ["projects", folder, client.section].map(str::to_owned).to_vec();
            opened.private = Some(PrivateSection { file: self.locations.main_file(client), path });
            opened.private_names =
                own[client.section].as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
        } else if let Some(error) = &mut opened.tracked {
            error.hint = message!(next_adopt_open_project);
        }
        let settings = ["settings.json", "settings.local.json"]
            .map(|name| read_json(&opened.project.join(".claude").join(name)).unwrap_or_default());
        for choices in settings.iter().chain(own.map(|(_, own)| own)) {
            for list in ["disabledMcpjsonServers", "disabledMcpServers"] {
                let names = choices[list].as_array().into_iter().flatten().filter_map(Value::as_str);
                opened.declined.extend(names.map(str::to_owned));
            }
        }
    }
}

impl ProjectFile {
    pub fn standing(&self, entry: &str) -> Standing {
        let is_in = |names: &[String]| names.iter().any(|name| name == entry);
        match (&self.tracked, &self.private) {
            _ if is_in(&self.private_names) => Standing::Overridden,
            _ if is_in(&self.declined) => Standing::Declined,
            (None, _) => Standing::Editable,
            (Some(_), Some(private)) => Standing::Overridable(private.clone()),
            (Some(error), None) => Standing::Untouchable(error.clone()),
        }
    }

    pub fn can_adopt(&self, entry: &str) -> bool {
        matches!(self.standing(entry), Standing::Editable | Standing::Overridable(_))
    }
}

/// VS Code and its forks keep one such file for each folder that they have had open.
fn workspace_folder(file: &Path) -> Option<PathBuf> {
    let url = Url::parse(read_json(file)?["folder"].as_str()?).ok()?;
    if url.scheme() == "file" { url.to_file_path().ok() } else { None }
}

fn read_json(path: &Path) -> Option<Value> {
    Config::parse(Syntax::Json, &read_file(path).ok()??).ok()?.get(&[]).cloned()
}
