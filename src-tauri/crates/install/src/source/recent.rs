//! Sources that may hold secrets. They wait for their approval in memory, and a saved review holds only their id.

use std::collections::VecDeque;
use std::sync::Mutex;

use plugyard_api::{Result, failure};
use plugyard_manifest::sha256;
use plugyard_state::{lock, random};

const CAPACITY: usize = 64;

/// The latest values, each under an id.
pub struct Recent<T> {
    /// Keeps an id, which is stored, from confirming a guess at a password.
    salt: String,
    values: Mutex<VecDeque<(String, T)>>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { salt: random::token(), values: Mutex::default() }
    }
}

impl<T: Clone> Recent<T> {
    /// The same `text` gives the same id, and replaces the earlier value.
    pub fn keep(&self, text: &str, value: T) -> String {
        let id = sha256(format!("{}{text}", self.salt));
        let mut values = lock(&self.values);
        values.retain(|(other, _)| *other != id);
        values.push_front((id.clone(), value));
        values.truncate(CAPACITY);
        id
    }

    pub fn get(&self, id: &str) -> Result<T> {
        let value = lock(&self.values).iter().find(|(other, _)| other == id).map(|(_, value)| value.clone());
        value.ok_or_else(|| failure!(SourceChanged, source_paste_forgotten, next_source_paste_again))
    }
}
