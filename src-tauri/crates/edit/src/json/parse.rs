//! The one parser of JSON files: manifests, snippets and clients' configurations.

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::mask_lone_surrogates;

#[derive(Clone, Copy)]
pub struct JsonRules {
    pub max_depth: usize,
    pub max_values: usize,
    /// Also takes what READMEs borrow from JavaScript, such as single quotes and keys without quotes.
    pub is_lenient: bool,
}

pub enum JsonFault {
    /// The parser's own words, which quote nothing from the text.
    Syntax(String),
    LoneBackslash,
    TooDeep,
    TooManyValues,
}

/// Hands `convert` the syntax tree, or `None` for a text without a value. Comments, trailing commas and half
/// surrogate pairs are accepted. A fault comes with its byte offset.
pub fn parse_json<T>(
    text: &str,
    rules: JsonRules,
    convert: impl FnOnce(Option<ast::Value<'_>>) -> T,
) -> Result<T, (JsonFault, usize)> {
    let text = mask_lone_surrogates(text);
    check_tokens(&text, rules)?;
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_missing_commas: false,
        allow_loose_object_property_names: rules.is_lenient,
        allow_single_quoted_strings: rules.is_lenient,
        allow_hexadecimal_numbers: rules.is_lenient,
        allow_unary_plus_numbers: rules.is_lenient,
        allow_bare_decimal_point_numbers: rules.is_lenient,
        allow_non_finite_numbers: rules.is_lenient,
        allow_extended_string_escapes: rules.is_lenient,
    };
    let parsed =
        jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options).map_err(|error| {
            let reason = match error.kind() {
                // The parser's own words would quote part of the string.
                ParseErrorKind::String(_) => "malformed string".into(),
                kind => kind.to_string(),
            };
            (JsonFault::Syntax(reason), error.range().start)
        })?;
    Ok(convert(parsed.value))
}

/// The parser recurses and builds the whole tree, so the limits are checked on the tokens first.
fn check_tokens(text: &str, rules: JsonRules) -> Result<(), (JsonFault, usize)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut depth, mut values) = (0_usize, 0);
    while let Ok(Some(token)) = scanner.scan() {
        let start = scanner.token_start();
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma => {}
            Token::String(_) if has_lone_backslash(&text[start..scanner.token_end()]) => {
                return Err((JsonFault::LoneBackslash, start));
            }
            _ => continue,
        }
        values += 1;
        if depth > rules.max_depth {
            return Err((JsonFault::TooDeep, start));
        } else if values > rules.max_values {
            return Err((JsonFault::TooManyValues, start));
        }
    }
    Ok(())
}

/// The lenient parser would silently drop the backslash of `C:\Users`.
fn has_lone_backslash(literal: &str) -> bool {
    let mut rest = literal;
    while let Some((_, escape)) = rest.split_once('\\') {
        match escape.strip_prefix(|escaped| "\"'\\/bfnrtu".contains(escaped)) {
            Some(after) => rest = after,
            None => return true,
        }
    }
    false
}
