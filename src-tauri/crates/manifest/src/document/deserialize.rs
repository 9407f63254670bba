//! Reads serde types from a [`Node`], giving every error a position and every unknown key a warning.

use std::cell::RefCell;

use plugyard_messages::{Message, message};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::{Entry, Node, Value, boolean};
use crate::Problem;
use crate::text::nearest;

/// Returns the value and its warnings.
pub(crate) fn deserialize<T: DeserializeOwned>(node: &Node) -> Result<(T, Vec<Problem>), Problem> {
    let warnings = RefCell::new(Vec::new());
    let value =
        T::deserialize(Reader { node, warnings: &warnings }).map_err(|error| error.at(node.position))?;
    Ok((value, warnings.into_inner()))
}

impl de::Error for Problem {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        // See how a `Problem` is displayed.
        let own = serde_json::from_str(&format!("{message:#}"));
        Self::invalid(own.unwrap_or_else(|_| Message::verbatim(message)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::invalid(message!(manifest_key_missing(field)))
    }

    fn unknown_variant(found: &str, expected: &'static [&'static str]) -> Self {
        with_suggestion(message!(manifest_not_one_of(found, expected)), found, expected)
    }
}

fn with_suggestion(cause: Message, found: &str, known: &[&str]) -> Problem {
    Problem::invalid(match nearest(found, known.iter().copied()) {
        Some(name) => message!(manifest_with_suggestion(cause, name)),
        None => cause,
    })
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: &'a Node,
    warnings: &'a RefCell<Vec<Problem>>,
}

/// Types check their text after the reader has handed it over, so positions are added around them.
struct Children<'a, I> {
    children: I,
    pending: Option<Reader<'a>>,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, Reader<'a>)>> de::MapAccess<'de> for Children<'a, I> {
    type Error = Problem;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Problem> {
        let Some((key, value)) = self.children.next() else { return Ok(None) };
        self.pending = Some(value);
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Problem> {
        let value = self.pending.take().ok_or_else(|| Problem::invalid(message!(manifest_value_missing)))?;
        seed.deserialize(value).map_err(|error| error.at(value.node.position))
    }
}

impl<'a> Reader<'a> {
    fn child(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    fn expected(self, what: Message) -> Problem {
        let found = match &self.node.value {
            Value::Null => message!(manifest_kind_nothing),
            Value::Scalar(text) => {
                Message::verbatim(format!("`{}`", text.chars().take(40).collect::<String>()))
            }
            Value::List(_) => message!(manifest_kind_list),
            Value::Map(_) => message!(manifest_kind_map),
        };
        Problem::invalid(message!(manifest_expected(what, found))).at(self.node.position)
    }

    /// A scalar's text as `parse` reads it. `what` names the expected kind of value.
    fn scalar<T>(
        self,
        parse: impl FnOnce(&'a str) -> Option<T>,
        what: fn() -> Message,
    ) -> Result<T, Problem> {
        self.node.scalar().and_then(parse).ok_or_else(|| self.expected(what()))
    }

    fn entries(self) -> Result<&'a [Entry], Problem> {
        match &self.node.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(self.expected(message!(manifest_kind_map))),
        }
    }

    fn visit_entries<'de, V: Visitor<'de>>(
        self,
        entries: impl Iterator<Item = &'a Entry>,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let children = entries.map(|entry| (entry.key.as_str(), self.child(&entry.value)));
        visitor.visit_map(Children { children, pending: None }).map_err(|error| error.at(self.node.position))
    }
}

impl<'de> IntoDeserializer<'de, Problem> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Scalar(text) => visitor.visit_str(text),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_str(self.scalar(Some, || message!(manifest_kind_text))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_bool(self.scalar(boolean, || message!(manifest_kind_boolean))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_u32(
            self.scalar(|text| text.trim_end_matches(".0").parse().ok(), || message!(manifest_kind_integer))?,
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let Value::List(items) = &self.node.value else {
            return Err(self.expected(message!(manifest_kind_list)));
        };
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(|item| self.child(item))))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.visit_entries(self.entries()?.iter(), visitor)
    }

    /// A key with no value counts as absent.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let (known, unknown): (Vec<_>, Vec<_>) =
            self.entries()?.iter().partition(|entry| fields.contains(&entry.key.as_str()));
        let warnings =
            unknown.iter().filter(|entry| entry.key != "$schema").map(|Entry { key, position, .. }| {
                with_suggestion(message!(manifest_unknown_key(key)), key, fields).at(*position)
            });
        self.warnings.borrow_mut().extend(warnings);
        self.visit_entries(
            known.into_iter().filter(|entry| !matches!(entry.value.value, Value::Null)),
            visitor,
        )
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let result = match &self.node.value {
            Value::Scalar(text) if variants.contains(&text.as_str()) => {
                visitor.visit_enum(text.as_str().into_deserializer())
            }
            Value::Scalar(text) => Err(de::Error::unknown_variant(text, variants)),
            Value::Map(entries) if entries.len() == 1 => {
                let entries = entries.iter().map(|entry| (entry.key.as_str(), self.child(&entry.value)));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries)))
            }
            _ => Err(self.expected(message!(manifest_kind_one_of(variants)))),
        };
        result.map_err(|error: Problem| error.at(self.node.position))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier ignored_any
    }
}
