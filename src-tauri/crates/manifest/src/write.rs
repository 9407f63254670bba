//! From a manifest to the JSON that a person would have written.

use semver::Version;

use crate::{Manifest, OAuth, Server, Setting};

impl Manifest {
    /// Without the keys that only state a default.
    pub fn to_compact_json(&self) -> serde_json::Value {
        let blank = Self {
            config: vec![Setting::default()],
            oauth: Some(OAuth::default()),
            ..Self::new(String::new(), Version::new(0, 0, 0), Server::default())
        };
        let mut json = serde_json::json!(self);
        drop_defaults(&mut json, &serde_json::json!(blank));
        json
    }
}

fn drop_defaults(value: &mut serde_json::Value, defaults: &serde_json::Value) {
    use serde_json::Value::{Array, Object};
    match value {
        Array(items) => items.iter_mut().for_each(|item| drop_defaults(item, &defaults[0])),
        Object(map) if defaults.is_object() => map.retain(|key, value| {
            let is_default =
                value.is_null() || *value == defaults[key] || value.as_array().is_some_and(Vec::is_empty);
            drop_defaults(value, &defaults[key]);
            // An empty `oauth` still says that the plugin needs an account.
            !is_default
                || ["version", "server"].contains(&key.as_str())
                || (key == "oauth" && !value.is_null())
        }),
        _ => {}
    }
}
