use std::ops::Range;

use plugyard_messages::message;
use toml_edit::{Document, Item, TableLike};

use super::{Budget, Entry, Locator, Node, Position, Rules, Value};
use crate::Problem;

pub(super) fn parse(text: &str, rules: Rules) -> Result<Node, Problem> {
    let mut converter = Converter { text, locator: Locator::new(text), budget: Budget::new(rules) };
    let start = converter.locator.position(0);
    let document = Document::parse(text).map_err(|error| {
        Problem::invalid(message!(manifest_not_toml(reason = error.message())))
            .at(converter.start(error.span(), start))
    })?;
    converter.table(document.as_table(), start, 0)
}

struct Converter<'a> {
    text: &'a str,
    locator: Locator<'a>,
    budget: Budget,
}

impl Converter<'_> {
    fn start(&mut self, span: Option<Range<usize>>, fallback: Position) -> Position {
        span.map_or(fallback, |span| self.locator.position(span.start))
    }

    fn table(&mut self, table: &dyn TableLike, position: Position, depth: usize) -> Result<Node, Problem> {
        self.budget.spend(1, depth, position)?;
        let mut entries = Vec::new();
        for (key, item) in table.iter() {
            let position = self.start(table.key(key).and_then(|key| key.span()), position);
            let value = match item {
                Item::None => continue,
                Item::Value(value) => self.value(value, position, depth + 1)?,
                Item::Table(table) => self.table(table, position, depth + 1)?,
                Item::ArrayOfTables(tables) => {
                    let items = tables.iter().map(|table| {
                        let position = self.start(table.span(), position);
                        self.table(table, position, depth + 2)
                    });
                    Node { value: Value::List(items.collect::<Result<_, _>>()?), position }
                }
            };
            entries.push(Entry { key: key.to_owned(), position, value });
        }
        Node::map(entries, position, self.budget.rules)
    }

    fn value(&mut self, value: &toml_edit::Value, parent: Position, depth: usize) -> Result<Node, Problem> {
        let position = self.start(value.span(), parent);
        self.budget.spend(1, depth, position)?;
        let value = match value {
            toml_edit::Value::InlineTable(table) => return self.table(table, position, depth),
            toml_edit::Value::Array(items) => Value::List(
                items.iter().map(|item| self.value(item, position, depth + 1)).collect::<Result<_, _>>()?,
            ),
            toml_edit::Value::String(text) => Value::Scalar(text.value().clone()),
            other => Value::Scalar(
                other.span().and_then(|span| self.text.get(span)).unwrap_or_default().to_owned(),
            ),
        };
        Ok(Node { value, position })
    }
}
