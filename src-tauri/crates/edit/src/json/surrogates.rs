//! JavaScript writes half a surrogate pair when it cuts a string short, and the JSON parser refuses that.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::inline::quote;

/// Replaces the escape of each half pair with that of U+FFFD, which has the same length, so that no position moves.
pub fn mask_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut masked, mut next) = (Cow::Borrowed(text), 0);
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xd800..0xdc00) if matches!(unit(at + 6), Some(0xdc00..0xe000)) => next = at + 12,
            Some(0xd800..0xe000) => masked.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    masked
}

/// Gives each string that `written` takes over from `replaced` its half pairs back.
pub(super) fn keep_lone_surrogates(replaced: &str, mut written: String) -> String {
    let masked = mask_lone_surrogates(replaced);
    let mut scanner = Scanner::new(&masked, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        let place = scanner.token_start()..scanner.token_end();
        if let Token::String(read) = token
            && masked[place.clone()] != replaced[place.clone()]
        {
            written = written.replacen(&quote(&read), &replaced[place], 1);
        }
    }
    written
}
