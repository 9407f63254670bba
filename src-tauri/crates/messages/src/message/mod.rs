mod argument;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

pub use self::argument::{Argument, ToArgument, quoted};
use crate::{Language, catalog, json};

/// Something to tell the user. `Display` gives it in English, and two are equal if that is.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(untagged)]
pub enum Message {
    /// Text that no catalog has: another program's, a user's, or a sentence that an earlier release stored.
    Verbatim(String),
    Known(Box<KnownMessage>),
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct KnownMessage {
    #[ts(type = "string")]
    id: Cow<'static, str>,
    #[ts(as = "BTreeMap<String, Argument>")]
    args: BTreeMap<Cow<'static, str>, Argument>,
    /// Kept with the id, so that a stored message stays readable after its entry has left the catalogs.
    english: String,
    /// The lines below it: a list of particulars, or another program's output.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Message>>", optional)]
    details: Vec<Message>,
}

impl Message {
    /// Use `message!`, which checks the id and the arguments.
    #[doc(hidden)]
    pub fn new(id: &'static str, args: impl IntoIterator<Item = (&'static str, Argument)>) -> Self {
        let args = args.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let english = format(Language::English, id, &args).unwrap_or_else(|| id.to_owned());
        Self::Known(Box::new(KnownMessage { id: id.into(), args, english, details: Vec::new() }))
    }

    pub fn verbatim(text: impl fmt::Display) -> Self {
        Self::Verbatim(text.to_string())
    }

    /// Adds lines below the message.
    pub fn with_details(mut self, lines: impl IntoIterator<Item = Self>) -> Self {
        match &mut self {
            Self::Verbatim(text) => text.extend(lines.into_iter().map(|line| format!("\n{line}"))),
            Self::Known(known) => known.details.extend(lines),
        }
        self
    }

    /// Adds another program's output below the message, if there is any.
    pub fn with_output(self, output: &str) -> Self {
        self.with_details((!output.trim().is_empty()).then(|| Self::verbatim(output.trim_end())))
    }

    /// The message without the lines below it.
    pub fn headline(&self) -> Self {
        match self {
            Self::Verbatim(text) => Self::verbatim(text.lines().next().unwrap_or_default()),
            Self::Known(known) => {
                Self::Known(Box::new(KnownMessage { details: Vec::new(), ..*known.clone() }))
            }
        }
    }

    pub fn details(&self) -> &[Self] {
        match self {
            Self::Verbatim(_) => &[],
            Self::Known(known) => &known.details,
        }
    }

    /// Applies `change` to all of the text that it holds, such as to mask a secret.
    pub fn map_text(self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Verbatim(text) => Self::Verbatim(change(&text)),
            Self::Known(known) => Self::Known(Box::new(KnownMessage {
                id: known.id,
                args: known.args.into_iter().map(|(name, value)| (name, value.map_text(change))).collect(),
                english: change(&known.english),
                details: known.details.into_iter().map(|line| line.map_text(change)).collect(),
            })),
        }
    }

    pub fn in_language(&self, language: Language) -> String {
        let known = match self {
            Self::Verbatim(text) => return text.clone(),
            Self::Known(known) => known,
        };
        let translated = match language {
            Language::English => None,
            _ => format(language, &known.id, &known.args),
        };
        let mut text = translated.unwrap_or_else(|| known.english.clone());
        text.extend(known.details.iter().map(|line| format!("\n{}", line.in_language(language))));
        text
    }
}

fn format(language: Language, id: &str, args: &BTreeMap<Cow<'static, str>, Argument>) -> Option<String> {
    catalog::format(
        language,
        id,
        &args.iter().map(|(name, value)| (name.as_ref(), value.to_fluent(language))).collect(),
    )
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.in_language(Language::English))
    }
}

impl std::error::Error for Message {}

impl Default for Message {
    fn default() -> Self {
        Self::Verbatim(String::new())
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.in_language(Language::English) == other.in_language(Language::English)
    }
}

impl Eq for Message {}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Known(known) if !json::wants_english() => known.serialize(serializer),
            _ => serializer.collect_str(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::message;

    fn suggestion() -> Message {
        message!(did_you_mean(name = "hunter2")).with_output("said hunter2\n")
    }

    #[test]
    fn a_message_is_worded_in_each_language_after_it_was_stored() {
        let stored: Message = serde_json::from_value(json!(suggestion())).unwrap();
        assert_eq!(stored.to_string(), "Did you mean `hunter2`?\nsaid hunter2");
        assert_eq!(stored.in_language(Language::SimplifiedChinese), "是不是想输入 `hunter2`？\nsaid hunter2");
        assert_eq!(stored.headline().to_string(), "Did you mean `hunter2`?");
    }

    #[test]
    fn a_stored_message_that_no_catalog_can_word_stays_in_english() {
        for stored in [
            json!("Installed."),
            json!({ "id": "no_longer_known", "args": {}, "english": "Installed." }),
            json!({ "id": "did_you_mean", "args": { "renamed": "x" }, "english": "Installed." }),
        ] {
            let message: Message = serde_json::from_value(stored).unwrap();
            assert_eq!(message.in_language(Language::SimplifiedChinese), "Installed.");
        }
    }

    #[test]
    fn masking_reaches_nested_arguments_and_details() {
        let outer = message!(did_you_mean(name = vec![suggestion()])).with_details([suggestion()]);
        let masked = outer.map_text(&|text| text.replace("hunter2", "[secret]"));
        assert!(!json!(masked).to_string().contains("hunter2"));
        assert!(masked.in_language(Language::SimplifiedChinese).contains("[secret]"));
    }

    #[test]
    fn an_argument_is_never_read_as_fluent() {
        assert_eq!(message!(did_you_mean(name = "{$name} {")).to_string(), "Did you mean `{$name} {`?");
    }
}
