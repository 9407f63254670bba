//! Makes a new plan for an imported plugin that is installed: with the user's changes to how it starts, or
//! as this version of Plugyard would import it. Either is reviewed and applied as an update is.

mod edit;
mod upgrade;

use std::path::{Path, PathBuf};

use plugyard_api::{Error, ErrorCode, LaunchEdit, Result, Review};
use plugyard_import::{Derived, Surroundings};
use plugyard_install::packages;
use plugyard_install::reader::{Bundle, Candidate, source_changed};
use plugyard_install::review::{Choices, KeptReview, Wanted};
use plugyard_install::source::{Reimport, Source};
use plugyard_manifest::{
    Code, ContainerCommand, Manifest, PackageCommand, Plan, RequestedMode, SignatureState, read_manifest,
};
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use crate::engine::Engine;
pub use edit::{form, review as review_edit};
pub use upgrade::{decline, offer, review as review_again};

/// The review of `bundle` in place of `plugin`. An `edit` may choose another mode.
async fn review_bundle(
    engine: &Engine,
    request: &Request,
    plugin: &Installed,
    mut bundle: Bundle,
    edit: Option<&LaunchEdit>,
) -> Result<Review> {
    let old = &plugin.plan;
    bundle.lock = packages::installed_lock(old);
    let candidate = Candidate::new(old.name.clone(), bundle.clone());
    let choices = Choices {
        allow_scripts: matches!(&old.code, Code::Package(package) if package.runs_install_scripts),
        unconfined: edit
            .and_then(|edit| edit.unconfined)
            .unwrap_or(old.mode == plugyard_manifest::Mode::Host),
        ..Choices::default()
    };
    let source = Source::Reimport(Reimport::new(&engine.sources, plugin, bundle, edit.is_some()));
    let wanted = vec![Wanted { source, candidate, choices, places: Vec::new() }];
    let mut kept = KeptReview::default();
    if let Some((_, error)) = engine.reviews.plan_all(request, wanted, false, &mut kept).await.pop() {
        return Err(error);
    }
    engine.reviews.present(request, kept, Default::default(), None).await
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
