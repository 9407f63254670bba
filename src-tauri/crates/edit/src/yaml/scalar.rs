//! What unquoted text means.

use serde_json::Value;

use crate::inline::quote;
use crate::tree;

/// Reads unquoted text by the core schema of YAML 1.2.
pub(super) fn resolve(plain: &str) -> Value {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(plain).unwrap_or_else(|| plain.into()),
    }
}

fn number(plain: &str) -> Option<Value> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = plain.strip_prefix(prefix).filter(|digits| !digits.starts_with('+')) {
            return u64::from_str_radix(digits, radix).ok().map(Value::from);
        }
    }
    let integer = plain.parse::<i64>().map(Value::from).or_else(|_| plain.parse::<u64>().map(Value::from));
    integer.ok().or_else(|| plain.parse().ok().map(|float| tree::float(float, plain)))
}

/// Unquoted only where YAML 1.1 and 1.2 both read it as this string, in block and in flow context.
pub(super) fn write(text: &str) -> String {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let after_dashes = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or(text);
    let plain = after_dashes.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(|character| character.is_ascii_alphanumeric() || " _-./@=+".contains(character))
        && !text.ends_with(' ')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if plain { text.into() } else { quote(text) }
}
