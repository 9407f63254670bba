//! What a source holds: one plugin, or for an import any number, each with its ways to run.

use std::collections::BTreeSet;

use plugyard_api::{Error, ErrorCode, Profile, Skipped, Way};
use plugyard_manifest::{Grants, Values, name_from};
use plugyard_state::store::Tuning;
use serde::{Deserialize, Serialize};

use super::Bundle;

#[derive(Default)]
pub struct Contents {
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<Skipped>,
    pub profiles: Vec<Profile>,
    /// A plugin that cannot be planned is then skipped, rather than failing the review.
    pub is_import: bool,
}

pub struct Candidate {
    /// A plugin's name, and no other candidate's.
    pub name: String,
    /// As the source spells it.
    pub foreign_name: String,
    /// Safest first, and never empty.
    pub routes: Vec<Route>,
    pub preset: Option<Preset>,
}

pub struct Route {
    pub way: Way,
    pub target: Target,
}

pub enum Target {
    Here(Box<Bundle>),
    Download { url: String, sha256: String },
}

/// The user's own choices, where a source brings them along.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preset {
    pub values: Values,
    pub grants: Grants,
    pub tuning: Tuning,
    pub disabled: bool,
    pub auto_start: bool,
}

impl From<Bundle> for Contents {
    fn from(bundle: Bundle) -> Self {
        Self {
            candidates: vec![Candidate::new(bundle.read.manifest.name.clone(), bundle)],
            ..Self::default()
        }
    }
}

impl Candidate {
    pub fn new(name: String, bundle: Bundle) -> Self {
        let route = Route {
            way: Way { id: String::new(), label: String::new() },
            target: Target::Here(Box::new(bundle)),
        };
        Self { foreign_name: name.clone(), name, routes: vec![route], preset: None }
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.foreign_name == name
    }
}

/// `wanted`, or else the same with a number that makes it new to `taken`.
pub fn unique_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| name_from(&format!("{}-{number}", wanted.get(..27).unwrap_or(wanted))));
    let name = [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !taken.contains(name))
        .unwrap_or_default();
    taken.insert(name.clone());
    name
}

pub fn source_changed() -> Error {
    Error::new(
        ErrorCode::SourceChanged,
        "The source is no longer what was reviewed under that digest, so nothing was installed.",
        "Review it again, and approve what it is now.",
    )
}
