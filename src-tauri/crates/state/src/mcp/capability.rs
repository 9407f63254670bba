//! The capabilities of a client on which a plugin's tools may depend.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    Roots,
    Sampling,
    FormElicitation,
    UrlElicitation,
}

impl Capability {
    pub const ALL: [Self; 4] = [Self::Roots, Self::Sampling, Self::FormElicitation, Self::UrlElicitation];

    /// What a client declares that has no other capability.
    pub fn alone(self) -> Value {
        match self {
            Self::Roots => json!({"roots": {"listChanged": true}}),
            Self::Sampling => json!({"sampling": {}}),
            Self::FormElicitation => json!({"elicitation": {"form": {}}}),
            Self::UrlElicitation => json!({"elicitation": {"url": {}}}),
        }
    }

    pub(super) fn is_in(self, declared: &Value) -> bool {
        let elicitation = &declared["elicitation"];
        match self {
            Self::Roots => declared["roots"].is_object(),
            Self::Sampling => declared["sampling"].is_object(),
            // Elicitation that names no mode means forms.
            Self::FormElicitation => {
                elicitation["form"].is_object() || (elicitation.is_object() && elicitation["url"].is_null())
            }
            Self::UrlElicitation => elicitation["url"].is_object(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    WithAnyOf(Vec<Capability>),
    WithNoneOf(Vec<Capability>),
}

/// By the tool's name.
pub type Conditions = BTreeMap<String, Condition>;
