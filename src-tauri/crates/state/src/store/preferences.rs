//! Choices that concern the whole service.

use plugyard_api::{LanguageChoice, Result, Retention, UpdateSchedule};
use rusqlite::{OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Json, Store};

pub trait Preference: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const DEFAULT: Self;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct EndpointPreference {
    pub enabled: bool,
    pub port: Option<u16>,
}

impl Preference for EndpointPreference {
    const NAME: &'static str = "endpoint";
    const DEFAULT: Self = Self { enabled: false, port: None };
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DesktopPreference {
    pub language: LanguageChoice,
    pub notifications: bool,
    pub login_answered: bool,
}

impl Preference for DesktopPreference {
    const NAME: &'static str = "desktop";
    const DEFAULT: Self =
        Self { language: LanguageChoice::System, notifications: true, login_answered: false };
}

impl Preference for Retention {
    const NAME: &'static str = "retention";
    const DEFAULT: Self = Self { keep_days: 30, record_arguments: false };
}

impl Preference for UpdateSchedule {
    const NAME: &'static str = "update-schedule";
    const DEFAULT: Self = Self { enabled: true };
}

impl Store {
    pub fn preference<P: Preference>(&self) -> Result<P> {
        let select = "SELECT value FROM preferences WHERE name = ?";
        let stored = self.transaction(|database| {
            database.query_row(select, [P::NAME], |row| row.get::<_, Json<P>>(0)).optional()
        })?;
        Ok(stored.map_or(P::DEFAULT, |stored| stored.0))
    }

    pub fn save_preference<P: Preference>(&self, value: &P) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO preferences (name, value) VALUES (?, ?)";
        self.transaction(|database| database.execute(insert, params![P::NAME, Json(value)])).map(drop)
    }
}
