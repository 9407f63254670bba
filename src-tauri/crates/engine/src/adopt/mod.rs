//! Adopting: the clients' own servers become plugins, and their entries then lead to those.
//!
//! An entry is touched only once its plugin has started and listed its tools.

mod find;
mod place;

pub use find::review;
pub use place::Place;
use plugyard_api::{
    AdoptOutcome, AdoptedServer, Adoption, Approval, ClientEdits, Error, ErrorCode, PluginState, Result,
    SettingChanges, Skipped,
};
use plugyard_manifest::Mode;
use plugyard_manifest::foreign::ImportedServer;

use self::place::identity;
use crate::clients::{self, Editor, Planned, known};
use crate::engine::{Engine, Request};
use crate::missing_settings::setting_flag;
use crate::review::{KeptPlugin, KeptReview, source_changed};
use crate::store::Installed;
use crate::{lifecycle, overview};

pub async fn apply(engine: &Engine, request: &Request, approval: Approval) -> Result<Adoption> {
    let kept = KeptReview::load(&engine.home, &approval.digest)?;
    let chosen = kept.chosen(&approval.only, approval.settings.clone())?;
    // Once, rather than as the failure of each server.
    if chosen.iter().any(|(plugin, changes)| !plugin.origin.keys.is_empty() || !changes.secrets.is_empty()) {
        let refusal = engine.secrets.check_writable().await.err();
        refusal
            .filter(|error| matches!(error.code, ErrorCode::NoKeychain | ErrorCode::VaultLocked))
            .map_or(Ok(()), Err)?;
    }
    let mut adoption = Adoption { servers: Vec::new(), edits: ClientEdits::default() };
    for (plugin, changes) in chosen {
        let (outcome, error) = match adopt_one(engine, request, plugin, &approval, changes).await {
            Ok(edits) => {
                adoption.edits.absorb(edits);
                (AdoptOutcome::Adopted, None)
            }
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) if error.code == ErrorCode::NeedsSignIn => (AdoptOutcome::NeedsSignIn, Some(error)),
            Err(error) => (AdoptOutcome::Failed, Some(error)),
        };
        let failed_to_start = error.as_ref().is_some_and(|error| {
            matches!(error.code, ErrorCode::StartFailed | ErrorCode::Timeout | ErrorCode::SandboxUnavailable)
        });
        adoption.servers.push(AdoptedServer {
            name: plugin.plan.name.clone(),
            outcome,
            plugin: engine
                .store
                .find_plugin(&plugin.plan.name)
                .map(|installed| overview::summary(engine, &installed)),
            may_need_rights: failed_to_start && plugin.plan.mode == Mode::Confined,
            error,
        });
    }
    Ok(adoption)
}

async fn adopt_one(
    engine: &Engine,
    request: &Request,
    kept: &KeptPlugin,
    approval: &Approval,
    changes: SettingChanges,
) -> Result<ClientEdits> {
    let first = kept.origin.places.first().ok_or_else(source_changed)?;
    let server = first.server_now(engine, &engine.environment.of(&request.caller).await)?;
    let settings = kept.settings(engine).change(engine, request, &kept.plan, changes.clone()).await?;
    let is_set = |name: &str| {
        settings.values.contains_key(name) || settings.secret_names().any(|secret| secret == name)
    };
    if let Some(setting) = kept.plan.missing_settings(is_set).first() {
        let flag = setting_flag(&format!("{}.", kept.plan.name), setting);
        let message = format!("It cannot be tried without a value for {}.", setting.name);
        let hint = format!("Give it in the review, or with `{flag}`.");
        return Err(Error::new(ErrorCode::NeedsSetup, message, hint));
    }

    let plugin = lifecycle::install_one(engine, request, kept, approval, changes).await?;
    let summary = overview::summary(engine, &plugin);
    match summary.state {
        PluginState::NeedsSignIn => {
            Err(Error::new(ErrorCode::NeedsSignIn, summary.reason, summary.next_step))
        }
        PluginState::Disabled => Err(Error::new(ErrorCode::Disabled, summary.reason, summary.next_step)),
        _ => rewire(engine, request, &kept.origin.places, &server, &plugin).await,
    }
}

/// Only the entries that still say what `tried` did.
async fn rewire(
    engine: &Engine,
    request: &Request,
    places: &[Place],
    tried: &ImportedServer,
    plugin: &Installed,
) -> Result<ClientEdits> {
    let _turn = clients::take_turn(engine).await;
    let mut planned = Planned::new(engine, request).await?;
    let holds_keys = tried.preferred().is_some_and(|derived| !derived.keys.is_empty());
    for in_one_file in places.chunk_by(|a, b| a.file == b.file) {
        let edited = async {
            let mut editor = Editor::open(
                engine,
                &planned.locations,
                known::client(&in_one_file[0].client)?,
                &in_one_file[0].file,
            )?;
            let bytes = editor.file.original.clone().unwrap_or_default();
            for place in in_one_file {
                if !place
                    .server_in(engine, &planned.locations.variables, &bytes)
                    .is_ok_and(|now| identity(&now) == identity(tried))
                {
                    let message = format!(
                        "`{}` has changed in {} since the review, and stays as it is.",
                        place.name(),
                        place.file.display()
                    );
                    return Err(Error::new(ErrorCode::ClientChanged, message, "Adopt it again."));
                }
                editor.adopt(&place.path, plugin.name(), clients::state_of(plugin), holds_keys).await?;
            }
            Ok(editor)
        };
        match edited.await {
            Ok(editor) => planned.editors.push(editor),
            Err(error) => planned.outcome.skipped.push(Skipped::failed(&in_one_file[0].client, error)),
        }
    }
    let edits = planned.write().await?;
    if edits.files.is_empty() { Err(Skipped::as_error(&edits.skipped)) } else { Ok(edits) }
}
