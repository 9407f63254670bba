//! Helpers for showing text that someone else wrote.

use icu_properties::props::{
    BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, ExtendedPictographic, GeneralCategory,
};
use plugyard_messages::{Message, message};

/// Spells out control, bidirectional and invisible characters, so that text cannot redraw a terminal
/// or pass for other text.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        match character {
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ if hides_after(&text[..offset], character) => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Whether prose holds a hidden character other than its line breaks and tabs.
pub fn has_hidden(text: &str) -> bool {
    text.char_indices().any(|(offset, character)| {
        !character.is_ascii_whitespace() && hides_after(&text[..offset], character)
    })
}

/// The same properties as in `ui/src/text/visible.ts`.
pub fn is_hidden(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    matches!(GeneralCategory::for_char(character), Control | Format | LineSeparator | ParagraphSeparator)
        || DefaultIgnorableCodePoint::for_char(character)
}

/// An emoji's presentation selector is harmless.
fn hides_after(before: &str, character: char) -> bool {
    is_hidden(character) && !(character == '\u{fe0f}' && before.ends_with(ExtendedPictographic::for_char))
}

/// Suggests the candidate that `typed` is most likely a typo of.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<Message> {
    nearest(typed, candidates).map(|name| message!(did_you_mean(name)))
}

pub(crate) fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(similarity, _)| *similarity >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_are_spelled_out() {
        assert_eq!(visible("a\x1b[2J\u{202e}é\n文"), "a\\u{1b}[2J\\u{202e}é\\n文");
    }

    #[test]
    fn a_variation_selector_is_hidden_except_once_after_an_emoji() {
        assert!(!has_hidden("Careful \u{26a0}\u{fe0f}\r\n\tnow"));
        for text in
            ["a\u{fe0f}", "\u{26a0}\u{fe0f}\u{fe0f}", "\u{26a0}\u{fe01}", "\u{17b4}", "\u{e0041}", "\u{2028}"]
        {
            assert!(has_hidden(text) && visible(text) != text, "{text:?}");
        }
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        let suggest = |typed| did_you_mean(typed, ["name", "permissions"]);
        assert_eq!(suggest("permisions"), Some(message!(did_you_mean(name = "permissions"))));
        assert_eq!(suggest("zzz"), None);
    }
}
