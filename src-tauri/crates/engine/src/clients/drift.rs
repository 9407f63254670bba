//! Where a client's file and Plugyard no longer agree.

use plugyard_api::{Message, Result, Scope, message};
use plugyard_state::store::ClientRecord;

use super::editor::Editor;
use super::entry::OwnEntry;
use super::file::name_at;

pub struct Drift {
    pub path: Vec<String>,
    pub scope: Scope,
    /// The profile that the entry names.
    pub profile: Option<String>,
    pub reason: Message,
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
        let (own, clients_profile) = (self.own_entries(), self.profile());
        let mut found = Vec::new();
        for (path, entry) in &own {
            let OwnEntry { program, scope, profile } = entry.clone();
            let (reason, remedy) = match (self.what_is_gone(&scope, profile.as_ref()), &clients_profile) {
                (Some(reason), _) => (reason, Remedy::Disconnect),
                _ if !program.is_absolute() => (message!(drift_relies_on_path), Remedy::Connect),
                _ if !program.exists() => (message!(drift_command_gone(program)), Remedy::Connect),
                (_, Some(name)) if profile.is_none() => (message!(drift_not_limited(name)), Remedy::Connect),
                _ => continue,
            };
            found.push(Drift { path: path.clone(), scope, profile, reason, remedy });
        }
        for record in self.records.iter().filter(|record| own.iter().all(|(path, _)| *path != record.path)) {
            let (reason, remedy) = match self.file.get(&record.path) {
                Some(_) => (message!(drift_replaced), Remedy::Forget),
                None if self.what_is_gone(&record.scope, record.profile()).is_some() => {
                    (message!(drift_gone_with_target), Remedy::Forget)
                }
                None => (message!(drift_gone), Remedy::Connect),
            };
            let ClientRecord { path, scope, .. } = record.clone();
            found.push(Drift { path, scope, profile: record.profile().cloned(), reason, remedy });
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

    fn what_is_gone(&self, scope: &Scope, profile: Option<&String>) -> Option<Message> {
        let store = &self.engine.store;
        match (scope.plugin(), profile) {
            (Some(name), _) if store.find_plugin(name).is_none() => Some(message!(drift_plugin_gone(name))),
            (_, Some(name)) if store.profile(name).is_err() => Some(message!(drift_profile_gone(name))),
            _ => None,
        }
    }
}
