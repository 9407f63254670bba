//! Settings: what a manifest asks the user for, and which answers fit.

use std::collections::BTreeMap;

use plugyard_messages::{Message, message};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use ts_rs::TS;

use crate::document::Scalar;
use crate::{Problem, names_a_secret};

/// Values by setting name. Only a `multiple` setting has more than one.
pub type Values = BTreeMap<String, Vec<String>>;

/// Linux refuses to start a program with an argument or variable of 128 KiB.
const MAX_VALUE_BYTES: usize = 100_000;

/// A stdio plugin gets each setting as an environment variable of the same name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Setting {
    pub name: String,
    pub description: Option<String>,
    #[serde(default)]
    pub required: bool,
    /// Kept in the keychain, and never shown again.
    #[serde(default)]
    pub secret: bool,
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Scalar>")]
    #[ts(as = "Vec<String>")]
    pub default: Vec<String>,
    #[serde(default, rename = "type")]
    pub kind: SettingType,
    #[serde(default)]
    #[schemars(with = "Vec<Scalar>")]
    pub choices: Vec<String>,
    /// Takes several values: one argument or grant each where the placeholder stands alone, else joined by commas.
    #[serde(default)]
    pub multiple: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum SettingType {
    #[default]
    String,
    Number,
    Boolean,
    Choice,
    Directory,
    File,
    /// A file or a folder, which need not exist yet.
    Path,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let misshapen = |_| de::Error::custom(Problem::invalid(message!(manifest_not_one_or_many)));
    Ok(match OneOrMany::deserialize(deserializer).map_err(misshapen)? {
        OneOrMany::One(value) => vec![value],
        OneOrMany::Many(values) => values,
    })
}

impl Setting {
    /// The setting that an undeclared `${NAME}` stands for.
    pub fn implied(name: &str, required: bool) -> Self {
        Self { name: name.to_owned(), required, secret: names_a_secret(name), ..Self::default() }
    }

    /// Returns its default, which a secret may not have.
    pub fn make_secret(&mut self) -> Option<String> {
        (self.secret, self.multiple, self.kind) = (true, false, SettingType::String);
        self.choices.clear();
        std::mem::take(&mut self.default).pop()
    }

    pub fn is_path(&self) -> bool {
        matches!(self.kind, SettingType::Directory | SettingType::File | SettingType::Path)
    }

    /// Says why `values` do not fit, without quoting them: they may be secret.
    pub fn check(&self, values: &[String]) -> Result<(), Message> {
        let name = &self.name;
        if values.len() > 1 && !self.multiple {
            return Err(message!(manifest_value_not_single(name)));
        }
        if values.iter().map(String::len).sum::<usize>() > MAX_VALUE_BYTES {
            return Err(message!(manifest_value_too_long(name, max_value_bytes = MAX_VALUE_BYTES)));
        }
        for value in values {
            return Err(match self.kind {
                _ if value.contains('\0') => message!(manifest_value_holds_nul(name)),
                SettingType::Number if !value.parse().is_ok_and(f64::is_finite) => {
                    message!(manifest_value_not_number(name))
                }
                SettingType::Boolean if value != "true" && value != "false" => {
                    message!(manifest_value_not_boolean(name))
                }
                SettingType::Choice if !self.choices.contains(value) => {
                    message!(manifest_value_not_choice(name, choices = self.choices))
                }
                _ => continue,
            });
        }
        Ok(())
    }
}
