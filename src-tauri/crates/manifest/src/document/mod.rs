//! YAML, JSON and TOML as one tree that remembers positions and how each scalar was spelled.
//!
//! Keeping the spelling is what lets `args: [1.10, 007]` reach a server unchanged.

mod deserialize;
mod json;
mod query;
mod toml;
mod yaml;

pub(crate) use deserialize::deserialize;
pub use query::is_remark;

use plugyard_messages::message;

pub use crate::problem::Position;
use crate::{Problem, ProblemKind};

#[derive(Clone, Copy)]
pub struct Rules {
    max_depth: usize,
    max_nodes: usize,
    /// The last of repeated keys counts, as in JavaScript. Otherwise a repeated key is an error.
    last_key_wins: bool,
}

impl Rules {
    pub const MANIFEST: Self = Self { max_depth: 32, max_nodes: 20_000, last_key_wins: false };

    /// The rules for another tool's file of this size. Only YAML aliases could take it past their limit.
    pub fn foreign(bytes: usize) -> Self {
        Self {
            max_depth: 64,
            max_nodes: (Self::MANIFEST.max_nodes + bytes).min(2_000_000),
            last_key_wins: true,
        }
    }

    fn too_deep(self) -> Problem {
        Problem::new(ProblemKind::OverLimit, message!(manifest_too_deep(limit = self.max_depth)))
    }

    fn too_many_values(self) -> Problem {
        Problem::new(ProblemKind::OverLimit, message!(manifest_too_many_values(limit = self.max_nodes)))
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    pub position: Position,
}

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: String,
    pub position: Position,
    pub value: Node,
}

/// Text. A number or a boolean is read as it is written.
#[derive(schemars::JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only describes the schema")]
pub(crate) enum Scalar {
    Text(String),
    Number(f64),
    Boolean(bool),
}

impl Node {
    /// The extension decides the format; without a known one, the content does.
    pub fn parse(file_name: &str, text: &str, rules: Rules) -> Result<Self, Problem> {
        let extension = file_name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match extension.as_str() {
            "yaml" | "yml" => yaml::parse(text, rules),
            "json" | "jsonc" => json::parse(text, rules),
            "toml" => toml::parse(text, rules),
            _ if text.trim_start().starts_with('{') => json::parse(text, rules),
            _ => toml::parse(text, rules).or_else(|_| yaml::parse(text, rules)),
        }
    }

    pub fn child(&self, step: &str) -> Option<&Node> {
        match &self.value {
            Value::Map(entries) => entries.iter().find(|entry| entry.key == step).map(|entry| &entry.value),
            Value::List(items) => items.get(step.parse::<usize>().ok()?),
            Value::Null | Value::Scalar(_) => None,
        }
    }

    /// Where `path`, such as `server.args.2`, is; or the nearest parent that exists.
    pub fn locate(&self, path: &str) -> Position {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        self.child(step).map_or(self.position, |child| child.locate(rest))
    }

    fn map(mut entries: Vec<Entry>, position: Position, rules: Rules) -> Result<Self, Problem> {
        if rules.last_key_wins {
            let mut later = std::collections::HashSet::new();
            entries.reverse();
            entries.retain(|entry| later.insert(entry.key.clone()));
            entries.reverse();
        }
        let mut seen = std::collections::HashSet::new();
        match entries.iter().find(|entry| !seen.insert(&entry.key)) {
            Some(again) => {
                Err(Problem::invalid(message!(manifest_key_twice(key = again.key))).at(again.position))
            }
            None => Ok(Self { value: Value::Map(entries), position }),
        }
    }
}

/// Reads a boolean with the spellings of YAML 1.1, which people use in any format.
fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Counts what a parser builds, so that a small file cannot grow without bound.
struct Budget {
    nodes: usize,
    rules: Rules,
}

impl Budget {
    fn new(rules: Rules) -> Self {
        Self { nodes: 0, rules }
    }
    fn spend(&mut self, nodes: usize, depth: usize, position: Position) -> Result<(), Problem> {
        self.nodes += nodes;
        if depth > self.rules.max_depth {
            Err(self.rules.too_deep().at(position))
        } else if self.nodes > self.rules.max_nodes {
            Err(self.rules.too_many_values().at(position))
        } else {
            Ok(())
        }
    }
}

/// Turns byte offsets into positions. Offsets mostly rise, so it goes on from the last one.
struct Locator<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, offset: 0, position: Position { line: 1, column: 1 } }
    }

    fn position(&mut self, offset: usize) -> Position {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        for byte in self.text.as_bytes().get(self.offset..offset).unwrap_or_default() {
            match byte {
                b'\n' => self.position = Position { line: self.position.line + 1, column: 1 },
                0x80..=0xbf => {}
                _ => self.position.column += 1,
            }
        }
        self.offset = offset;
        self.position
    }
}
