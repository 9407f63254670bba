//! Makes a new plan for an imported plugin that is installed: with the user's changes to how it starts, or
//! as this version of Plugyard would import it. Either is reviewed and applied as an update is.

mod edit;
mod upgrade;

use std::path::{Path, PathBuf};

pub use edit::{form, review as review_edit};
use plugyard_api::{Error, ErrorCode, Result, Review};
use plugyard_import::{Derived, Surroundings};
use plugyard_manifest::{
    Code, ContainerCommand, Manifest, PackageCommand, Plan, RequestedMode, SignatureState, read_manifest,
};
use serde::{Deserialize, Serialize};
pub use upgrade::{decline, offer, review as review_again};

use crate::engine::{Engine, Request};
use crate::packages;
use crate::review::{self, Choices, KeptReview, Wanted, source_changed};
use crate::source::{Bundle, Candidate, Contents, Source};
use crate::store::Installed;

/// The source of such a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reimport {
    plugin: String,
    /// Of the plan that it starts from.
    digest: String,
    /// The source that the plugin keeps.
    pub shown: String,
    /// The id of the user's changes. They may hold a secret, so they wait in memory.
    pub edit: Option<String>,
}

impl Reimport {
    fn of(plugin: &Installed, edit: Option<String>) -> Self {
        let (name, shown) = (plugin.name().to_owned(), plugin.plan.source.clone());
        Self { plugin: name, digest: plugin.digest.clone(), shown, edit }
    }

    pub async fn read(&self, engine: &Engine, request: &Request) -> Result<Contents> {
        let plugin = engine.store.plugin(&self.plugin)?;
        if plugin.digest != self.digest {
            return Err(source_changed());
        }
        let mut bundle = match &self.edit {
            Some(id) => edit::bundle(engine, &plugin, serde_json::from_str(&engine.pasted.get(id)?)?)?,
            None => upgrade::bundle(engine, request, &plugin).await?,
        };
        bundle.lock = packages::installed_lock(&plugin.plan);
        Ok(Contents { candidates: vec![Candidate::new(self.plugin.clone(), bundle)], ..Contents::default() })
    }

    /// `None` for `unconfined` keeps its mode.
    async fn review(
        self,
        engine: &Engine,
        request: &Request,
        plugin: &Installed,
        unconfined: Option<bool>,
    ) -> Result<Review> {
        let old = &plugin.plan;
        let candidate = self.read(engine, request).await?.candidates.remove(0);
        let choices = Choices {
            allow_scripts: matches!(&old.code, Code::Package(package) if package.runs_install_scripts),
            unconfined: unconfined.unwrap_or(old.mode == plugyard_manifest::Mode::Host),
            ..Choices::default()
        };
        let wanted = vec![Wanted { source: Source::Reimport(self), candidate, choices, places: Vec::new() }];
        let mut kept = KeptReview::default();
        if let Some((_, error)) = review::plan_all(engine, request, wanted, false, &mut kept).await.pop() {
            return Err(error);
        }
        review::present(engine, request, kept, Default::default(), None).await
    }
}

/// Its manifest was made from an entry, a command or a package's name, and is nobody else's to maintain.
pub fn is_imported(plan: &Plan) -> bool {
    plan.files.is_empty() && plan.signer.state == SignatureState::Unsigned
}

fn not_imported(name: &str) -> Error {
    Error::new(
        ErrorCode::Unsupported,
        format!("`{name}` comes with a manifest or a package of its own, which says how it starts."),
        "Change its settings, or change that manifest and install it again.",
    )
}

/// Its manifest before full access took the permissions out.
fn as_imported(plan: &Plan) -> Manifest {
    let read =
        plan.manifest_text.as_ref().and_then(|text| read_manifest("plugin.json", text.as_bytes()).ok());
    let mut manifest = read.map_or_else(|| plan.manifest.clone(), |read| read.manifest);
    manifest.server.mode = RequestedMode::Confined;
    manifest
}

fn import(manifest: Manifest, around: Surroundings<'_>) -> Result<Derived> {
    plugyard_import::import_manifest(manifest, around).map_err(unusable)
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::InvalidSetting,
        format!("It could not start that way: {cause}."),
        "Correct its arguments or variables.",
    )
}

/// The folder that it runs from in place.
fn linked_folder(plan: &Plan) -> Option<PathBuf> {
    Some(PathBuf::from(&plan.root_folder)).filter(|root| !root.starts_with(Path::new(&plan.install_folder)))
}

/// `derived` with `manifest`, which is held to the code that `plan` has installed.
fn bundle(plan: &Plan, mut manifest: Manifest, derived: Derived) -> Result<Bundle> {
    let server = &mut manifest.server;
    match (&plan.code, ContainerCommand::from_server(server), PackageCommand::from_server(server)) {
        (Code::Container { image, .. }, Ok(Some(container)), _) if is_same_image(&container.image, plan) => {
            server
                .args
                .iter_mut()
                .filter(|word| **word == container.image)
                .for_each(|word| word.clone_from(image));
        }
        // A package that is built from source, or comes from an address, has no lock to pin it by.
        (Code::Package(_), _, Ok(Some(command)))
            if packages::installed_lock(plan).is_none() || !packages::takes_lock(&command) =>
        {
            let pinned = plan.pinned_command().ok_or_else(source_changed)?;
            let mut words = PackageCommand { args: command.args, ..pinned }.to_words();
            (server.command, server.args) = (Some(words.remove(0)), words);
        }
        _ => {}
    }
    for permission in std::mem::take(&mut manifest.permissions) {
        if !manifest.permissions.contains(&permission) {
            manifest.permissions.push(permission);
        }
    }
    let text = format!("{:#}\n", manifest.to_compact_json());
    let mut read =
        read_manifest("plugin.json", text.as_bytes()).map_err(|problem| unusable(problem.message))?;
    read.undeclared =
        plan.undeclared.iter().filter(|name| manifest.setting(name).is_some()).cloned().collect();
    Ok(Bundle::derived(Derived { read, ..derived }))
}

fn is_same_image(image: &str, plan: &Plan) -> bool {
    plan.manifest.server.args.iter().any(|word| word == image)
}
