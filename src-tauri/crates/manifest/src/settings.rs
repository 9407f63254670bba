//! Settings: what a manifest asks the user for, and which answers fit.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use crate::model::Scalar;
use crate::names_a_secret;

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
#[serde(untagged, expecting = "expected a value or a list of values")]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match OneOrMany::deserialize(deserializer)? {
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
    pub fn check(&self, values: &[String]) -> Result<(), String> {
        let name = &self.name;
        if values.len() > 1 && !self.multiple {
            return Err(format!("{name} takes one value"));
        }
        if values.iter().map(String::len).sum::<usize>() > MAX_VALUE_BYTES {
            return Err(format!("{name} is longer than {MAX_VALUE_BYTES} bytes"));
        }
        for value in values {
            let expected = match self.kind {
                _ if value.contains('\0') => "text without a NUL character".to_owned(),
                SettingType::Number if !value.parse().is_ok_and(f64::is_finite) => "a number".to_owned(),
                SettingType::Boolean if value != "true" && value != "false" => "`true` or `false`".to_owned(),
                SettingType::Choice if !self.choices.contains(value) => {
                    format!("one of: {}", self.choices.join(", "))
                }
                _ => continue,
            };
            return Err(format!("{name} must be {expected}"));
        }
        Ok(())
    }
}
