//! How a plan names the catalog that it came from.

use plugyard_manifest::{Plan, SignatureState};

use super::{BUILT_IN, REGISTRY, index};
use crate::source::Source;

/// A catalog's location, without the name of its index.
pub fn base_of(location: &str) -> &str {
    location.trim_end_matches(index::INDEX_FILE).trim_end_matches(['/', '\\'])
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
pub(super) fn parse_source(source: &str) -> Option<(&str, &str)> {
    let in_a_catalog = source
        .split_once(" in the catalog ")
        .filter(|(plugin, _)| plugyard_manifest::check_name(plugin).is_ok());
    source.strip_prefix("registry:").map(|plugin| (plugin, REGISTRY)).or(in_a_catalog)
}

/// The plugin and the catalog that a plan came from, also by way of an exported set-up.
pub(super) fn origin_of(plan: &Plan) -> Option<(&str, &str)> {
    if plan.signer.state == SignatureState::BuiltIn {
        Some((&plan.manifest.name, BUILT_IN))
    } else {
        parse_source(&plan.source)
    }
}

pub fn catalog_of(plan: &Plan) -> Option<&str> {
    origin_of(plan).map(|(_, catalog)| catalog)
}

/// `None` if it is not from a catalog.
pub fn source_of(plan: &Plan) -> Option<Source> {
    origin_of(plan).map(|(plugin, catalog)| match catalog {
        BUILT_IN => Source::Catalog(plugin.to_owned()),
        _ => Source::Listed { plugin: plugin.to_owned(), catalog: catalog.to_owned() },
    })
}
