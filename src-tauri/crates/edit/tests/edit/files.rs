//! What holds for every syntax.

use plugyard_edit::Syntax::{Json, Toml, Yaml};
use plugyard_edit::{Config, Reversal, Syntax, render};
use serde_json::json;

use crate::{Document, server};

fn error(syntax: Syntax, bytes: impl AsRef<[u8]>) -> String {
    Config::parse(syntax, bytes.as_ref()).err().expect("the input is refused").to_string()
}

#[test]
fn the_encoding_and_its_mark_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, mark) in encodings.map(|encode| (encode, "\u{feff}")).into_iter().chain([(encodings[0], "")])
    {
        let mut config = Config::parse(Json, &encode(&format!("{mark}{{\"a\":\"😀\"}}"))).unwrap();
        config.set(&["b"], &json!("é")).unwrap();
        assert_eq!(config.bytes(), encode(&format!("{mark}{{\"a\":\"😀\",\"b\":\"é\"}}")));
    }
    for encode in &encodings[1..] {
        assert!(error(Json, encode("{}")).contains("UTF-16 without a byte order mark"));
    }
}

#[test]
fn a_file_without_values_is_an_empty_map() {
    for (syntax, comment) in [(Json, "/* c */\n"), (Toml, "# c"), (Yaml, "# c\n")] {
        for text in ["", " \r\n", comment] {
            let config = Document::new(syntax, text).config();
            assert_eq!((config.get(&[]), config.bytes()), (Some(&json!({})), text.into()));
        }
    }
}

#[test]
fn errors_give_the_position_and_quote_nothing() {
    assert_eq!(error(Json, "{\n \"é\": secret}"), "unexpected token at line 2, column 7");
    assert_eq!(error(Json, r#"{"a": "secret\q"}"#), "a backslash that is not doubled at line 1, column 7");
    assert_eq!(error(Toml, "a = 'secret'\na = 1"), "duplicate key at line 2, column 1");
    assert_eq!(error(Yaml, "é: @secret"), "unexpected character at line 1, column 4");
    assert_eq!(error(Yaml, "a: 1\n---\nb: 2"), "a second document starts at line 2, column 1");
    assert!(error(Yaml, b"a: 1\nb: \xff").starts_with("line 2 is not UTF-8"));
    assert_eq!(error(Json, "[]"), "the top level is not a map");
    assert_eq!(error(Yaml, "- a"), "the top level is not a map");
}

#[test]
fn deep_nesting_is_refused() {
    let dotted = format!("{} = {{", ["a"; 79].join("."));
    for (syntax, text) in [
        (Json, "[".repeat(50_000)),
        (Json, "{\"a\":".repeat(50_000)),
        (Toml, format!("a = {}", "[".repeat(50_000))),
        (Toml, format!("{}{}", dotted.repeat(79), "}".repeat(79))),
        (Yaml, "- ".repeat(50_000)),
        (Yaml, "{a: ".repeat(50_000)),
    ] {
        let message = error(syntax, text);
        assert!(["deep", "depth", "recurs"].iter().any(|word| message.contains(word)), "{message}");
    }
    assert_eq!(Document::new(Json, "").refusal(&["a"; 101], Some(json!(1))), "values are nested too deeply");
}

#[test]
fn aliases_cannot_multiply_or_nest_without_bound() {
    for (copies, levels) in [(9, 20), (1, 200)] {
        let level = |n: usize| format!("a{0}: &a{0} [{1}]\n", n + 1, format!("*a{n},").repeat(copies));
        let text = format!("a0: &a0 x\n{}", (0..levels).map(level).collect::<String>());
        assert!(error(Yaml, text).starts_with("aliases expand too far"));
    }
    assert!(error(Yaml, "a: &a [*a]").starts_with("aliases expand too far"));
}

#[test]
fn a_fresh_document_holds_only_the_entry() {
    let fresh = |syntax| render(syntax, &["s", "p"], &server());
    let expected = "{\n  \"s\": {\n    \"p\": {\n      \"command\": \"plugyard\",\n      \"args\": [\"connect\"]\n    }\n  }\n}\n";
    assert_eq!(fresh(Json), expected);
    assert_eq!(fresh(Toml), "[s.p]\ncommand = \"plugyard\"\nargs = [\"connect\"]\n");
    assert_eq!(fresh(Yaml), "s:\n  p:\n    command: plugyard\n    args: [connect]\n");
    assert_eq!(render(Toml, &[], &json!({"a": null, "b": 1})), "b = 1\n");
}

#[test]
fn an_excerpt_that_does_not_fit_is_written_from_its_value() {
    let excerpt = Document::new(Toml, "[a]\nx = 1 # c\n").excerpt(&["a"]);
    assert_eq!(excerpt.value(), &json!({"x": 1}));
    assert_eq!(Document::new(Yaml, "").restore(&["a"], &excerpt).1, "a:\n  x: 1\n");
    assert_eq!(Document::new(Toml, "").restore(&["b"], &excerpt).1, "[b]\nx = 1\n");
}

#[test]
fn a_reversal_holds_only_the_difference_and_fits_only_its_result() {
    let reversal = Reversal::between(b"key=secret a=1 end", b"key=secret a=22 end");
    assert_eq!(serde_json::to_value(&reversal).unwrap()["replaced"], json!(b"1"));
    assert_eq!(reversal.apply(b"key=secret a=22 end").unwrap(), b"key=secret a=1 end");
    assert_eq!(reversal.apply(b"key=SECRET a=22 end"), None);
}
