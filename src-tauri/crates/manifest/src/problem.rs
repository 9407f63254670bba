use std::fmt;

use plugyard_messages::{Argument, Message, ToArgument, message};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Something wrong with a manifest, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The cause alone. [`Self::to_message`] adds the place.
    pub message: Message,
    source: Option<Message>,
    position: Option<Position>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    Invalid,
    /// The manifest was written for a later Plugyard.
    TooNew,
    OverLimit,
}

impl Problem {
    pub fn invalid(message: Message) -> Self {
        Self::new(ProblemKind::Invalid, message)
    }

    pub fn new(kind: ProblemKind, message: Message) -> Self {
        Self { kind, message, source: None, position: None }
    }

    /// Keeps a position that is already set, since the innermost is the most exact.
    pub(crate) fn at(mut self, position: Position) -> Self {
        self.position.get_or_insert(position);
        self
    }

    pub fn in_file(self, file: &str) -> Self {
        self.in_source(Message::verbatim(file))
    }

    pub fn in_source(self, source: Message) -> Self {
        Self { source: Some(source), ..self }
    }

    pub fn to_message(&self) -> Message {
        let cause = &self.message;
        match (&self.source, self.position) {
            (None, _) => cause.clone(),
            (Some(source), None) => message!(manifest_problem(source, cause)),
            (Some(source), Some(Position { line, column })) => {
                message!(manifest_problem_at(source, line, column, cause))
            }
        }
    }
}

impl ToArgument for Problem {
    fn to_argument(&self) -> Argument {
        self.to_message().to_argument()
    }
}

/// serde passes an error on only as text. The form `{:#}` is the message as JSON, so that its id survives that.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.alternate() {
            serde_json::json!(self.message).fmt(formatter)
        } else {
            self.to_message().fmt(formatter)
        }
    }
}

impl std::error::Error for Problem {}
