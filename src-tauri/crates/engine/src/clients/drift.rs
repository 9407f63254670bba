//! Where a client's file and Plugyard no longer agree.

use plugyard_api::{Result, Scope};

use super::editor::Editor;
use super::file::name_at;

pub struct Drift {
    pub path: Vec<String>,
    pub scope: Scope,
    /// The one that it has.
    pub profile: Option<String>,
    pub reason: String,
    remedy: Remedy,
}

enum Remedy {
    Connect,
    Disconnect,
    /// The user or the client has put something else there, which stays. So does a backup.
    Forget,
}

impl Editor<'_> {
    pub fn drift(&self) -> Vec<Drift> {
        let (own, profile) = (self.own_entries(), self.profile());
        let mut found = Vec::new();
        for (path, entry) in &own {
            let (reason, remedy) = if let Some(reason) =
                self.what_is_gone(&entry.scope, entry.profile.as_ref())
            {
                (reason, Remedy::Disconnect)
            } else if !entry.program.is_absolute() {
                ("It looks for Plugyard on a PATH that the client may not have.".to_owned(), Remedy::Connect)
            } else if !entry.program.exists() {
                (format!("Its command, {}, is gone.", entry.program.display()), Remedy::Connect)
            } else if let (None, Some(profile)) = (&entry.profile, &profile) {
                (format!("The client's profile, `{profile}`, does not limit it."), Remedy::Connect)
            } else {
                continue;
            };
            found.push(Drift {
                path: path.clone(),
                scope: entry.scope.clone(),
                profile: entry.profile.clone(),
                reason,
                remedy,
            });
        }
        for record in self.records.iter().filter(|record| own.iter().all(|(path, _)| *path != record.path)) {
            let (reason, remedy) = match self.file.get(&record.path) {
                Some(_) => ("It no longer leads to Plugyard.", Remedy::Forget),
                None if self.what_is_gone(&record.scope, record.profile()).is_some() => {
                    ("It is gone, and so is what it served.", Remedy::Forget)
                }
                None => ("It is gone from the file.", Remedy::Connect),
            };
            found.push(Drift {
                path: record.path.clone(),
                scope: record.scope.clone(),
                profile: record.profile().cloned(),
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
        let clients_profile = self.profile();
        for Drift { path, scope, profile, remedy, .. } in self.drift() {
            match remedy {
                Remedy::Connect => self.connect(&path, &scope.within(profile.or(clients_profile.clone())))?,
                Remedy::Disconnect => self.disconnect(&path)?,
                Remedy::Forget => {
                    self.keep_only_backup(&path);
                    self.forgets.push(name_at(&path).to_owned());
                }
            }
        }
        Ok(())
    }

    fn what_is_gone(&self, scope: &Scope, profile: Option<&String>) -> Option<String> {
        let store = &self.engine.store;
        match (scope.plugin(), profile) {
            (Some(name), _) if store.find_plugin(name).is_none() => {
                Some(format!("Its plugin, `{name}`, is not installed."))
            }
            (_, Some(name)) if store.profile(name).is_err() => {
                Some(format!("Its profile, `{name}`, is gone."))
            }
            _ => None,
        }
    }
}
