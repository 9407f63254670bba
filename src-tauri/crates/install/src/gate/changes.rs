//! What the user is shown of a change to an installed plugin. The gate reads the same list.

use std::collections::BTreeSet;

use plugyard_manifest::{Change, Grants, Permission, Side, Values, ViewContext, Warning, diff};
use plugyard_runtime::confinement::Confinement;
use plugyard_state::store::Installed;

use super::rules::{Route, is_asked_for};

/// How `next` differs from what is installed, with what needs approval first.
pub fn changes(
    confinement: &Confinement,
    route: Route,
    installed: &Installed,
    next: Side<'_>,
) -> Vec<Change> {
    let mut changes = diff(installed.side(), next, &confinement.paths.user_home);
    // The diff goes by spelling alone, and only the disk shows the rest.
    let held = installed.granted();
    let mut wider = confinement.widenings(&held, &next.plan.granted(next.values, next.grants));
    for (project, wanted) in &next.grants.in_projects {
        let held_there = installed.grants.in_projects.get(project).cloned().unwrap_or_default();
        let mut new = confinement.widenings(&[held.clone(), held_there.clone()].concat(), wanted);
        new.retain(|permission| !held_there.contains(permission));
        wider.extend(new);
    }
    for change in wider.iter().rev().map(Change::new_right) {
        if !changes.contains(&change) {
            changes.insert(0, change);
        }
    }
    for change in &mut changes {
        change.needs_approval &= !is_asked_for(route, change.kind, next.plan.mode);
    }
    changes.sort_by_key(|change| !change.needs_approval);
    changes
}

/// `note` for the log, followed by each of the `changes` that needed approval.
pub fn with_approved(note: String, changes: &[Change]) -> String {
    let approved = changes.iter().filter(|change| change.needs_approval);
    approved.fold(note, |note, change| format!("{note} {}", change.message))
}

/// What a review would warn of because of the `wider` permissions, or of the settings of `next` that bring them.
pub fn warnings(
    confinement: &Confinement,
    installed: &Installed,
    next: Side<'_>,
    wider: &[Permission],
) -> Vec<Warning> {
    let plan = next.plan;
    let with_only = |values: &Values, allowed: &[Permission]| {
        let grants =
            Grants { allowed: allowed.to_vec(), revoked: plan.permissions(values), ..next.grants.clone() };
        let mut view = plan.view(&ViewContext {
            values,
            grants: &grants,
            secrets: &BTreeSet::new(),
            user_home: &confinement.paths.user_home,
            in_environment: &|_| false,
        });
        view.add_warnings(confinement.grant_warnings(plan, &view.permissions, &grants));
        view.warning_details
    };
    let (known, mut warnings) = (with_only(&installed.values, &[]), with_only(next.values, wider));
    warnings.retain(|warning| !known.contains(warning));
    warnings
}
