//! Changes to what is installed.
//!
//! Each change prepares everything beside the present state, and then switches in one database
//! transaction. Whatever the database does not name is deleted by [`tidy`], after a success, a failure or
//! a crash alike.

mod accounts;
mod data;
mod decisions;
mod install;
mod profiles;
pub mod removal;
mod rights;
mod tidy;
mod tuning;
mod update;

use std::sync::Arc;

pub use accounts::{finish_sign_in, sign_out};
pub use decisions::decide;
pub use install::{Trial, install, install_one};
use plugyard_api::{ActivityKind, Configure, Event, Result, Step};
use plugyard_manifest::Permission;
pub use profiles::{remove_profile, save_profile};
pub use rights::{allow, revoke};
pub use tidy::tidy_all;
pub use tuning::{set_alias, set_limits, set_tool};
pub use update::{has_data_copy, retire_previous, roll_back, update};

use self::tidy::tidy;
use crate::confinement::{pin_real_paths, widenings};
use crate::engine::{Engine, Request};
use crate::settings::Settings;
use crate::store::{History, Installed};
use crate::{audit, supervisor};

/// Returns the wider rights that still need approval, in which case nothing was changed.
pub async fn configure(engine: &Engine, request: &Request, asked: Configure) -> Result<Vec<Permission>> {
    let _turn = engine.lock_plugin(&asked.name).await;
    let current = engine.store.plugin(&asked.name)?;
    let plan = &current.plan;
    let settings = Settings::carried_over(engine, plan).change(engine, request, plan, asked.settings).await?;

    let (held, wanted) = (current.granted(), plan.granted(&settings.values, &settings.grants));
    let wider = widenings(engine, &[held.clone(), asked.approved].concat(), &wanted);
    if !wider.is_empty() {
        return Ok(wider);
    }
    let widened = widenings(engine, &held, &wanted);
    let saved = async {
        let (values, secrets) = settings.save_secrets(engine, request, &asked.name).await?;
        try_and_switch(
            engine,
            request,
            Installed { values, secrets, ..Installed::clone(&current) },
            History::Keep,
        )
        .await
    };
    let saved = saved.await;
    tidy(engine, &asked.name).await;
    saved?;
    widened.iter().for_each(|permission| {
        audit::record(engine, ActivityKind::Approval, &asked.name, &format!("Allowed: {permission}."))
    });
    Ok(Vec::new())
}

/// For the `enabled` and `auto_start` switches.
pub async fn set_switch(engine: &Engine, name: &str, flip: impl FnOnce(&mut Installed)) -> Result<()> {
    let _turn = engine.lock_plugin(name).await;
    let mut plugin = Installed::clone(&*engine.store.plugin(name)?);
    flip(&mut plugin);
    let plugin = engine.store.save_plugin(plugin)?;
    let word = |on| if on { "on" } else { "off" };
    let switches =
        format!("Now switched {}, with auto-start {}.", word(plugin.enabled), word(plugin.auto_start));
    engine.activity.note(ActivityKind::Change, Some(name), &switches);
    engine.announce(Event::PluginsChanged);
    engine.supervisor.reconsider(name);
    if !plugin.enabled {
        engine.supervisor.stop(name).await;
    } else if plugin.auto_start {
        // The switch is saved either way, and the plugin's state shows a failure.
        let _ = engine.supervisor.start(name).await;
    }
    Ok(())
}

/// Trial-starts `next` to record its tools, and only then makes it the installed plugin.
async fn try_and_switch(
    engine: &Engine,
    request: &Request,
    mut next: Installed,
    history: History,
) -> Result<Arc<Installed>> {
    let name = next.name().to_owned();
    pin_real_paths(engine, &next.plan, &next.values, &mut next.grants);
    let was_running = engine.supervisor.is_running(&name);
    let switched = async {
        let mut needs_sign_in = false;
        if next.missing_settings().is_empty() {
            request.step(Step::TrialStart);
            // Two processes of one plugin may fight over its data or a port.
            if was_running {
                engine.supervisor.stop(&name).await;
            }
            match request.cancellable(supervisor::trial(engine, request, &next)).await {
                Err(error) if error.code == plugyard_api::ErrorCode::NeedsSignIn => needs_sign_in = true,
                listing => next.listing = Arc::new(next.listing.taken_again(listing?)),
            }
        }
        request.step(Step::Finishing);
        let plugin = engine.store.switch_plugin(next, history)?;
        engine.accounts.require(&name, needs_sign_in);
        engine.supervisor.stop(&name).await;
        engine.announce(Event::PluginsChanged);
        Ok(plugin)
    };
    let switched: Result<_> = switched.await;
    if was_running || switched.as_ref().is_ok_and(|plugin| plugin.stays_up()) {
        let _ = engine.supervisor.start(&name).await;
    }
    switched
}

/// For a change that only a new process takes up. It is saved either way, and the plugin's state shows a failure.
async fn restart_if_running(engine: &Engine, plugin: &Installed) {
    let was_running = engine.supervisor.is_running(plugin.name());
    engine.supervisor.stop(plugin.name()).await;
    if was_running || plugin.stays_up() {
        let _ = engine.supervisor.start(plugin.name()).await;
    }
}
