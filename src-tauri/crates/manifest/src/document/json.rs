use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use plugyard_edit::{JsonFault, JsonRules, parse_json};
use plugyard_messages::message;

use super::{Entry, Locator, Node, Position, Rules, Value};
use crate::Problem;

pub(super) fn parse(text: &str, rules: Rules) -> Result<Node, Problem> {
    let mut locator = Locator::new(text);
    let json_rules = JsonRules { max_depth: rules.max_depth, max_values: rules.max_nodes, is_lenient: true };
    let parsed = parse_json(text, json_rules, |root| match root {
        Some(value) => convert(value, &mut locator, rules),
        None => Ok(Node { value: Value::Null, position: Position { line: 1, column: 1 } }),
    });
    parsed.map_err(|(fault, offset)| {
        let problem = match fault {
            JsonFault::Syntax(reason) => Problem::invalid(message!(manifest_not_json(reason))),
            JsonFault::LoneBackslash => Problem::invalid(message!(manifest_lone_backslash)),
            JsonFault::TooDeep => rules.too_deep(),
            JsonFault::TooManyValues => rules.too_many_values(),
        };
        problem.at(locator.position(offset))
    })?
}

fn convert(value: ast::Value<'_>, locator: &mut Locator<'_>, rules: Rules) -> Result<Node, Problem> {
    let position = locator.position(value.start());
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(literal) => Value::Scalar(literal.value.into_owned()),
        ast::Value::NumberLit(literal) => Value::Scalar(literal.value.to_owned()),
        ast::Value::BooleanLit(literal) => Value::Scalar(literal.value.to_string()),
        ast::Value::Array(array) => Value::List(
            array.elements.into_iter().map(|item| convert(item, locator, rules)).collect::<Result<_, _>>()?,
        ),
        ast::Value::Object(object) => {
            let entries = object.properties.into_iter().map(|property| {
                let position = locator.position(property.range.start);
                Ok(Entry {
                    key: property.name.into_string(),
                    position,
                    value: convert(property.value, locator, rules)?,
                })
            });
            return Node::map(entries.collect::<Result<_, Problem>>()?, position, rules);
        }
    };
    Ok(Node { value, position })
}
