use std::fmt;

use crate::document::Position;

/// Something wrong with a manifest, and where.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    file: String,
    position: Option<Position>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    Invalid,
    /// Written for a later Plugyard.
    TooNew,
    OverLimit,
}

impl Problem {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ProblemKind::Invalid, message)
    }

    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), file: String::new(), position: None }
    }

    /// Keeps a position that is already set, since the innermost is the most exact.
    pub fn at(mut self, position: Position) -> Self {
        self.position.get_or_insert(position);
        self
    }

    pub fn in_file(mut self, file: &str) -> Self {
        self.file = file.to_owned();
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position { line, column }) => {
                write!(formatter, "{}:{line}:{column}: {}", self.file, self.message)
            }
            None => write!(formatter, "{}: {}", self.file, self.message),
        }
    }
}
