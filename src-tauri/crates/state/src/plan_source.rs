//! The spellings of a plan's `source`. Stored plans hold them, so they are a format and never change.

use plugyard_manifest::{Plan, SignatureState};

pub const BUILT_IN: &str = "built-in";
pub const REGISTRY: &str = "registry";
pub const PASTED: &str = "pasted text";
pub const INDEX_FILE: &str = "index.json";

/// A catalog's location, without the name of its index.
pub fn base_of(location: &str) -> &str {
    location.trim_end_matches(INDEX_FILE).trim_end_matches(['/', '\\'])
}

/// A plan's source, for a plugin from a catalog. `catalog` is `built-in`, `registry`, or a team catalog's location.
pub fn source_text(plugin: &str, catalog: &str) -> String {
    match catalog {
        BUILT_IN => format!("{plugin} in the built-in catalog"),
        REGISTRY => format!("{REGISTRY}:{plugin}"),
        location => format!("{plugin} in the catalog {location}"),
    }
}

/// The reverse of [`source_text`], for the registry and team catalogs.
pub fn parse_source(source: &str) -> Option<(&str, &str)> {
    let in_a_catalog = source
        .split_once(" in the catalog ")
        .filter(|(plugin, _)| plugyard_manifest::check_name(plugin).is_ok());
    source.strip_prefix("registry:").map(|plugin| (plugin, REGISTRY)).or(in_a_catalog)
}

/// The plugin and the catalog that a plan came from, also by way of an exported set-up.
pub fn origin_of(plan: &Plan) -> Option<(&str, &str)> {
    if plan.signer.state == SignatureState::BuiltIn {
        Some((&plan.manifest.name, BUILT_IN))
    } else {
        parse_source(&plan.source)
    }
}

pub fn catalog_of(plan: &Plan) -> Option<&str> {
    origin_of(plan).map(|(_, catalog)| catalog)
}
