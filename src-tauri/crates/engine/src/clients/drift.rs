//! Where a client's file and Plugyard no longer agree.

use plugyard_api::{Result, Scope};

use super::editor::Editor;

pub struct Drift {
    pub path: Vec<String>,
    pub scope: Scope,
    pub reason: String,
    remedy: Remedy,
}

enum Remedy {
    Connect,
    Disconnect,
    /// The user or the client has put something else there, which stays.
    Forget,
}

impl Editor<'_> {
    pub fn drift(&self) -> Vec<Drift> {
        let own = self.own_entries();
        let mut found = Vec::new();
        for (path, entry) in &own {
            let (reason, remedy) = if let Some(reason) = self.what_is_gone(&entry.scope) {
                (reason, Remedy::Disconnect)
            } else if !entry.program.is_absolute() {
                ("It looks for Plugyard on a PATH that the client may not have.".to_owned(), Remedy::Connect)
            } else if !entry.program.exists() {
                (format!("Its command, {}, is gone.", entry.program.display()), Remedy::Connect)
            } else {
                continue;
            };
            found.push(Drift { path: path.clone(), scope: entry.scope.clone(), reason, remedy });
        }
        for record in self.records.iter().filter(|record| own.iter().all(|(path, _)| *path != record.path)) {
            let (reason, remedy) = match self.file.get(&record.path) {
                Some(_) => ("It no longer leads to Plugyard.", Remedy::Forget),
                None if self.what_is_gone(&record.scope).is_some() => {
                    ("It is gone, and so is what it served.", Remedy::Forget)
                }
                None => ("It is gone from the file.", Remedy::Connect),
            };
            found.push(Drift {
                path: record.path.clone(),
                scope: record.scope.clone(),
                reason: reason.to_owned(),
                remedy,
            });
        }
        found
    }

    /// Whether a repair would write an entry that leads to Plugyard.
    pub fn needs_new_entry(&self) -> bool {
        self.drift().iter().any(|drift| matches!(drift.remedy, Remedy::Connect))
    }

    pub fn repair(&mut self) -> Result<()> {
        for Drift { path, scope, remedy, .. } in self.drift() {
            match remedy {
                Remedy::Connect => self.connect(&path, &scope)?,
                Remedy::Disconnect => self.disconnect(&path)?,
                Remedy::Forget => self.forget(&path),
            }
        }
        Ok(())
    }

    fn what_is_gone(&self, scope: &Scope) -> Option<String> {
        let store = &self.engine.store;
        match scope {
            Scope::Plugin(name) if store.find_plugin(name).is_none() => {
                Some(format!("Its plugin, `{name}`, is not installed."))
            }
            Scope::Profile(name) if store.profile(name).is_err() => {
                Some(format!("Its profile, `{name}`, is gone."))
            }
            _ => None,
        }
    }
}
