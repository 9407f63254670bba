//! Sums up what adopting does to a server, which has the user's own access until then.

use std::path::Path;

use plugyard_api::{Aspect, AspectKind, Outlook, PluginReview};
use plugyard_manifest::{Code, Mode, Permission, Plan, SettingView, WarningCode, within_project};

pub fn outlook(plan: &Plan, review: &PluginReview, user_home: &Path) -> Outlook {
    let view = &review.plan;
    let mut outlook = Outlook::default();
    let Outlook { keeps, loses, decisions } = &mut outlook;

    match view.mode {
        Mode::Host => add(keeps, AspectKind::FullAccess, None),
        Mode::Container => add(keeps, AspectKind::Container, None),
        Mode::Confined | Mode::Remote => {}
    }
    let own_code = if let Code::Linked { folder } = &view.code { Some(folder.as_str()) } else { None };
    for permission in &view.permissions {
        if !matches!(permission, Permission::Read(path) if Some(path.as_str()) == own_code) {
            let (kind, subject) = describe(permission, user_home);
            add(keeps, kind, subject);
        }
    }
    for SettingView { setting, is_set, .. } in &view.config {
        if setting.secret && *is_set {
            add(keeps, AspectKind::Secret, Some(setting.name.clone()));
        } else if setting.required && !is_set && setting.default.is_empty() {
            add(decisions, AspectKind::Setting, Some(setting.name.clone()));
        }
    }
    for name in &plan.manifest.server.pass_env {
        add(keeps, AspectKind::Variable, Some(name.clone()));
    }
    for carried in &review.carried {
        add(keeps, AspectKind::State, Some(shortened(&carried.from, user_home)));
    }
    for offer in review.offers.iter().filter(|offer| !offer.accepted) {
        add(decisions, AspectKind::Offer, Some(offer.id.clone()));
    }

    let has = |kind| keeps.iter().any(|aspect| aspect.kind == kind);
    if view.enforced.network && !has(AspectKind::AnyHost) {
        add(loses, if has(AspectKind::Host) { AspectKind::OtherHosts } else { AspectKind::Network }, None);
    }
    if view.enforced.files {
        add(loses, AspectKind::OtherFiles, None);
    }

    if matches!(view.code, Code::NeedsBuild { .. }) {
        add(decisions, AspectKind::Build, None);
    }
    if view.warning_details.iter().any(|warning| warning.code == WarningCode::InstallScriptsOff) {
        add(decisions, AspectKind::InstallScripts, None);
    }
    if view.account.is_some() {
        add(decisions, AspectKind::SignIn, None);
    }
    outlook
}

fn describe(permission: &Permission, user_home: &Path) -> (AspectKind, Option<String>) {
    let target = permission.target();
    let is_project = within_project(target) == Some("");
    let kind = match permission {
        Permission::Write(_) if is_project => return (AspectKind::Project, None),
        Permission::Read(_) if is_project => return (AspectKind::ProjectToRead, None),
        Permission::Network(_) if target == "*" => return (AspectKind::AnyHost, None),
        Permission::Network(_) | Permission::PrivateNetwork(_) => AspectKind::Host,
        Permission::Write(_) => AspectKind::Path,
        Permission::Read(_) => AspectKind::PathToRead,
        Permission::Listen(_) => AspectKind::Port,
    };
    (kind, Some(shortened(target, user_home)))
}

fn shortened(path: &str, user_home: &Path) -> String {
    match Path::new(path).strip_prefix(user_home) {
        Ok(rest) if rest != Path::new("") => Path::new("~").join(rest).display().to_string(),
        _ => path.to_owned(),
    }
}

fn add(aspects: &mut Vec<Aspect>, kind: AspectKind, subject: Option<String>) {
    match aspects.iter_mut().find(|aspect| aspect.kind == kind) {
        Some(aspect) => aspect.subjects.extend(subject),
        None => aspects.push(Aspect { kind, subjects: Vec::from_iter(subject) }),
    }
}
