//! A server's entry in a client's own file, or in a project's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use plugyard_api::{FoundEntry, Result};
use plugyard_import::{Import, ImportedServer, Surroundings};
use plugyard_state::{Environment, Request, Variables, known_clients};
use serde::{Deserialize, Serialize};

use crate::reader::{Contents, import, source_changed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub client: String,
    pub file: PathBuf,
    pub path: Vec<String>,
    /// The project to which the file belongs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<PathBuf>,
    /// Set where git tracks the file. That file stays as it is, and an entry of the same name goes into this section.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overridden_in: Option<PrivateSection>,
}

impl Place {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The project to which the client limits this entry, if any.
    pub fn only_project(&self) -> Option<&Path> {
        match self.path.as_slice() {
            [section, folder, _, _] if section == "projects" => Some(Path::new(folder)),
            _ => self.project.as_deref(),
        }
    }

    pub fn describe(&self) -> FoundEntry {
        FoundEntry {
            client: self.client.clone(),
            client_title: known_clients::client(&self.client)
                .map_or(&*self.client, |client| client.title)
                .to_owned(),
            file: self.file.display().to_string(),
            name: self.name().to_owned(),
            project: self.only_project().map(|project| project.display().to_string()),
        }
    }

    pub async fn read(&self, environment: &Environment, request: &Request) -> Result<Contents> {
        let server = self.server_now(&request.user_home, &environment.of(&request.caller).await)?;
        let candidates = vec![import::candidate(server, &mut BTreeSet::new(), &|_, _| {})];
        Ok(Contents { candidates, is_import: true, ..Contents::default() })
    }

    pub fn server_now(&self, user_home: &Path, variables: &Variables) -> Result<ImportedServer> {
        self.server_in(user_home, variables, &known_clients::read_file(&self.file)?.unwrap_or_default())
    }

    pub fn server_in(&self, user_home: &Path, variables: &Variables, bytes: &[u8]) -> Result<ImportedServer> {
        let servers = servers_in(user_home, variables, &self.file, self.project.as_deref(), bytes)?.servers;
        let found = servers.into_iter().find(|server| server.path == self.path && server.enabled);
        found.ok_or_else(source_changed)
    }
}

/// The servers in a client's file, with the variables filled in that the client would have read.
pub fn servers_in(
    user_home: &Path,
    variables: &Variables,
    file: &Path,
    project: Option<&Path>,
    bytes: &[u8],
) -> Result<Import> {
    let around = Surroundings { project, environment: Some(variables), ..import::surroundings(user_home) };
    Ok(plugyard_import::import_config(&file.to_string_lossy(), bytes, around)?)
}

/// Where a client keeps the user's own entries for one project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PrivateSection {
    pub file: PathBuf,
    pub path: Vec<String>,
}
