//! Finds the service's state folder and its binary.

use std::path::PathBuf;

use plugyard_api::{Connector, Home, Result};

/// Keeps a failure to open the home, so that the window can show it.
pub struct Service(Result<Connector>);

impl Service {
    pub fn locate(home: Option<PathBuf>) -> Self {
        Self(Home::open(home).map(|home| Connector::new(home, program())))
    }

    pub fn connector(&self) -> Result<Connector> {
        self.0.clone()
    }
}

/// The `plugyard` beside this executable, else the one on `PATH`.
fn program() -> PathBuf {
    let name = format!("plugyard{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().ok().map(|app| app.with_file_name(&name));
    beside.filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}
