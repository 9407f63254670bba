//! What differs between two plans. The review shows this list, and the gate on updates reads the same one.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Code, Mode, Plan};
use crate::{
    Grants, PackageCommand, Permission, Sharing, SignatureState, Signer, Values, nearest_semver,
    newly_granted,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Change {
    pub kind: ChangeKind,
    /// Null for something new.
    pub before: Option<String>,
    /// Null for something that is gone.
    pub after: Option<String>,
    /// A right grows, or something else happens that `--yes` does not cover.
    pub needs_approval: bool,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Signer,
    Mode,
    Host,
    Folder,
    Secret,
    Scope,
    Command,
    Code,
    Version,
}

impl Change {
    pub fn new_right(right: &Permission) -> Self {
        let (after, message) = (Some(right.target().to_owned()), format!("New right: {right}."));
        Self { kind: ChangeKind::of(right), before: None, after, needs_approval: true, message }
    }
}

impl ChangeKind {
    fn of(right: &Permission) -> Self {
        match right {
            Permission::Read(_) | Permission::Write(_) => Self::Folder,
            Permission::Network(_) | Permission::PrivateNetwork(_) | Permission::Listen(_) => Self::Host,
        }
    }
}

/// A plan under the user's settings and grants.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub plan: &'a Plan,
    pub values: &'a Values,
    pub grants: &'a Grants,
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(
        &mut self,
        kind: ChangeKind,
        before: Option<&str>,
        after: Option<&str>,
        needs_approval: bool,
        message: String,
    ) {
        let (before, after) = (before.map(str::to_owned), after.map(str::to_owned));
        self.0.push(Change { kind, before, after, needs_approval, message });
    }

    fn compare(&mut self, kind: ChangeKind, what: &str, [before, after]: [String; 2], needs_approval: bool) {
        if before != after {
            self.add(
                kind,
                Some(&before),
                Some(&after),
                needs_approval,
                format!("{what} changes from {before} to {after}."),
            );
        }
    }

    fn compare_sets(&mut self, kind: ChangeKind, what: &str, [before, after]: [BTreeSet<String>; 2]) {
        for new in after.difference(&before) {
            self.add(kind, None, Some(new), true, format!("New: {what} {new}."));
        }
        for gone in before.difference(&after) {
            self.add(kind, Some(gone), None, false, format!("Gone: {what} {gone}."));
        }
    }
}

/// What needs approval comes first.
pub fn diff(old: Side<'_>, new: Side<'_>, user_home: &Path) -> Vec<Change> {
    let mut changes = Changes::default();
    let plans = [old.plan, new.plan];
    signer(&mut changes, old.plan, new.plan);
    let is_less_confined = !matches!(new.plan.mode, Mode::Confined | Mode::Remote)
        || !new.plan.enforced.includes(old.plan.enforced);
    let changes_place = (old.plan.mode == Mode::Remote) != (new.plan.mode == Mode::Remote);
    changes.compare(ChangeKind::Mode, "Its access", plans.map(access), is_less_confined || changes_place);

    let [held, wanted] = [old, new].map(|side| side.plan.granted(side.values, side.grants));
    changes.0.extend(newly_granted(&held, &wanted, user_home).iter().map(Change::new_right));
    for right in newly_granted(&wanted, &held, user_home) {
        changes.add(
            ChangeKind::of(&right),
            Some(right.target()),
            None,
            false,
            format!("No longer: {right}."),
        );
    }

    let renamed =
        |name: String| new.plan.manifest.migrated(&old.plan.manifest.version, &name).unwrap_or(name);
    // A rollback goes against the migrations, which only the later version has.
    let goes_back = new.plan.manifest.version < old.plan.manifest.version;
    let held: BTreeSet<_> = secrets(old.plan).map(renamed).collect();
    let as_held = |name: String| {
        let later_name = old.plan.manifest.migrated(&new.plan.manifest.version, &name);
        later_name.filter(|later| goes_back && held.contains(later)).unwrap_or(name)
    };
    let wanted = secrets(new.plan).map(as_held).collect();
    changes.compare_sets(ChangeKind::Secret, "the secret", [held, wanted]);
    let passed = |plan: &Plan| plan.manifest.server.pass_env.iter().cloned().collect();
    changes.compare_sets(ChangeKind::Secret, "your variable", plans.map(passed));
    changes.compare_sets(ChangeKind::Scope, "a sign-in with", plans.map(sign_in));

    changes.compare(ChangeKind::Command, "Its command", plans.map(command), true);
    default_variables(&mut changes, plans, new.values);
    if plans.iter().all(|plan| plan.files.is_empty()) {
        imported_start(&mut changes, plans);
    }
    changes.compare(ChangeKind::Code, "Its own name", plans.map(|plan| plan.manifest.name.clone()), true);
    changes.compare(ChangeKind::Code, "The origin of its code", plans.map(origin), true);
    changes.compare_sets(ChangeKind::Code, "running at its install", plans.map(install_steps));

    let is_downgrade = new.plan.release() < old.plan.release();
    let what = if is_downgrade { "This is a downgrade: its version" } else { "Its version" };
    changes.compare(ChangeKind::Version, what, plans.map(Plan::version_text), is_downgrade);
    if old.plan.release() == new.plan.release() && old.plan.install_folder != new.plan.install_folder {
        changes.add(
            ChangeKind::Code,
            None,
            None,
            false,
            "Its files differ, under the same version.".to_owned(),
        );
    }
    changes.0.sort_by_key(|change| !change.needs_approval);
    changes.0
}

impl Plan {
    /// Orders by the manifest's version, and then by its package's.
    pub fn release(&self) -> (semver::Version, Option<semver::Version>) {
        let package = if let Code::Package(package) = &self.code {
            Some(nearest_semver(&package.version))
        } else {
            None
        };
        (self.manifest.version.clone(), package)
    }

    pub fn version_text(&self) -> String {
        match (self.release(), &self.code) {
            ((own, Some(other)), Code::Package(package)) if own != other => {
                format!("{own} ({} {})", package.name, package.version)
            }
            ((own, _), _) => own.to_string(),
        }
    }

    /// Whether this may take over the settings, secrets and data of `installed`.
    pub fn may_replace(&self, installed: &Self) -> bool {
        installed.signer.may_be_replaced_by(&self.signer) || self.is_handed_over_by(&installed.signer)
    }

    fn is_handed_over_by(&self, old: &Signer) -> bool {
        let keys = old.key.as_ref().zip(self.signer.key.as_ref());
        keys.zip(self.manifest.handover.as_ref())
            .is_some_and(|((old, new), signature)| old.has_signed(new.handover_text().as_bytes(), signature))
    }
}

/// A setting's default is part of the launch, as a variable and wherever the command names it, unless the user has `given` a value.
fn default_variables(changes: &mut Changes, plans: [&Plan; 2], given: &Values) {
    let variables = |plan: &Plan| {
        let settings = plan.manifest.config.iter();
        settings
            .filter(|setting| !setting.default.is_empty() && !given.contains_key(&setting.name))
            .map(|setting| format!("{}={}", setting.name, setting.default.join(",")))
            .collect::<BTreeSet<_>>()
    };
    let [before, after] = plans.map(variables);
    for new in after.difference(&before) {
        changes.add(ChangeKind::Command, None, Some(new), true, format!("It gets the variable {new}."));
    }
    for gone in before.difference(&after) {
        changes.add(ChangeKind::Command, Some(gone), None, true, format!("It loses the variable {gone}."));
    }
}

/// An import has no author whose new version would explain these.
fn imported_start(changes: &mut Changes, plans: [&Plan; 2]) {
    let [before, after] = plans.map(|plan| &plan.manifest.server);
    let mut note = |message: &str| changes.add(ChangeKind::Command, None, None, false, message.to_owned());
    if (before.sharing, after.sharing) == (Sharing::Shared, Sharing::PerClient) {
        note("Each client gets a session of its own.");
    }
    if before.timeout != after.timeout && after.timeout.is_some_and(|limit| limit.duration().is_none()) {
        note("Its calls no longer have a time limit.");
    }
}

fn signer(changes: &mut Changes, old: &Plan, new: &Plan) {
    let name = |plan: &Plan| match (&plan.signer.key, plan.signer.state) {
        // The whole key, since anybody can make one with the same id.
        (Some(key), _) => format!("the key {}", key.as_str()),
        (None, SignatureState::BuiltIn) => "Plugyard".to_owned(),
        (None, _) => "nobody".to_owned(),
    };
    let (before, after) = (name(old), name(new));
    let remark = match (new.may_replace(old), new.is_handed_over_by(&old.signer)) {
        (_, true) => " The old key has signed this handover.",
        (true, _) => "",
        (false, _) => " The old signer has not agreed to that.",
    };
    if before != after {
        let message = format!("It was signed by {before}, and is now signed by {after}.{remark}");
        changes.add(ChangeKind::Signer, Some(&before), Some(&after), true, message);
    }
}

fn access(plan: &Plan) -> String {
    let words = match plan.mode {
        Mode::Confined if plan.enforced.all() => "sandboxed",
        Mode::Confined if plan.enforced.files => "sandboxed but for the network",
        Mode::Confined => "not enforced",
        Mode::Host => "full access",
        Mode::Container => "a container",
        Mode::Remote => "remote",
    };
    words.to_owned()
}

fn secrets(plan: &Plan) -> impl Iterator<Item = String> {
    plan.manifest.config.iter().filter(|setting| plan.is_secret(setting)).map(|setting| setting.name.clone())
}

fn sign_in(plan: &Plan) -> BTreeSet<String> {
    let Some(oauth) = &plan.manifest.oauth else { return BTreeSet::new() };
    let providers = oauth.urls().map(|(_, url)| format!("the provider {url}"));
    let token = oauth.env.iter().map(|variable| format!("its token in {variable}"));
    oauth.scopes.iter().map(|scope| format!("the scope {scope}")).chain(providers).chain(token).collect()
}

/// As its manifest has it, without what changes with every version: the package's, the image's and the folder's.
fn command(plan: &Plan) -> String {
    let server = &plan.manifest.server;
    // The pinned command names the program that runs, whether or not the manifest does.
    let package = plan.pinned_command().or_else(|| PackageCommand::from_server(server).ok().flatten());
    let words = match (package, crate::ContainerCommand::from_server(server)) {
        (Some(package), _) => [vec![package.program.unwrap_or(package.name)], package.args].concat(),
        (_, Ok(Some(container))) => server
            .command
            .iter()
            .chain(server.args.iter().filter(|word| **word != container.image))
            .cloned()
            .collect(),
        _ => server.command.iter().chain(&server.url).chain(&server.args).cloned().collect(),
    };
    let variables = server.env.iter().chain(&server.headers).map(|(name, value)| format!("{name}={value}"));
    let folder = server.cwd.iter().map(|cwd| format!("(in {cwd})"));
    let quoted = |word: String| {
        if word.is_empty() || word.contains(char::is_whitespace) { format!("{word:?}") } else { word }
    };
    format!("`{}`", variables.chain(words).map(quoted).chain(folder).collect::<Vec<_>>().join(" "))
}

fn origin(plan: &Plan) -> String {
    match &plan.code {
        Code::Package(package) => {
            package.source.clone().unwrap_or_else(|| format!("{} on {}", package.name, package.ecosystem))
        }
        Code::Unresolved { spec, .. } | Code::NeedsBuild { spec, .. } => format!("{spec}, not resolved yet"),
        Code::Container { image, .. } => {
            let name = image.split('@').next().unwrap_or(image);
            format!(
                "the image {}",
                name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(name, _)| name)
            )
        }
        Code::Linked { folder } => folder.clone(),
        Code::Files { .. } | Code::Program | Code::Unavailable { .. } => {
            "its own files or this computer".to_owned()
        }
        Code::Remote => "a remote server".to_owned(),
    }
}

fn install_steps(plan: &Plan) -> BTreeSet<String> {
    let Code::Package(package) = &plan.code else { return BTreeSet::new() };
    let scripts = package.install_scripts.iter().filter(|_| package.runs_install_scripts);
    let builds = package.source_builds.iter().map(|name| format!("the build of {name}"));
    scripts.map(|script| format!("`{}` of {}", script.command, script.package)).chain(builds).collect()
}
