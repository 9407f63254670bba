use std::collections::HashMap;

use plugyard_messages::message;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::{Budget, Entry, Node, Position, Rules, Value};
use crate::{Problem, ProblemKind};

const MAX_ALIASES: usize = 100;
/// A long text counts as several values, so that aliases cannot multiply it for free.
const BYTES_PER_NODE: usize = 256;

pub(super) fn parse(text: &str, rules: Rules) -> Result<Node, Problem> {
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        budget: Budget::new(rules),
        anchors: HashMap::new(),
        aliases: 0,
    };
    let mut root = None;
    loop {
        let (event, position) = builder.next()?;
        match event {
            Event::StreamEnd => return Ok(root.unwrap_or(Node { value: Value::Null, position })),
            Event::Nothing | Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            event => match builder.node(event, position, 0)? {
                Node { value: Value::Null, .. } => {}
                _ if root.is_some() => {
                    return Err(Problem::invalid(message!(manifest_second_document)).at(position));
                }
                node => root = Some(node),
            },
        }
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    budget: Budget,
    /// Each anchored node with what it cost.
    anchors: HashMap<usize, (Node, usize)>,
    aliases: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Position), Problem> {
        let position = |marker: &Marker| Position { line: marker.line(), column: marker.col() + 1 };
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, position(&span.start))),
            Some(Err(error)) => Err(Problem::invalid(message!(manifest_not_yaml(reason = error.info())))
                .at(position(error.marker()))),
            None => Err(Problem::invalid(message!(manifest_yaml_ends_early))),
        }
    }

    fn node(&mut self, event: Event<'a>, position: Position, depth: usize) -> Result<Node, Problem> {
        let spent_before = self.budget.nodes;
        self.budget.spend(1, depth, position)?;
        let (node, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, position, depth),
            Event::Scalar(text, style, anchor, _) => {
                self.budget.spend(text.len() / BYTES_PER_NODE, depth, position)?;
                // A lone `~` is kept as text: in a manifest it is far more often the home folder than null.
                let null = style == ScalarStyle::Plain && ["", "null", "Null", "NULL"].contains(&&*text);
                let value = if null { Value::Null } else { Value::Scalar(text.into_owned()) };
                (Node { value, position }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(position, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(position, depth)?, anchor),
            _ => return Err(Problem::invalid(message!(manifest_value_missing_here)).at(position)),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.budget.nodes - spent_before));
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, position: Position, depth: usize) -> Result<Node, Problem> {
        self.aliases += 1;
        if self.aliases > MAX_ALIASES {
            let message = message!(manifest_too_many_aliases(max_aliases = MAX_ALIASES));
            return Err(Problem::new(ProblemKind::OverLimit, message).at(position));
        }
        let (node, cost) = self
            .anchors
            .get(&anchor)
            .ok_or_else(|| Problem::invalid(message!(manifest_alias_loop)).at(position))?;
        self.budget.spend(*cost, depth + height(node), position)?;
        Ok(node.clone())
    }

    fn list(&mut self, position: Position, depth: usize) -> Result<Node, Problem> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Node { value: Value::List(items), position }),
                (event, position) => items.push(self.node(event, position, depth + 1)?),
            }
        }
    }

    fn map(&mut self, position: Position, depth: usize) -> Result<Node, Problem> {
        let (mut entries, mut merged) = (Vec::<Entry>::new(), Vec::new());
        loop {
            let (event, key_position) = self.next()?;
            if event == Event::MappingEnd {
                break;
            }
            let Value::Scalar(key) = self.node(event, key_position, depth + 1)?.value else {
                return Err(Problem::invalid(message!(manifest_key_not_text)).at(key_position));
            };
            let (event, value_position) = self.next()?;
            match self.node(event, value_position, depth + 1)? {
                Node { value: Value::Map(inherited), .. } if key == "<<" => merged.extend(inherited),
                value => entries.push(Entry { key, position: key_position, value }),
            }
        }
        merged.retain(|inherited| entries.iter().all(|own| own.key != inherited.key));
        entries.extend(merged);
        Node::map(entries, position, self.budget.rules)
    }
}

/// How many levels lie below `node`. An alias brings them all to its own place.
fn height(node: &Node) -> usize {
    let below = match &node.value {
        Value::List(items) => items.iter().map(height).max(),
        Value::Map(entries) => entries.iter().map(|entry| height(&entry.value)).max(),
        Value::Null | Value::Scalar(_) => None,
    };
    below.map_or(0, |levels| levels + 1)
}
