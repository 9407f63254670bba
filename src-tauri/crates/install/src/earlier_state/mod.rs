//! What a server has without Plugyard, and its entry does not name: dot files, files beside its code, variables
//! and ports. A review finds them by reading the server's code, and runs none of it.

mod beside_code;
mod carry;
mod documents;
mod home;
mod known_projects;
mod local_code;
mod network;
mod variables;

use std::path::Path;

use plugyard_api::Offer;
use plugyard_import::Clues;
use plugyard_manifest::{Code, Mode, Permission, Plan, escape, newly_granted};
use plugyard_runtime::confinement::Confinement;
use plugyard_state::Variables;
use plugyard_state::paths::FILES_FOLDER;

use crate::packages::{SourceFiles, is_source};
use crate::reader::Files;
pub use carry::carry_over;
pub use known_projects::note_known_projects;

pub(crate) struct Search<'a> {
    pub confinement: &'a Confinement,
    pub variables: &'a Variables,
    /// The server's own code, by its paths in the install folder.
    pub own_code: &'a SourceFiles,
    /// One of the user's clients runs the server today, so it gains nothing that it has not had.
    pub is_adopted: bool,
}

impl Search<'_> {
    /// Adds to `plan` what is the server's own, and returns what only the user can decide on. A plan that keeps
    /// the manifest of the `installed` one has all that already, and gains nothing.
    pub fn complete(
        &self,
        plan: &mut Plan,
        installed: Option<&Plan>,
        keeps_its_manifest: bool,
    ) -> Vec<Offer> {
        if matches!(plan.mode, Mode::Container | Mode::Remote) {
            return Vec::new();
        }
        let is_local = matches!(plan.code, Code::Linked { .. } | Code::Program);
        let local_code = if is_local { local_code::read(plan) } else { SourceFiles::new() };
        let code = if is_local { &local_code } else { self.own_code };
        let clues = clues_in(code);
        if !is_local {
            plan.saves_beside_code = beside_code::folders(&clues, installed, self.own_code);
        }
        if keeps_its_manifest {
            return Vec::new();
        }
        self.find_in_npx_cache(plan, &clues);
        let mut offers = Vec::new();
        if plan.mode == Mode::Confined {
            offers.extend(self.find_in_home(plan, &clues));
            let ports = clues.ports.iter().filter(|_| plan.manifest.server.url.is_none());
            let mut wanted: Vec<_> = ports.map(|port| Permission::Listen(port.to_string())).collect();
            if is_local && self.is_adopted {
                wanted.extend(beside_code::local_files(plan, &clues, &self.confinement.protected_files()));
            }
            if self.is_adopted {
                wanted.extend(self.find_hosts(plan, code, &offers));
                wanted.extend(documents::find(self.confinement, plan));
            }
            wanted.into_iter().for_each(|permission| self.propose(plan, permission));
        }
        offers.extend(variables::pass(plan, &clues, self.variables));
        // What is in its data already is newer than what was left behind.
        let data = Path::new(&plan.data_folder);
        plan.carried.retain(|carried| data.join(&carried.to).symlink_metadata().is_err());
        accept(plan, &mut offers, |offer| {
            installed.is_some_and(|installed| is_accepted_in(installed, offer))
        });
        offers
    }

    fn is_new(&self, plan: &Plan, permission: &Permission) -> bool {
        let held = plan.permissions(&Default::default());
        !newly_granted(&held, std::slice::from_ref(permission), &self.confinement.paths.user_home).is_empty()
    }

    fn propose(&self, plan: &mut Plan, permission: Permission) {
        if permission.check().is_ok() && self.is_new(plan, &permission) {
            plan.manifest.permissions.push(permission.with_target(escape(permission.target())));
        }
    }
}

/// The source files among a bundle's own, by their paths in the install folder.
pub(crate) fn code_in(files: &Files) -> SourceFiles {
    let is_own = |path: &&str| is_source(Path::new(path)) && !path.contains("node_modules/");
    let text = |path| String::from_utf8_lossy(files.get(path).unwrap_or_default()).into_owned();
    files.paths().filter(is_own).map(|path| (format!("{FILES_FOLDER}/{path}"), text(path))).collect()
}

fn clues_in(code: &SourceFiles) -> Clues {
    let mut clues = Clues::default();
    code.iter().for_each(|(path, text)| clues.read(path, text));
    clues
}

/// Makes `plan` hold exactly those of `offers` that `is_wanted`.
pub(crate) fn accept(plan: &mut Plan, offers: &mut [Offer], is_wanted: impl Fn(&Offer) -> bool) {
    let manifest = &mut plan.manifest;
    for offer in offers {
        offer.accepted = is_wanted(offer);
        // Each offer is taken out first, so that the order, and so the digest, is the same however they were ticked.
        if let Some(permission) = &offer.permission {
            manifest.permissions.retain(|held| held != permission);
            manifest.permissions.extend(offer.accepted.then(|| permission.clone()));
        } else {
            manifest.server.pass_env.retain(|name| *name != offer.id);
            manifest.server.pass_env.extend(offer.accepted.then(|| offer.id.clone()));
        }
    }
}

/// Whether the user has accepted `offer` for the plugin that is installed with `plan`.
fn is_accepted_in(plan: &Plan, offer: &Offer) -> bool {
    match &offer.permission {
        Some(permission) => plan.manifest.permissions.contains(permission),
        None => plan.manifest.server.pass_env.contains(&offer.id),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;
    use crate::testing::plan;

    fn offers() -> [Offer; 3] {
        let offer = |id: &str, permission| Offer {
            id: id.to_owned(),
            permission,
            is_sensitive: true,
            accepted: false,
        };
        let place = |path: &str| offer(path, Some(Permission::Read(path.to_owned())));
        [place("~/.aws"), place("~/.kube/config"), offer("API_TOKEN", None)]
    }

    #[test]
    fn a_plan_holds_exactly_the_offers_that_were_ticked_last() {
        let own = serde_json::json!({"permissions": [{"network": "api.test"}]});
        // The ticks of each round, and then the plan's permissions and variables.
        type Names = &'static [&'static str];
        let table: [(&[Names], Names, Names); 5] = [
            (&[&[]], &["api.test"], &[]),
            (&[&["~/.aws", "API_TOKEN"]], &["api.test", "~/.aws"], &["API_TOKEN"]),
            (&[&["~/.aws", "API_TOKEN"], &[]], &["api.test"], &[]),
            (&[&["API_TOKEN"], &["API_TOKEN"]], &["api.test"], &["API_TOKEN"]),
            (
                &[&["~/.kube/config"], &["~/.kube/config", "~/.aws"]],
                &["api.test", "~/.aws", "~/.kube/config"],
                &[],
            ),
        ];
        for (rounds, permissions, variables) in table {
            let (mut plan, mut offers) = (plan(&[&own]), offers());
            for ticked in rounds {
                accept(&mut plan, &mut offers, |offer| ticked.contains(&offer.id.as_str()));
            }
            let held: Vec<_> = plan.manifest.permissions.iter().map(Permission::target).collect();
            assert_eq!(held, permissions, "{rounds:?}");
            assert_eq!(plan.manifest.server.pass_env, variables, "{rounds:?}");
            assert!(offers.iter().all(|offer| offer.accepted == is_accepted_in(&plan, offer)), "{rounds:?}");
        }
    }
}
