//! A kept review as the user sees it.

use std::collections::BTreeSet;

use plugyard_api::{PluginReview, Review, Skipped};
use plugyard_manifest::{Code, Mode, Plan, Side, ViewContext, Warning, WarningCode};
use plugyard_state::policy::Rules;
use plugyard_state::request::Request;

use super::{KeptPlugin, KeptReview, Reviews};
use crate::gate;
use crate::settings::Settings;

impl Reviews {
    /// `settings` has those of each plugin, in order.
    pub async fn show(&self, request: &Request, kept: &KeptReview, settings: Vec<Settings>) -> Review {
        let rules = self.policies.reload();
        let mut plugins = Vec::new();
        for (plugin, settings) in kept.plugins.iter().zip(settings) {
            let mut shown = self.show_plugin(request, &rules, plugin, settings).await;
            if !shown.found_in.is_empty() {
                shown.outlook = Some(super::outlook::outlook(&plugin.plan, &shown, &self.paths.user_home));
            }
            plugins.push(shown);
        }
        let (mut profiles, mut skipped) = (Vec::new(), kept.skipped.clone());
        for profile in &kept.profiles {
            let name = profile.name.clone();
            match self.store.profile(&name) {
                Err(_) => profiles.push(name),
                Ok(own) if own == *profile => {}
                Ok(_) => {
                    let reason = format!(
                        "You have another profile named `{name}`, which stays. This one is not added."
                    );
                    skipped.push(Skipped::because(name, reason));
                }
            }
        }
        Review { digest: kept.digest(), plugins, skipped, profiles }
    }

    async fn show_plugin(
        &self,
        request: &Request,
        rules: &Rules,
        kept: &KeptPlugin,
        settings: Settings,
    ) -> PluginReview {
        let plan = &kept.plan;
        let environment =
            if plan.undeclared.is_empty() { None } else { Some(self.environment.of(&request.caller).await) };
        let mut view = plan.view(&ViewContext {
            values: &settings.values,
            grants: &settings.grants,
            secrets: &settings.secret_names().collect::<BTreeSet<_>>(),
            user_home: &self.paths.user_home,
            in_environment: &|name| {
                environment.as_ref().is_some_and(|variables| variables.contains_key(name))
            },
        });
        view.add_warnings(self.confinement.grant_warnings(plan, &view.permissions, &settings.grants));
        let sandbox = self.confinement.sandbox_view(plan, &settings.values, &settings.grants).await;
        let installed = self.store.find_plugin(&plan.name);
        view.add_warnings(
            installed.iter().filter_map(|installed| replacement_warning(&installed.plan, plan)).collect(),
        );
        let (route, next) =
            (kept.update_route(), Side { plan, values: &settings.values, grants: &settings.grants });
        let changes = installed
            .iter()
            .flat_map(|installed| gate::changes(&self.confinement, route, installed, next))
            .collect();
        view.add_warnings(
            rules
                .check_plan(plan)
                .err()
                .iter()
                .map(|refusal| {
                    Warning::new(WarningCode::Policy, format!("{} {}", refusal.message, refusal.hint))
                })
                .collect(),
        );
        let replaces = installed.map(|installed| installed.plan.manifest.version.to_string());
        PluginReview {
            plan: view,
            sandbox,
            outlook: None,
            replaces,
            changes,
            ways: kept.origin.ways.clone(),
            way: kept.choices.way.clone(),
            access_is_choice: kept.origin.is_foreign && matches!(plan.mode, Mode::Confined | Mode::Host),
            found_in: kept.origin.places.iter().map(crate::source::Place::describe).collect(),
            carried: plan.carried.clone(),
            offers: kept.origin.offers.clone(),
        }
    }
}

fn replacement_warning(installed: &Plan, next: &Plan) -> Option<Warning> {
    let message = if !next.may_replace(installed) {
        let message = format!("`{}` is installed from another signer, so this cannot replace it.", next.name);
        return Some(Warning::new(WarningCode::SignerChanged, message));
    } else if next.release() < installed.release()
        && !matches!(next.code, Code::Unresolved { .. } | Code::NeedsBuild { .. })
    {
        return Some(Warning::new(
            WarningCode::Downgrade,
            format!("This is older than the installed version, {}.", installed.version_text()),
        ));
    } else if installed.signer.key.is_none() && installed.source != next.source {
        format!(
            "It takes over the secrets, rights and data of a plugin from another source, {}.",
            installed.source
        )
    } else {
        return None;
    };
    Some(Warning::new(WarningCode::OtherSource, message))
}
