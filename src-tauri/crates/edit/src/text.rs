//! Lines, comments and splices. Every offset counts bytes.

use std::ops::Range;

use plugyard_messages::{Message, message};

pub(crate) const SPACES: [char; 2] = [' ', '\t'];

pub(crate) struct Splice {
    range: Range<usize>,
    text: String,
}

impl Splice {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub(crate) fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }
}

/// Adds the line and the column of `offset` to a cause.
pub(crate) fn fault_at(text: &str, offset: usize, cause: Message) -> Message {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before[line_start(before, before.len())..].chars().count() + 1;
    message!(edit_fault_at(cause, line, column))
}

/// The same, for a cause in a parser's own words.
pub(crate) fn syntax_fault(text: &str, offset: usize, reason: &str) -> Message {
    fault_at(text, offset, Message::verbatim(reason.to_lowercase()))
}

/// Insertions at one offset keep their order.
pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        result += &text[copied..splice.range.start.max(copied)];
        result += &splice.text;
        copied = splice.range.end.max(copied);
    }
    result + &text[copied..]
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line's content ends, before its line break.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

pub(crate) fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}

/// The start of the line after the last one in `text` that is not blank.
pub(crate) fn content_end(text: &str) -> usize {
    match text.trim_end().len() {
        0 => 0,
        end => next_line(text, end),
    }
}

pub(crate) fn skip_spaces(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(SPACES).len()
}

/// The indentation of the line that holds `at`.
pub(crate) fn indent(text: &str, at: usize) -> &str {
    let start = line_start(text, at);
    &text[start..skip_spaces(text, start)]
}

pub(crate) fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(SPACES);
    before.is_empty() || before.ends_with('\n')
}

/// The line break in use at `at`: a file may mix them.
pub(crate) fn line_break(text: &str, at: usize) -> &'static str {
    let newline = text[at..].find('\n').map(|length| at + length).or_else(|| text.rfind('\n'));
    if newline.is_some_and(|newline| text[..newline].ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

#[derive(Clone, Copy)]
pub(crate) enum Comments {
    Slashes,
    Hash,
}

impl Comments {
    /// The next offset that is in neither a comment nor white space.
    pub(crate) fn next_token(self, text: &str, at: usize) -> usize {
        self.skip(text, at, char::is_whitespace)
    }

    /// The start of the next line, if only comments and white space come before it.
    pub(crate) fn rest_of_line(self, text: &str, at: usize) -> Option<usize> {
        let end = self.skip(text, at, |character| character.is_whitespace() && character != '\n');
        text[end..].starts_with('\n').then_some(end + 1)
    }

    fn skip(self, text: &str, mut at: usize, is_space: fn(char) -> bool) -> usize {
        loop {
            let rest = text[at..].trim_start_matches(is_space);
            at = text.len() - rest.len();
            at = match (self, rest.as_bytes()) {
                (Self::Hash, [b'#', ..]) | (Self::Slashes, [b'/', b'/', ..]) => line_end(text, at),
                (Self::Slashes, [b'/', b'*', ..]) => {
                    rest[2..].find("*/").map_or(text.len(), |end| at + end + 4)
                }
                _ => return at,
            };
        }
    }
}
