//! Hides the secrets in an entry that a preview shows.

use plugyard_state::Mask;
use serde_json::Value;

/// What is known of an entry's values. Whatever else looks like a secret is hidden too.
#[derive(Default)]
pub struct Masking {
    pub secrets: Mask,
    /// Plugyard has written these in the place of secrets, so they are shown.
    pub placeholders: Mask,
}

impl Masking {
    pub fn apply(&self, entry: &Value) -> Value {
        let mut without_secrets = entry.clone();
        self.secrets.apply_to_json(&mut without_secrets);
        let mut shown = without_secrets.clone();
        plugyard_import::redact_json(&mut shown);
        self.correct(&mut shown, &without_secrets);
        shown
    }

    /// Brings back each text that lost nothing but placeholders, and hides the secrets too short for
    /// `apply_to_json`.
    fn correct(&self, shown: &mut Value, unredacted: &Value) {
        match (shown, unredacted) {
            (Value::String(shown), Value::String(whole)) => {
                let is_harmless = self.placeholders.apply(shown) == self.placeholders.apply(whole);
                *shown = self.secrets.apply(if is_harmless { whole.as_str() } else { shown.as_str() });
            }
            (Value::Array(shown), Value::Array(whole)) => {
                shown.iter_mut().zip(whole).for_each(|(shown, whole)| self.correct(shown, whole));
            }
            (Value::Object(shown), Value::Object(whole)) => {
                shown.values_mut().zip(whole.values()).for_each(|(shown, whole)| self.correct(shown, whole));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_plugyards_own_placeholders_are_shown() {
        let masking = Masking { secrets: Mask::new(["4711"]), placeholders: Mask::new(["YOUR_KEY_HERE"]) };
        for (name, value, shown) in [
            ("API_KEY", "YOUR_KEY_HERE", "YOUR_KEY_HERE"),
            ("Authorization", "Bearer YOUR_KEY_HERE", "Bearer YOUR_KEY_HERE"),
            ("API_KEY", "YOUR_OTHER_HERE", "[secret]"),
            ("API_KEY", "YOUR_KEY_HERE:hunter22", "[secret]"),
            ("DOOR", "4711", "[secret]"),
        ] {
            assert_eq!(masking.apply(&json!({name: value})), json!({name: shown}));
        }
    }
}
