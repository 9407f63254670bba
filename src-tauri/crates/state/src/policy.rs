//! An administrator's rules. They are checked at each review, install and start.

use std::path::PathBuf;
use std::sync::Mutex;

use plugyard_api::{Error, ErrorCode, Policy, PolicyFile, Result};
use plugyard_manifest::{Plan, SignatureState, decode};

use crate::plan_source;
use crate::sync::lock;

/// The rules as they were last read.
pub struct Policies(Mutex<Rules>);

/// Every file must allow a thing, so naming one more can only take away.
#[derive(Clone)]
pub struct Rules {
    pub files: Vec<PolicyFile>,
}

impl Policies {
    pub fn load() -> Self {
        Self(Mutex::new(read_all()))
    }

    pub fn reload(&self) -> Rules {
        let rules = read_all();
        lock(&self.0).clone_from(&rules);
        rules
    }

    /// Allows by the last reading, so that a call does not wait for the disk, and refuses only by a new one.
    /// Every other check begins with [`Self::reload`].
    pub fn check_plan(&self, plan: &Plan) -> Result<()> {
        let as_last_read = lock(&self.0).check_plan(plan);
        as_last_read.or_else(|_| self.reload().check_plan(plan))
    }
}

impl Rules {
    pub fn check_plan(&self, plan: &Plan) -> Result<()> {
        let (name, key) = (&plan.name, plan.signer.key.as_ref().map(|key| key.as_str()));
        self.check(|policy| {
            let is_listed = policy
                .allowed_keys
                .as_ref()
                .map(|keys| key.is_some_and(|key| keys.iter().any(|allowed| allowed == key)));
            let is_vouched_for = is_listed.unwrap_or(plan.signer.state == SignatureState::Trusted)
                || plan.signer.state == SignatureState::BuiltIn;
            if key.is_some() && is_listed == Some(false) {
                Some(format!("does not allow the key that signed `{name}`"))
            } else if (policy.require_signatures || is_listed.is_some()) && !is_vouched_for {
                Some(format!("requires a trusted signature, and `{name}` has none"))
            } else if policy.forbid_host_mode && plan.mode.is_unconfined(plan.enforced) {
                Some(format!("forbids plugins that are not confined, such as `{name}`"))
            } else {
                plan_source::catalog_of(plan)
                    .filter(|catalog| !allows(policy, catalog))
                    .map(|catalog| format!("does not allow the catalog {catalog}"))
            }
        })
    }

    /// `built-in`, `registry`, or a team catalog's location.
    pub fn check_catalog(&self, catalog: &str) -> Result<()> {
        self.check(|policy| {
            (!allows(policy, catalog)).then(|| format!("does not allow the catalog {catalog}"))
        })
    }

    pub fn check_key(&self, key: &str) -> Result<()> {
        self.check(|policy| {
            policy
                .allowed_keys
                .as_ref()
                .filter(|keys| keys.iter().all(|allowed| allowed != key))
                .map(|_| "does not allow that key".to_owned())
        })
    }

    fn check(&self, objection: impl Fn(&Policy) -> Option<String>) -> Result<()> {
        for PolicyFile { path, policy, problem } in &self.files {
            let unreadable = || {
                Some(format!(
                    "cannot be read, so nothing is allowed: {}",
                    problem.as_deref().unwrap_or_default()
                ))
            };
            if let Some(cause) = policy.as_ref().map_or_else(unreadable, &objection) {
                let hint = policy.as_ref().and_then(|policy| policy.message.clone());
                let message = format!("Your administrator's policy, {path}, {cause}.");
                return Err(Error::new(
                    ErrorCode::Policy,
                    message,
                    hint.unwrap_or_else(|| "Ask your administrator.".to_owned()),
                ));
            }
        }
        Ok(())
    }
}

fn allows(policy: &Policy, catalog: &str) -> bool {
    policy
        .allowed_catalogs
        .as_ref()
        .is_none_or(|allowed| allowed.iter().any(|allowed| plan_source::base_of(allowed) == catalog))
}

fn read_all() -> Rules {
    let system = match std::env::consts::OS {
        "macos" => "/Library/Application Support/Plugyard/policy.json",
        "windows" => r"C:\ProgramData\Plugyard\policy.json",
        _ => "/etc/plugyard/policy.json",
    };
    let named = std::env::var_os("PLUGYARD_POLICY").filter(|path| !path.is_empty());
    let paths = [PathBuf::from(system)].into_iter().chain(named.map(PathBuf::from));
    Rules { files: paths.filter_map(read).collect() }
}

fn read(path: PathBuf) -> Option<PolicyFile> {
    let policy = match fs_err::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return None,
        Err(error) => Err(error.to_string()),
        Ok(bytes) => decode(&bytes)
            .map_err(|problem| problem.message)
            .and_then(|text| parse(&text).map_err(|error| error.to_string())),
    };
    Some(PolicyFile {
        path: path.display().to_string(),
        problem: policy.as_ref().err().cloned(),
        policy: policy.ok(),
    })
}

/// As a map first, since serde would also take a list for it.
fn parse(text: &str) -> serde_json::Result<Policy> {
    serde_json::from_value(serde_json::from_str::<serde_json::Map<_, _>>(text)?.into())
}
