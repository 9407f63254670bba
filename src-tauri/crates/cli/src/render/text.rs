//! The pieces from which every result's text is made.

use console::style;
use plugyard_api::Message;
pub use plugyard_api::word;
use plugyard_manifest::visible;

pub fn counted(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Keeps line breaks and tabs, for text that is meant to have them.
pub fn visible_block(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A sentence, with the lines after it marked as another program's output.
pub fn with_output(message: impl ToString) -> String {
    visible_block(&message.to_string()).replace('\n', "\n  | ")
}

/// Each line is made visible, so that nothing a plugin wrote can start a line of its own.
pub fn section(title: &str, lines: impl IntoIterator<Item = impl ToString>) -> String {
    let body: String = lines.into_iter().map(|line| format!("\n  {}", visible(&line.to_string()))).collect();
    if body.is_empty() { body } else { format!("{}{body}", style(title).bold()) }
}

pub fn joined(sections: impl IntoIterator<Item = String>) -> String {
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A message with its details after it, for a row of a log.
pub fn on_one_line(message: &Message) -> String {
    let details: String = message.details().iter().map(|detail| format!(" {detail}")).collect();
    if details.is_empty() { message.to_string() } else { format!("{}{details}", message.headline()) }
}

/// Each note on a line of its own, to follow the line that it is about.
pub fn notes_below(notes: impl IntoIterator<Item = impl ToString>) -> String {
    notes.into_iter().map(|note| format!("\n  ! {}", visible(&note.to_string()))).collect()
}

pub fn text_or(text: String, if_empty: &str) -> String {
    if text.is_empty() { if_empty.to_owned() } else { text }
}
