//! Puts a saved review before the gate.

use plugyard_api::{Result, Risk, RiskQuery};
use plugyard_manifest::Side;
use plugyard_state::request::Request;

use super::{KeptPlugin, KeptReview, Reviews};
use crate::gate::{self, Facts, Route, check_change, check_install};

impl Reviews {
    /// The risks of a kept review, for a front end to say how they are accepted.
    pub fn risks(&self, request: &Request, asked: RiskQuery) -> Result<Vec<Risk>> {
        let mut found = Vec::new();
        for kept in KeptReview::load(&self.paths.home, &asked.digest)?.plugins {
            let route = if asked.is_update { kept.update_route() } else { Route::Install };
            let settings = kept.settings(&self.store).with_typed(request, &kept.plan, asked.values.clone());
            let next = Side { plan: &kept.plan, values: &settings.values, grants: &settings.grants };
            let installed = self.store.find_plugin(&kept.plan.name);
            let differences =
                installed.map(|installed| gate::changes(&self.confinement, route, &installed, next));
            found.extend(gate::risks(route, Facts::of(&kept.plan), &differences.unwrap_or_default()));
        }
        Ok(Risk::ALL.into_iter().filter(|risk| found.contains(risk)).collect())
    }

    /// An install in place of a plugin inherits its secrets and data, so what it changes needs approval as in an update.
    /// The settings that the user gives with it are their own wish, and are not compared.
    pub fn check_reinstall(&self, kept: &KeptPlugin, accepted: &[Risk]) -> Result<()> {
        let plan = &kept.plan;
        let Some(installed) = self.store.find_plugin(&plan.name).filter(|old| plan.may_replace(&old.plan))
        else {
            return Ok(());
        };
        let settings = kept.settings(&self.store);
        let next = Side { plan, values: &settings.values, grants: &settings.grants };
        check_change(
            Route::Install,
            plan,
            &gate::changes(&self.confinement, Route::Install, &installed, next),
            accepted,
        )
    }
}

/// For the builds of a review, which run code before there is a launch to approve.
pub fn check_builds(kept: &KeptReview, is_update: bool, accepted: &[Risk]) -> Result<()> {
    if !is_update {
        return check_install(kept.plugins.iter().map(|plugin| &plugin.plan), &kept.digest(), accepted);
    }
    let mut unbuilt = kept.plugins.iter().filter(|plugin| Facts::of(&plugin.plan).needs_build);
    unbuilt.try_for_each(|plugin| check_change(plugin.update_route(), &plugin.plan, &[], accepted))
}
