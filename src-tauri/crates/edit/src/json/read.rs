use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

use super::{Json, mask_lone_surrogates};
use crate::layout::{Entry, Map};
use crate::{EditError, tree};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(crate) fn read(text: &str) -> Result<(Value, Json), EditError> {
    let masked = mask_lone_surrogates(text);
    let parsed =
        jsonc_parser::parse_to_ast(&masked, &CollectOptions::default(), &OPTIONS).map_err(|error| {
            let reason = match error.kind() {
                // The parser's own words would quote part of the string.
                ParseErrorKind::String(_) => "malformed string".into(),
                kind => kind.to_string(),
            };
            EditError::at(text, error.range().start, &reason)
        })?;
    let (value, root) = match parsed.value {
        Some(value) => convert(value, 0)?,
        None => (serde_json::Map::new().into(), None),
    };
    Ok((value, Json { root }))
}

fn convert(value: ast::Value<'_>, depth: usize) -> Result<(Value, Option<Box<Map>>), EditError> {
    tree::check_depth(depth)?;
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => literal.value.into(),
        ast::Value::StringLit(literal) => literal.value.into(),
        ast::Value::NumberLit(literal) => {
            literal.value.parse().map_or_else(|_| literal.value.into(), Value::Number)
        }
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| Ok(convert(item, depth + 1)?.0));
            items.collect::<Result<_, EditError>>()?
        }
        ast::Value::Object(object) => {
            let interior = Some(object.start() + 1..object.end() - 1);
            let mut values = serde_json::Map::with_capacity(object.properties.len());
            let mut entries = Vec::with_capacity(object.properties.len());
            for ast::ObjectProp { name, value, .. } in object.properties {
                let (key, range) = (name.start()..name.end(), value.start()..value.end());
                let (name, (value, map)) = (name.into_string(), convert(value, depth + 1)?);
                values.insert(name.clone(), value);
                entries.push(Entry { name, key, value: range, map });
            }
            return Ok((values.into(), Some(Box::new(Map { interior, entries }))));
        }
    };
    Ok((value, None))
}
