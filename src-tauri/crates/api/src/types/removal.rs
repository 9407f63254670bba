//! Removing a plugin.

use super::{ClientEdits, SavedData};

data! {
    pub struct Remove {
        pub name: String,
        pub keep_data: bool,
        #[serde(default)]
        pub originals: Originals,
        /// That of the preview's edits. If they would now be others, nothing is removed.
        #[serde(default)]
        pub digest: Option<String>,
    }

    /// What becomes of the clients' own entries that a removed plugin was adopted from.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Originals {
        /// Their backups stay, for a later undo.
        #[default]
        Keep,
        Restore,
        Forget,
    }

    pub struct Removal {
        /// As asked, or because the clients go on using the server.
        pub keeps_data: bool,
        pub edits: ClientEdits,
        /// It was adopted, so `originals` matters.
        pub has_originals: bool,
        pub data: Vec<SavedData>,
    }

    pub struct Removed {
        pub name: String,
        /// Secrets that are out of reach now, and will be deleted once the keychain answers.
        pub secrets_pending: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<SavedData>>", optional)]
        pub data: Vec<SavedData>,
        /// Its entries, taken out of the clients that had one for it alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub clients: Option<ClientEdits>,
    }
}
