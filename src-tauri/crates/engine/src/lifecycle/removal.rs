//! Removes a plugin, with the clients' entries that lead to it.

use plugyard_api::{
    ActivityKind, ClientEdits, Event, Originals, Removal, Remove, Removed, Result, SavedData, Skipped,
};
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use super::tidy::{DataMark, tidy};
use crate::engine::Engine;
use crate::{clients, saved_data};

pub async fn preview(engine: &Engine, request: &Request, asked: &Remove) -> Result<Removal> {
    let plugin = engine.store.plugin(&asked.name)?;
    let planned = clients::plan_removal(engine, request, &asked.name, asked.originals).await?;
    Ok(Removal {
        edits: planned.describe(),
        has_originals: planned.locations.has_backup_for(&asked.name),
        keeps_data: keeps_data(asked),
        data: data_of(engine, &plugin, keeps_data(asked)),
    })
}

/// Nothing is lost until the database has let go of the plugin, so a removal that fails leaves it as it was.
pub async fn remove(engine: &Engine, request: &Request, asked: Remove) -> Result<Removed> {
    let (keeps_data, name) = (keeps_data(&asked), asked.name);
    let _turn = engine.locks.plugin(&name).await;
    let data = data_of(engine, &*engine.store.plugin(&name)?, keeps_data);
    let clients_turn = clients::take_turn(engine).await;
    let planned = clients::plan_removal(engine, request, &name, asked.originals).await?;
    planned.check_as_shown(asked.digest.as_deref())?;

    if !keeps_data {
        DataMark::of(engine, &name).set()?;
    }
    if let Err(error) = engine.store.delete_plugin(&name) {
        tidy(engine, &name).await;
        return Err(error);
    }
    engine.activity.note(ActivityKind::Change, Some(&name), "Removed.");
    engine.sign_ins.abandon(&name);
    // A file that cannot be written is reported, and `doctor` finds it later.
    let edits = planned.write().await.unwrap_or_else(|error| ClientEdits {
        skipped: vec![Skipped::failed(&name, error)],
        ..ClientEdits::default()
    });
    drop(clients_turn);
    engine.supervisor.release(&name);
    engine.supervisor.stop(&name).await;
    engine.events.announce(Event::PluginsChanged);
    // A locked keychain or an absent provider does not keep a plugin installed.
    let _ = engine.accounts.sign_out(&name).await;
    let secrets_pending = tidy(engine, &name).await;
    let clients = Some(edits).filter(|edits| !edits.files.is_empty() || !edits.skipped.is_empty());
    Ok(Removed { name, secrets_pending, data, clients })
}

/// Someone who gives their clients the original entry back still needs what the server has saved.
fn keeps_data(asked: &Remove) -> bool {
    asked.keep_data || asked.originals == Originals::Restore
}

fn data_of(engine: &Engine, Installed { plan, .. }: &Installed, keep_data: bool) -> Vec<SavedData> {
    saved_data::in_data_folder(plan, !keep_data)
        .into_iter()
        .chain(saved_data::beside_code(&engine.store, plan, true))
        .collect()
}
