//! What a plugin offers, as it is stored and served.

use std::collections::HashMap;

use plugyard_api::Dropped;
use rmcp::model::{Prompt, Resource, ResourceTemplate, Tool};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conditions::Conditions;
use super::{Definition, Revision, schema};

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

    /// The key that tells one from another.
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

    fn check(self, definition: &Value) -> Result<(), String> {
        if self.identity(definition).is_empty() {
            return Err(format!("it has no `{}`", self.identity_key()));
        }
        let typed = match self {
            Self::Tool => schema::check_tool(definition).map(|()| Tool::deserialize(definition).map(drop))?,
            Self::Prompt => Prompt::deserialize(definition).map(drop),
            Self::Resource => Resource::deserialize(definition).map(drop),
            Self::Template => ResourceTemplate::deserialize(definition).map(drop),
        };
        typed.map_err(|fault| fault.to_string())
    }
}

/// Each list is sorted, so that a change in the plugin's order never reaches a client.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// `None` until the plugin has started once.
    pub revision: Option<Revision>,
    /// It may have more than it lists.
    pub has_resources: bool,
    pub has_completions: bool,
    pub instructions: Option<String>,
    tools: Vec<Definition>,
    /// The tools' names in the order of the first listing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tool_order: Vec<String>,
    /// Which tools depend on a client's capabilities. `None` until a trial start has found that out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    prompts: Vec<Definition>,
    resources: Vec<Definition>,
    templates: Vec<Definition>,
    pub dropped: Vec<Dropped>,
    /// What an approval would make of these, if a tool, a prompt or the instructions are new. No client sees that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<Box<Listing>>,
    /// Fingerprints of approved definitions that later ones have replaced. Another process may still list those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) earlier: Vec<String>,
}

impl Listing {
    pub fn of(&self, kind: Kind) -> &[Definition] {
        match kind {
            Kind::Tool => &self.tools,
            Kind::Prompt => &self.prompts,
            Kind::Resource => &self.resources,
            Kind::Template => &self.templates,
        }
    }

    pub fn values(&self, kind: Kind) -> Vec<Value> {
        self.of(kind).iter().map(Definition::value).collect()
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.of(kind).iter().map(move |definition| definition.identity(kind))
    }

    /// Tools come as the plugin first listed them, and later ones after those.
    pub fn names_in_own_order(&self, kind: Kind) -> Vec<&str> {
        let places: HashMap<_, _> = self.tool_order.iter().map(String::as_str).zip(0_usize..).collect();
        let mut names: Vec<_> = self.names(kind).collect();
        if kind == Kind::Tool {
            names.sort_by_key(|name| places.get(name).copied().unwrap_or(usize::MAX));
        }
        names
    }

    pub fn find(&self, kind: Kind, identity: &str) -> Option<&Definition> {
        let list = self.of(kind);
        list.binary_search_by_key(&identity, |definition| definition.identity(kind))
            .ok()
            .map(|index| &list[index])
    }

    pub(super) fn copy(&mut self, other: &Self, kind: Kind) {
        self.dropped.retain(|dropped| dropped.kind != kind.word());
        self.dropped.extend(other.dropped.iter().filter(|dropped| dropped.kind == kind.word()).cloned());
        self.replace(kind, other.of(kind).to_vec());
    }

    /// Replaces one list. What is malformed or repeated is dropped, with the reason.
    pub fn set(&mut self, kind: Kind, mut listed: Vec<Value>) {
        listed.sort_by(|a, b| kind.identity(a).cmp(kind.identity(b)));
        self.dropped.retain(|dropped| dropped.kind != kind.word());
        let mut kept: Vec<Definition> = Vec::with_capacity(listed.len());
        for mut definition in listed {
            // Some SDKs write null for an absent field, and others refuse to read that.
            if let Some(fields) = definition.as_object_mut() {
                fields.retain(|_, field| !field.is_null());
            }
            if kind == Kind::Tool {
                schema::add_object_type(&mut definition);
            }
            let name = kind.identity(&definition);
            let repeated = kept.last().is_some_and(|last| last.identity(kind) == name);
            let reason = match kind.check(&definition) {
                _ if repeated => "it is listed twice".to_owned(),
                Err(fault) => fault,
                Ok(()) => {
                    kept.push(Definition::new(&definition));
                    continue;
                }
            };
            self.dropped.push(Dropped {
                kind: kind.word().to_owned(),
                name: name.to_owned(),
                reason,
                malformed: true,
            });
        }
        self.replace(kind, kept);
    }

    pub(super) fn replace(&mut self, kind: Kind, kept: Vec<Definition>) {
        self.dropped.sort_by(|a, b| (&a.kind, &a.name).cmp(&(&b.kind, &b.name)));
        *match kind {
            Kind::Tool => &mut self.tools,
            Kind::Prompt => &mut self.prompts,
            Kind::Resource => &mut self.resources,
            Kind::Template => &mut self.templates,
        } = kept;
    }
}
