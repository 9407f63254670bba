//! Installs an approved plan.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plugyard_api::{
    ActivityKind, Approval, BlockedRequest, Error, ErrorCode, Event, Result, SettingChanges, Step,
};
use plugyard_install::earlier_state;
use plugyard_install::gate::{self, Route};
use plugyard_install::packages::{self, Toolbox};
use plugyard_install::reader::{Files, NO_VERSION};
use plugyard_install::review::{KeptPlugin, KeptReview};
use plugyard_manifest::{Change, Code, Mode, Permission, Plan};
use plugyard_state::environment;
use plugyard_state::paths::FILES_FOLDER;
use plugyard_state::request::Request;
use plugyard_state::store::{Installed, Tuning};
use plugyard_state::sync::blocking;

use super::rights::add_grant;
use super::switch::{Kind, in_turn, switch};
use super::tidy::DataMark;
use crate::engine::Engine;
use crate::integrity;

/// What one install's trial start may do beyond its plan, and what it was refused.
#[derive(Default)]
pub struct Trial {
    /// The plugin keeps these, as if they had been allowed after the install.
    pub allowed: Vec<Permission>,
    pub refused: Vec<BlockedRequest>,
}

/// One that fails stops no other, and the error then says what was installed.
pub async fn install(engine: &Engine, request: &Request, approval: Approval) -> Result<Vec<Arc<Installed>>> {
    let kept = KeptReview::load(&engine.paths.home, &approval.digest)?;
    let (mut installed, mut failures) = (Vec::new(), Vec::new());
    let chosen = kept.chosen(&approval.only, approval.settings.clone())?;
    gate::check_install(chosen.iter().map(|(plugin, _)| &plugin.plan), &approval.digest, &approval.accepts)?;
    for (plugin, changes) in chosen {
        match install_one(engine, request, plugin, &approval, changes, &mut Trial::default()).await {
            Ok(plugin) => installed.push(plugin),
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) => failures.push((&plugin.plan.name, error)),
        }
    }
    // One of the same name is the user's own, and stays.
    for profile in kept
        .profiles
        .iter()
        .filter(|profile| !installed.is_empty() && engine.store.profile(&profile.name).is_err())
    {
        engine.store.save_profile(profile)?;
        engine.events.announce(Event::ProfilesChanged);
    }
    let Some((_, first)) = failures.first() else { return Ok(installed) };
    if installed.is_empty() && failures.len() == 1 {
        return Err(first.clone());
    }
    let names: Vec<_> = installed.iter().map(|plugin| plugin.name()).collect();
    let others = if names.is_empty() { String::new() } else { format!("; {} did", names.join(", ")) };
    let causes: Vec<_> = failures.iter().map(|(name, error)| format!("{name}: {}", error.message)).collect();
    let message = format!("{} of the plugins did not install{others}.", failures.len());
    Err(Error::new(first.code, message, &first.hint).with_output(&causes.join("\n")))
}

/// `changes` are this plugin's own part of the approval's settings.
pub async fn install_one(
    engine: &Engine,
    request: &Request,
    kept: &KeptPlugin,
    approval: &Approval,
    changes: SettingChanges,
    trial: &mut Trial,
) -> Result<Arc<Installed>> {
    check_installable(&kept.plan)?;
    let name = &kept.plan.name;
    let work = async {
        let installed = async {
            engine.reviews.check_reinstall(kept, &approval.accepts)?;
            let prepared =
                Box::pin(prepare(engine, request, kept, &approval.digest, approval.auto_start, changes));
            let mut next = request.cancellable(prepared).await?;
            let replaced = engine.store.find_plugin(name);
            let changes = replaced
                .map(|replaced| gate::changes(&engine.confinement, Route::Install, &replaced, next.side()));
            let allowed = trial
                .allowed
                .iter()
                .map(|wanted| add_grant(engine, request, &mut next.grants, wanted.clone()));
            let allowed = allowed.collect::<Result<Vec<_>>>()?;
            let log = || log_install(engine, &kept.plan, &changes.unwrap_or_default(), &allowed);
            let plugin = switch(engine, request, next, Kind::Install(kept), log).await?;
            kept.source.save_token_for(&engine.sources, name).await;
            Ok(plugin)
        };
        let installed = installed.await;
        // The sweep forgets them, unless the plugin is installed.
        trial.refused = engine.blocked.list(Some(name)).unwrap_or_default();
        installed
    };
    in_turn(engine, request, name, work).await
}

/// `changes` are from the plugin that it replaces, and `allowed` what it was granted beyond its plan.
fn log_install(engine: &Engine, plan: &Plan, changes: &[Change], allowed: &[Permission]) {
    let Plan { name, manifest, source, .. } = plan;
    for permission in allowed {
        engine.audit.record_allowed(name, permission);
    }
    // A bare address has no version, nor has a client's entry.
    let version =
        if manifest.version == NO_VERSION { String::new() } else { format!(" version {}", manifest.version) };
    let note = format!("Installed{version} from {source}.");
    if changes.iter().any(|change| change.needs_approval) {
        engine.audit.record(ActivityKind::Approval, name, &gate::with_approved(note, changes));
    } else {
        engine.activity.note(ActivityKind::Approval, Some(name), &note);
    }
}

pub(super) fn check_installable(plan: &Plan) -> Result<()> {
    let (code, message, hint) = match plan.code {
        Code::Unresolved { .. } | Code::Unavailable { .. } | Code::Container { pinned: false, .. } => (
            ErrorCode::ApprovalNeeded,
            "An offline review has pinned nothing to install.",
            "Review it again, online.",
        ),
        Code::NeedsBuild { .. } => (
            ErrorCode::ApprovalNeeded,
            "Its launch command is not known until it has been built.",
            "Approve the build first, with `--allow-build`.",
        ),
        Code::Package(_)
        | Code::Container { .. }
        | Code::Files { .. }
        | Code::Linked { .. }
        | Code::Program
        | Code::Remote => return Ok(()),
    };
    Err(Error::new(code, message, hint))
}

/// Puts the secrets and the files in place, beside whatever is installed now.
pub(super) async fn prepare(
    engine: &Engine,
    request: &Request,
    kept: &KeptPlugin,
    digest: &str,
    auto_start: Option<bool>,
    changes: SettingChanges,
) -> Result<Installed> {
    let plan = &kept.plan;
    request.step(Step::Verifying);
    let bundle = kept.read_unchanged_source(&engine.sources, request).await?;
    engine.policies.reload().check_plan(plan)?;
    engine.confinement.check_protection(plan).await?;
    let previous = engine.store.find_plugin(&plan.name);
    if previous.as_ref().is_some_and(|previous| !plan.may_replace(&previous.plan)) {
        return Err(Error::new(
            ErrorCode::SignerChanged,
            format!(
                "`{}` is installed from another signer, and this one must not inherit its secrets.",
                plan.name
            ),
            format!(
                "Install it under another name with `--name`, or first run `plugyard remove {}`.",
                plan.name
            ),
        ));
    }
    let settings = kept
        .settings(&engine.store)
        .with_keys(bundle.keys)
        .change(&engine.environment, request, plan, changes)
        .await?;
    let grants = settings.grants.clone();
    // Before the slow part, so that a missing keychain is found at once.
    let (values, secrets) = settings.save_secrets(&engine.secrets, request, &plan.name).await?;

    if previous.is_none() && !Path::new(&plan.data_folder).exists() {
        DataMark::of(engine, &plan.name).set()?;
    }
    let tools = engine.packages.toolbox(request).await?;
    let in_use = previous
        .iter()
        .map(|installed| installed.plan.clone())
        .chain(engine.store.previous(&plan.name)?.map(|before| before.plan));
    let in_place = in_use.into_iter().any(|other| other.install_folder == plan.install_folder);
    // With full access it may have changed its files itself, and still work.
    let is_damaged =
        in_place && plan.enforced.files && !integrity::verify(&engine.store, plan).await?.changed.is_empty();
    if !in_place || is_damaged || !Path::new(&plan.install_folder).exists() {
        put_in_place(request, &tools, kept, bundle.files).await?;
        integrity::record(&engine.store, plan).await?;
    }
    earlier_state::carry_over(plan).await?;
    earlier_state::note_known_projects(
        &engine.store,
        &engine.confinement,
        plan,
        previous.as_ref().map(|installed| &installed.plan),
    )?;
    let preset = kept.origin.preset.as_ref();
    let tuning = preset.map(|preset| &preset.tuning).filter(|tuning| **tuning != Tuning::default());
    Ok(Installed {
        plan: plan.clone(),
        digest: digest.to_owned(),
        values,
        secrets,
        grants,
        environment: match plan.mode {
            Mode::Container => environment::for_container_engine(&tools.variables),
            _ => environment::for_plugin(&tools.variables),
        },
        listing: Arc::default(),
        tuning: tuning.or(previous.as_ref().map(|previous| &previous.tuning)).cloned().unwrap_or_default(),
        enabled: preset
            .map_or(previous.as_ref().is_none_or(|previous| previous.enabled), |preset| !preset.disabled),
        auto_start: auto_start
            .or(preset.map(|preset| preset.auto_start))
            .unwrap_or(previous.is_some_and(|previous| previous.auto_start)),
    })
}

/// Installs at the final path, since a virtual environment cannot be moved.
async fn put_in_place(
    request: &Request,
    tools: &Toolbox,
    kept: &KeptPlugin,
    files: Arc<Files>,
) -> Result<()> {
    let folder = PathBuf::from(&kept.plan.install_folder);
    let target = folder.clone();
    blocking(move || {
        if target.exists() {
            fs_err::remove_dir_all(&target)?;
        }
        files.write_to(&target.join(FILES_FOLDER))
    })
    .await?;
    if let (Code::Package(package), Some(recipe)) = (&kept.plan.code, &kept.recipe) {
        request.step(Step::Downloading);
        packages::install(tools, package, recipe, &folder).await?;
        if !folder.join(&recipe.entry).is_file() {
            let program = recipe.entry.file_name().unwrap_or_default().display();
            let message = format!("{} {} has no program `{program}`.", package.name, package.version);
            return Err(Error::new(ErrorCode::InvalidPackage, message, "Check the command in the manifest."));
        }
    }
    Ok(())
}
