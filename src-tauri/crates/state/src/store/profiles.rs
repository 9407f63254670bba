//! The user's profiles.

use plugyard_api::{Error, ErrorCode, Profile, Result, message};
use plugyard_manifest::did_you_mean;
use rusqlite::params;

use super::{Json, Store};

impl Store {
    /// In order of name.
    pub fn profiles(&self) -> Result<Vec<Profile>> {
        self.all_records("SELECT profile FROM profiles ORDER BY name")
    }

    pub fn profile(&self, name: &str) -> Result<Profile> {
        let profiles = self.profiles()?;
        profiles.iter().find(|profile| profile.name == name).cloned().ok_or_else(|| {
            let similar = did_you_mean(name, profiles.iter().map(|profile| profile.name.as_str()));
            let hint = similar.unwrap_or_else(|| message!(next_list_profiles));
            Error::new(ErrorCode::ProfileNotFound, message!(store_no_profile(name)), hint)
        })
    }

    pub fn save_profile(&self, profile: &Profile) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO profiles (name, profile) VALUES (?, ?)";
        self.execute(insert, params![profile.name, Json(profile)])?;
        self.note_change();
        Ok(())
    }

    pub fn delete_profile(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM profiles WHERE name = ?", [name])?;
        self.note_change();
        Ok(())
    }
}
