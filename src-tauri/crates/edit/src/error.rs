use crate::text;

/// Why a file could not be read or changed. It may name keys, but never quotes a value or a line.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("{reason} at line {line}, column {column}")]
    Unreadable { reason: String, line: usize, column: usize },
    #[error("line {line} is not UTF-8 or UTF-16 text; save the file with the encoding UTF-8")]
    NotText { line: usize },
    #[error(
        "the file holds NUL characters, as UTF-16 without a byte order mark does; save it with the encoding UTF-8"
    )]
    HoldsNul,
    #[error("the top level is not a map")]
    RootNotMap,
    #[error("`{key}` is not a map")]
    NotMap { key: String },
    #[error("an edit needs a key")]
    NoKey,
    #[error("values are nested too deeply")]
    TooDeep,
    #[error("the value of `{key}` holds a null, which TOML cannot express")]
    NullInToml { key: String },
    #[error("`{key}` cannot be changed without changing something else in the file")]
    Entangled { key: String },
}

impl EditError {
    pub(crate) fn at(text: &str, offset: usize, reason: &str) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        Self::Unreadable {
            reason: reason.to_lowercase(),
            line: before.matches('\n').count() + 1,
            column: before[text::line_start(before, before.len())..].chars().count() + 1,
        }
    }
}
