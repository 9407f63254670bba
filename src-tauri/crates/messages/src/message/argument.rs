use std::borrow::Cow;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use fluent_bundle::{FluentArgs, FluentValue};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Message;
use crate::{Language, catalog};

/// A value in a message. Plain text is a verbatim message, and each language joins a list in its own way.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Argument {
    Number(#[ts(type = "number")] i64),
    List(Vec<Argument>),
    Message(Message),
}

impl Argument {
    pub(super) fn to_fluent(&self, language: Language) -> FluentValue<'static> {
        match self {
            Self::Number(number) => (*number).into(),
            _ => self.in_language(language).into(),
        }
    }

    fn in_language(&self, language: Language) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Message(message) => message.in_language(language),
            Self::List(items) => {
                let separator =
                    catalog::format(language, "list_separator", &FluentArgs::new()).unwrap_or_default();
                items.iter().map(|item| item.in_language(language)).collect::<Vec<_>>().join(&separator)
            }
        }
    }

    pub(super) fn map_text(self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Number(_) => self,
            Self::List(items) => Self::List(items.into_iter().map(|item| item.map_text(change)).collect()),
            Self::Message(message) => Self::Message(message.map_text(change)),
        }
    }
}

/// A list of names, each in backticks.
pub fn quoted(names: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    names.into_iter().map(|name| format!("`{name}`")).collect()
}

pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

macro_rules! arguments {
    ($($($kind:ty),+ => |$value:ident| $argument:expr;)*) => {$($(
        impl ToArgument for $kind {
            fn to_argument(&self) -> Argument {
                let $value = self;
                $argument
            }
        }
    )+)*};
}

arguments! {
    Message => |message| Argument::Message(message.clone());
    str, String, Cow<'_, str>, char, bool, io::Error => |text| Argument::Message(Message::verbatim(text));
    Path, PathBuf => |path| Argument::Message(Message::verbatim(path.display()));
    u8, u16, u32, i32 => |number| Argument::Number(i64::from(*number));
    u64, usize => |number| Argument::Number(i64::try_from(*number).unwrap_or(i64::MAX));
    i64 => |number| Argument::Number(*number);
}

impl<T: ToArgument + ?Sized> ToArgument for &T {
    fn to_argument(&self) -> Argument {
        T::to_argument(self)
    }
}

impl<T: ToArgument> ToArgument for [T] {
    fn to_argument(&self) -> Argument {
        Argument::List(self.iter().map(T::to_argument).collect())
    }
}

impl<T: ToArgument> ToArgument for Vec<T> {
    fn to_argument(&self) -> Argument {
        self.as_slice().to_argument()
    }
}
