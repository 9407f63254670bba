//! One search over all catalogs. Those that somebody vouches for come first.

use plugyard_api::{CatalogEntry, Result, SearchRequest};

use super::origin::origin_of;
use super::{BUILT_IN, REGISTRY, built_in};
use crate::engine::Engine;
use crate::policy::Rules;

const MAX_RESULTS: u32 = 500;
const MAX_WORDS: usize = 12;

/// Of the built-in and team catalogs that the policy allows.
pub fn entries(engine: &Engine) -> Result<Vec<CatalogEntry>> {
    allowed_entries(engine, &engine.policies.reload())
}

fn allowed_entries(engine: &Engine, rules: &Rules) -> Result<Vec<CatalogEntry>> {
    let is_allowed = |catalog: &str| rules.check_catalog(catalog).is_ok();
    let plugins = engine.store.plugins();
    let mark = |catalog: &str, entry: CatalogEntry| {
        let installed = plugins.iter().any(|plugin| origin_of(&plugin.plan) == Some((&entry.name, catalog)));
        CatalogEntry { installed, ..entry }
    };
    let own = built_in::entries().iter().filter(|_| is_allowed(BUILT_IN));
    let mut all: Vec<_> = own.map(|entry| mark(BUILT_IN, entry.clone())).collect();
    for team in engine.store.catalogs()?.iter().filter(|team| is_allowed(&team.location)) {
        all.extend(team.entries().map(|entry| mark(&team.location, entry)));
    }
    Ok(all)
}

pub fn search(engine: &Engine, SearchRequest { text, limit }: SearchRequest) -> Result<Vec<CatalogEntry>> {
    let (words, limit) = (search_words(&text), limit.min(MAX_RESULTS) as usize);
    let has_all = |text: String| {
        let own = words_of(&text);
        words.iter().all(|word| own.iter().any(|own| own.starts_with(word)))
    };
    let names =
        |entry: &CatalogEntry| format!("{} {}", entry.name, entry.title.as_deref().unwrap_or_default());
    let rules = engine.policies.reload();
    let mut found = allowed_entries(engine, &rules)?;
    found.retain(|entry| {
        has_all(format!("{} {}", names(entry), entry.description.as_deref().unwrap_or_default()))
    });
    found.sort_by_key(|entry| !has_all(names(entry)));
    found.truncate(limit);
    if !words.is_empty() && rules.check_catalog(REGISTRY).is_ok() {
        let plugins = engine.store.plugins();
        let hits = engine.registry.search(&text, limit - found.len()).into_iter();
        found.extend(hits.map(|entry| CatalogEntry {
            installed: plugins.iter().any(|plugin| plugin.plan.source == entry.source),
            ..entry
        }));
    }
    Ok(found)
}

/// Only letters and digits, so nothing that is typed is ever read as a query's syntax.
pub fn search_words(text: &str) -> Vec<String> {
    words_of(text.trim().trim_start_matches("registry:").trim_start_matches("io.github."))
        .into_iter()
        .take(MAX_WORDS)
        .collect()
}

fn words_of(text: &str) -> Vec<String> {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
