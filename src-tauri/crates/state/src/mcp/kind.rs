//! The four kinds of things that a plugin lists.

use plugyard_api::{Argument, ToArgument};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Tool,
    Prompt,
    Resource,
    Template,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tool, Self::Prompt, Self::Resource, Self::Template];

    /// A model reads these, so they stay as they were approved. Resources are data.
    pub const PINNED: [Self; 2] = [Self::Tool, Self::Prompt];

    pub fn list_method(self) -> &'static str {
        match self {
            Self::Tool => "tools/list",
            Self::Prompt => "prompts/list",
            Self::Resource => "resources/list",
            Self::Template => "resources/templates/list",
        }
    }

    /// The key of the list in that method's result.
    pub fn list_key(self) -> &'static str {
        if self == Self::Template { "resourceTemplates" } else { self.capability() }
    }

    pub fn capability(self) -> &'static str {
        match self {
            Self::Tool => "tools",
            Self::Prompt => "prompts",
            Self::Resource | Self::Template => "resources",
        }
    }

    pub fn changed_notification(self) -> String {
        format!("notifications/{}/list_changed", self.capability())
    }

    /// The key by which `subscriptions/listen` asks for that notification.
    pub fn listen_key(self) -> String {
        format!("{}ListChanged", self.capability())
    }

    /// The key that tells one definition from another.
    pub fn identity_key(self) -> &'static str {
        match self {
            Self::Tool | Self::Prompt => "name",
            Self::Resource => "uri",
            Self::Template => "uriTemplate",
        }
    }

    pub fn identity(self, definition: &Value) -> &str {
        definition[self.identity_key()].as_str().unwrap_or_default()
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Prompt => "prompt",
            Self::Resource => "resource",
            Self::Template => "resource template",
        }
    }
}

impl ToArgument for Kind {
    fn to_argument(&self) -> Argument {
        self.word().to_argument()
    }
}
