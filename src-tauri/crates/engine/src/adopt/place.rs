//! A server's entry in a client's own file, or in a project's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use plugyard_api::{FoundEntry, Result};
use plugyard_import::{Import, ImportedServer, Surroundings};
use plugyard_manifest::{Manifest, PackageCommand, sha256};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::clients::{self, PrivateSection, known};
use crate::engine::{Engine, Request};
use crate::environment::Variables;
use crate::review::source_changed;
use crate::source::{Contents, import};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub client: String,
    pub file: PathBuf,
    pub path: Vec<String>,
    /// The project whose file it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<PathBuf>,
    /// Git tracks its file, so that stays as it is, and an entry of the same name goes here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overridden_in: Option<PrivateSection>,
}

impl Place {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The only project in which its client has it.
    pub fn only_project(&self) -> Option<&Path> {
        match self.path.as_slice() {
            [section, folder, _, _] if section == "projects" => Some(Path::new(folder)),
            _ => self.project.as_deref(),
        }
    }

    pub fn describe(&self) -> FoundEntry {
        FoundEntry {
            client: self.client.clone(),
            client_title: known::client(&self.client).map_or(&*self.client, |client| client.title).to_owned(),
            file: self.file.display().to_string(),
            name: self.name().to_owned(),
            project: self.only_project().map(|project| project.display().to_string()),
        }
    }

    pub async fn read(&self, engine: &Engine, request: &Request) -> Result<Contents> {
        let server = self.server_now(engine, &engine.environment.of(&request.caller).await)?;
        Ok(Contents {
            candidates: vec![import::candidate(server, &mut BTreeSet::new(), &|_, _| {})],
            is_import: true,
            ..Contents::default()
        })
    }

    pub(super) fn server_now(&self, engine: &Engine, variables: &Variables) -> Result<ImportedServer> {
        self.server_in(engine, variables, &clients::read_file(&self.file)?.unwrap_or_default())
    }

    pub fn server_in(&self, engine: &Engine, variables: &Variables, bytes: &[u8]) -> Result<ImportedServer> {
        let servers = servers_in(engine, variables, &self.file, self.project.as_deref(), bytes)?.servers;
        servers
            .into_iter()
            .find(|server| server.path == self.path && server.enabled)
            .ok_or_else(source_changed)
    }
}

/// With the variables filled in that their client would have read.
pub fn servers_in(
    engine: &Engine,
    variables: &Variables,
    file: &Path,
    project: Option<&Path>,
    bytes: &[u8],
) -> Result<Import> {
    let around =
        Surroundings { project, environment: Some(variables), ..import::surroundings(&engine.user_home) };
    Ok(plugyard_import::import_config(&file.to_string_lossy(), bytes, around)?)
}

/// The same for two entries that run the same thing with the same keys, whatever they are called.
pub fn identity(server: &ImportedServer) -> String {
    server
        .preferred()
        .map(|derived| identity_of(&derived.read.manifest, &derived.secrets))
        .unwrap_or_default()
}

pub fn identity_of(manifest: &Manifest, keys: &Variables) -> String {
    let Manifest { server, config, permissions, oauth, .. } = manifest;
    let mut settings: Vec<_> = config.iter().map(|setting| (&setting.name, &setting.default)).collect();
    settings.sort();
    let rights: BTreeSet<_> = permissions.iter().map(ToString::to_string).collect();
    // `npx -y tool` and `npx tool@latest` are one server.
    let package = PackageCommand::from_server(server).ok().flatten().map(|package| {
        let spec = package.spec.trim_end_matches("@latest").to_owned();
        PackageCommand { spec, ..package }.to_words()
    });
    let words = package.unwrap_or_else(|| server.command.iter().chain(&server.args).cloned().collect());
    let launch = json!([server.transport, words, server.env, server.cwd, server.url, server.headers]);
    sha256(json!([launch, settings, rights, oauth, keys]).to_string())
}
