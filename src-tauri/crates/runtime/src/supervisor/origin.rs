//! Whom a process is started for, which decides its project, its variables and whether it is shared.

use std::path::PathBuf;
use std::sync::Arc;

use plugyard_api::wire::Caller;
use plugyard_manifest::Sharing;
use plugyard_state::Installed;

use crate::confinement::Confinement;
use crate::session::ConnectedClient;

/// The default is the one shared process, with no project.
#[derive(Clone, Default)]
pub struct Origin {
    /// The client of a `per-client` process.
    pub owner: Option<Arc<ConnectedClient>>,
    pub project: Option<PathBuf>,
    /// The program whose variables the process can be passed.
    pub caller: Option<Arc<Caller>>,
}

/// Requests with the same key share a process.
pub type Key = (Option<u64>, Option<PathBuf>);

impl Origin {
    /// `caller` is the window or the command line, where there is no `client`.
    pub async fn of(
        confinement: &Confinement,
        plugin: &Installed,
        client: Option<&Arc<ConnectedClient>>,
        caller: Option<&Arc<Caller>>,
    ) -> Self {
        let is_per_client = plugin.limits().sharing == Sharing::PerClient;
        let project = if confinement.depends_on_project(plugin) {
            project_of(confinement, client, caller).await
        } else {
            None
        };
        let caller = client.map(|client| &client.caller).or(caller).filter(|_| is_per_client).cloned();
        Self { owner: client.filter(|_| is_per_client).cloned(), project, caller }
    }

    pub fn key(&self) -> Key {
        (self.owner.as_ref().map(|owner| owner.id), self.project.clone())
    }
}

/// The working folder, or else the first of a client's roots, that can be a project.
pub async fn project_of(
    confinement: &Confinement,
    client: Option<&Arc<ConnectedClient>>,
    caller: Option<&Arc<Caller>>,
) -> Option<PathBuf> {
    match client {
        Some(client) => client.project(|folder| confinement.project_at(folder)).await,
        None => confinement.project_at(caller?.cwd.as_ref()?),
    }
}
