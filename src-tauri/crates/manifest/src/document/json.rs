use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::{Budget, Entry, Locator, Node, Position, Rules, Value};
use crate::Problem;

/// Comments and trailing commas are accepted, as editors of these files allow them.
pub(super) fn parse(text: &str, rules: Rules) -> Result<Node, Problem> {
    let text = &*plugyard_edit::mask_lone_surrogates(text);
    check_limits(text, rules)?;
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let mut locator = Locator::new(text);
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        Problem::invalid(format!("this is not valid JSON: {}", error.kind()))
            .at(locator.position(error.range().start))
    })?;
    match parsed.value {
        Some(value) => convert(value, &mut locator, rules),
        None => Ok(Node { value: Value::Null, position: Position { line: 1, column: 1 } }),
    }
}

/// The parser recurses, so depth is checked on the tokens first.
fn check_limits(text: &str, rules: Rules) -> Result<(), Problem> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut budget, mut locator, mut depth) = (Budget::new(rules), Locator::new(text), 0_usize);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma => {}
            Token::String(_) if has_lone_backslash(&text[scanner.token_start()..scanner.token_end()]) => {
                let problem =
                    Problem::invalid("this is not valid JSON: a backslash in a text must be doubled");
                return Err(problem.at(locator.position(scanner.token_start())));
            }
            _ => continue,
        }
        budget.spend(1, depth, locator.position(scanner.token_start()))?;
    }
    Ok(())
}

/// The parser would drop it without a word, as from `C:\Users`.
fn has_lone_backslash(literal: &str) -> bool {
    let mut characters = literal.chars();
    while characters.any(|character| character == '\\') {
        if !characters.next().is_some_and(|escaped| "\"'\\/bfnrtu".contains(escaped)) {
            return true;
        }
    }
    false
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
