//! Finds the servers in the clients' files, and makes one review of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use plugyard_api::{AdoptRequest, Result, Review, Secret, Skipped, Step};
use plugyard_import::ImportedServer;
use plugyard_install::reader::{Candidate, import, unique_name};
use plugyard_install::review::{Choices, KeptPlugin, KeptReview, Wanted, no_such_plugin};
use plugyard_install::source::{Place, Source};
use plugyard_manifest::{Mode, name_from, read_manifest};
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use super::entries;
use super::identity::{identity, identity_of};
use crate::engine::Engine;

/// One server, wherever it was found.
struct Found {
    server: ImportedServer,
    identity: String,
    places: Vec<Place>,
}

pub async fn review(engine: &Engine, request: &Request, asked: AdoptRequest) -> Result<Review> {
    request.step(Step::Reading);
    let earlier =
        asked.expect_digest.as_deref().and_then(|digest| KeptReview::load(&engine.paths.home, digest).ok());
    let is_as_asked = |plugin: &KeptPlugin| {
        !plugin.origin.places.is_empty()
            && (plugin.plan.mode != Mode::Confined
                || !asked.unconfined.iter().any(|name| plugin.answers_to(name)))
    };
    let kept = match earlier.filter(|kept| kept.plugins.iter().all(is_as_asked)) {
        Some(kept) => kept,
        None => plan(engine, request, &asked).await?,
    };
    engine.reviews.present(request, kept, asked.values, asked.expect_digest).await
}

async fn plan(engine: &Engine, request: &Request, asked: &AdoptRequest) -> Result<KeptReview> {
    let mut kept = KeptReview::default();
    let found = merged(entries::read(engine, request, asked, &mut kept.skipped).await?);
    let installed = installed_identities(engine, &found).await;
    let mut taken: BTreeSet<_> =
        engine.store.plugins().iter().map(|plugin| plugin.name().to_owned()).collect();
    let mut wanted = Vec::new();
    for Found { server, identity, places } in found {
        let same = installed.iter().find(|(other, _)| *other == identity).map(|(_, plugin)| plugin);
        let own_name = name_from(&server.short_name);
        let name = match same {
            Some(plugin) => plugin.name().to_owned(),
            None if taken.contains(&own_name) => {
                let project = places[0].project.as_ref().and_then(|project| project.file_name()?.to_str());
                let owner = project.unwrap_or(&places[0].client);
                unique_name(&name_from(&format!("{own_name}-{owner}")), &mut taken)
            }
            None => unique_name(&own_name, &mut taken),
        };
        let choices = Choices {
            allow_scripts: asked.allow_scripts,
            // Other clients may rely on the access that it has.
            unconfined: same.is_some_and(|plugin| plugin.plan.mode == Mode::Host),
            ..Choices::default()
        };
        let candidate = Candidate { name, ..import::candidate(server, &mut BTreeSet::new(), &|_, _| {}) };
        wanted.push(Wanted { source: Source::Entry(places[0].clone()), candidate, choices, places });
    }

    let answers_to = |wanted: &Wanted, name: &String| {
        wanted.candidate.name == *name || wanted.places.iter().any(|place| place.name() == name)
    };
    let is_known = |name: &&String| {
        wanted.iter().any(|wanted| answers_to(wanted, name))
            || kept.skipped.iter().any(|skipped| skipped.name == **name)
    };
    if let Some(unknown) = asked.only.iter().chain(&asked.unconfined).find(|name| !is_known(name)) {
        return Err(no_such_plugin(unknown, wanted.iter().map(|wanted| wanted.candidate.name.as_str())));
    }
    if !asked.only.is_empty() {
        wanted.retain(|wanted| asked.only.iter().any(|name| answers_to(wanted, name)));
        kept.skipped.retain(|skipped| asked.only.contains(&skipped.name));
    }
    for wanted in &mut wanted {
        wanted.choices.unconfined |= asked.unconfined.iter().any(|name| answers_to(wanted, name));
    }
    let failures = engine.reviews.plan_all(request, wanted, asked.offline, &mut kept).await;
    kept.skipped.extend(failures.into_iter().map(|(name, error)| Skipped::failed(name, error)));
    Ok(kept)
}

fn merged(entries: Vec<(Place, ImportedServer)>) -> Vec<Found> {
    let mut found: Vec<Found> = Vec::new();
    for (place, server) in entries {
        let identity = identity(&server);
        match found.iter_mut().find(|other| other.identity == identity) {
            Some(same) => same.places.push(place),
            None => found.push(Found { server, identity, places: vec![place] }),
        }
    }
    found
}

/// Of the plugins that were imported before. Their secrets are read only where all else is the same.
async fn installed_identities(engine: &Engine, found: &[Found]) -> Vec<(String, Arc<Installed>)> {
    let without_keys =
        |server: &ImportedServer| Some(identity_of(&server.preferred()?.read.manifest, &Default::default()));
    let candidates: BTreeSet<_> = found.iter().filter_map(|found| without_keys(&found.server)).collect();
    let mut identities = Vec::new();
    for plugin in engine.store.plugins() {
        let read = plugin
            .plan
            .manifest_text
            .as_ref()
            .and_then(|text| read_manifest("plugin.json", text.as_bytes()).ok());
        let Some(manifest) = read
            .map(|read| read.manifest)
            .filter(|manifest| candidates.contains(&identity_of(manifest, &Default::default())))
        else {
            continue;
        };
        if let Ok(secrets) = engine.secrets.read(&plugin.secrets).await {
            let keys = secrets.into_iter().map(|(name, Secret(key))| (name, key)).collect();
            identities.push((identity_of(&manifest, &keys), plugin));
        }
    }
    identities
}
