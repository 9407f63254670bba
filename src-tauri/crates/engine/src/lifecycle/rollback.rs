//! Goes back to the version before the last update, and deletes that version once it is too old.

use std::path::Path;
use std::sync::Arc;

use plugyard_api::{ActivityKind, Error, ErrorCode, Result, Rollback};
use plugyard_install::gate::{self, Route};
use plugyard_state::request::Request;
use plugyard_state::store::{History, Installed};

use super::switch::{Kind, change_installed, switch};
use crate::engine::Engine;

pub async fn roll_back(
    engine: &Engine,
    request: &Request,
    Rollback { name, restore_data, accepts }: Rollback,
) -> Result<Arc<Installed>> {
    let work = async {
        let current = engine.store.plugin(&name)?;
        let previous = engine.store.previous(&name)?.filter(|previous| {
            Path::new(&previous.plan.install_folder).is_dir()
                && (previous.data_copy().is_dir() || !restore_data)
        });
        let previous = previous.ok_or_else(|| {
            let hint = format!("One is kept for 30 days after an update. `plugyard update {name} --from SOURCE` installs any other.");
            Error::new(ErrorCode::NotFound, format!("`{name}` has no previous version to go back to."), hint)
        })?;
        engine.policies.reload().check_plan(&previous.plan)?;
        let changes = gate::changes(&engine.confinement, Route::Rollback, &current, previous.side());
        gate::check_change(Route::Rollback, &previous.plan, &changes, &accepts)?;

        let (left, restored) = (current.plan.version_text(), previous.plan.version_text());
        let note = gate::with_approved(format!("Rolled back from {left} to {restored}."), &changes);
        let log = || engine.audit.record(ActivityKind::Approval, &name, &note);
        switch(engine, request, previous.restored(&current), Kind::Rollback { restore_data }, log).await
    };
    change_installed(engine, request, &name, work).await
}

/// Deletes the previous version, if it was replaced before `cutoff`.
pub async fn retire_previous(engine: &Engine, request: &Request, name: &str, cutoff: u64) -> Result<()> {
    let is_due =
        || engine.store.previous(name).map(|kept| kept.is_some_and(|kept| kept.replaced_at < cutoff));
    if !is_due()? {
        return Ok(());
    }
    let work = async {
        // An update may have taken its turn first.
        if is_due()? {
            let plugin = Installed::clone(&*engine.store.plugin(name)?);
            engine.store.switch_plugin(plugin, History::Clear, |_| {})?;
        }
        Ok(())
    };
    change_installed(engine, request, name, work).await
}
