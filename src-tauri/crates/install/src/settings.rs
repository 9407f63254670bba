//! Applies the user's changes to a plugin's settings, and checks the result.

use std::collections::BTreeMap;

use plugyard_api::{Error, ErrorCode, Result, Secret, SettingChanges, Step};
use plugyard_manifest::{Grants, Plan, Setting, Values, did_you_mean, within_project};
use plugyard_state::environment::Environment;
use plugyard_state::paths::real_path;
use plugyard_state::request::Request;
use plugyard_state::secrets::Secrets;
use plugyard_state::store::{SecretEntry, Store};
use semver::Version;

use crate::reader::Preset;
use crate::setting_paths::check_setting_path;

#[derive(Default)]
pub struct Settings {
    pub values: Values,
    pub grants: Grants,
    stored_secrets: BTreeMap<String, SecretEntry>,
    new_secrets: BTreeMap<String, Secret>,
}

impl Settings {
    /// What the plugin of this name has now, as far as `plan` may have it and can use it.
    pub fn carried_over(store: &Store, plan: &Plan) -> Self {
        let installed = store.find_plugin(&plan.name);
        let Some(installed) = installed.filter(|old| plan.may_replace(&old.plan)) else {
            return Self::default();
        };
        let from = &installed.plan.manifest.version;
        let (mut values, mut stored_secrets) =
            (migrated(&installed.values, plan, from), migrated(&installed.secrets, plan, from));
        let setting = |name: &str| plan.manifest.setting(name);
        values.retain(|name, values| setting(name).is_some_and(|setting| setting.check(values).is_ok()));
        // What has been a secret stays one, and a value whose setting has become one goes to the keychain.
        stored_secrets.retain(|name, _| setting(name).is_some_and(|setting| plan.can_be_secret(setting)));
        let new_secrets = values
            .extract_if(.., |name, _| setting(name).is_some_and(|setting| plan.is_secret(setting)))
            .filter_map(|(name, mut values)| Some((name, Secret(values.pop()?))))
            .collect();
        Self { values, grants: installed.grants.clone(), stored_secrets, new_secrets }
    }

    pub fn with_preset(mut self, preset: Option<&Preset>) -> Self {
        if let Some(preset) = preset {
            let mut values = preset.values.clone();
            values.retain(|name, _| self.secret_names().all(|secret| secret != *name));
            self.values.extend(values);
            self.grants.revoked.extend(preset.grants.revoked.iter().cloned());
            preset.grants.allowed.iter().for_each(|permission| self.grants.allow(permission.clone()));
        }
        self
    }

    pub fn with_keys(mut self, keys: impl IntoIterator<Item = (String, String)>) -> Self {
        self.new_secrets.extend(keys.into_iter().map(|(name, key)| (name, Secret(key))));
        self
    }

    pub fn secret_names(&self) -> impl Iterator<Item = String> {
        self.stored_secrets.keys().chain(self.new_secrets.keys()).cloned()
    }

    /// Unchecked, for a form that is still being filled in.
    pub fn with_typed(mut self, request: &Request, plan: &Plan, values: Values) -> Self {
        for (key, typed) in values {
            if let Some(setting) =
                find_setting(plan, &key).ok().filter(|setting| !self.is_secret(plan, setting))
            {
                self.set(setting, normalized(request, setting, typed), false);
            }
        }
        self
    }

    pub async fn change(
        mut self,
        environment: &Environment,
        request: &Request,
        plan: &Plan,
        changes: SettingChanges,
    ) -> Result<Self> {
        let mut marked = Vec::new();
        for key in &changes.make_secret {
            marked.push(secret_to_be(plan, key)?);
        }
        let mut given = Vec::new();
        for (key, typed) in changes.values {
            given.push((find_setting(plan, &key)?, typed));
        }
        for (key, Secret(value)) in changes.secrets {
            let setting = find_setting(plan, &key)?;
            if !self.is_secret(plan, setting) && !marked.contains(&setting) {
                let name = &setting.name;
                let message = format!("{name} is not a secret setting, so it would be stored as plain text.");
                return Err(invalid(
                    message,
                    format!("Give it with `--set {name}=VALUE`, or add `--make-secret {name}`."),
                ));
            }
            given.push((setting, vec![value]));
        }
        for key in changes.from_environment {
            let setting = find_setting(plan, &key)?;
            let value = environment.of(&request.caller).await.remove(&setting.name);
            let missing =
                || invalid(format!("Your environment has no {}.", setting.name), "Type its value instead.");
            given.push((setting, vec![value.ok_or_else(missing)?]));
        }
        for &setting in &marked {
            if self.is_secret(plan, setting) || given.iter().any(|(other, _)| *other == setting) {
                continue;
            }
            let (name, present) = (&setting.name, self.values.get(&setting.name).unwrap_or(&setting.default));
            if present.is_empty() {
                return Err(invalid(
                    format!("{name} has no value to keep as a secret."),
                    format!("Add `--secret {name}`."),
                ));
            }
            given.push((setting, present.clone()));
        }

        for (setting, typed) in given {
            let is_secret = self.is_secret(plan, setting) || marked.contains(&setting);
            let values = normalized(request, setting, typed);
            setting.check(&values).map_err(|cause| invalid(format!("{cause}."), "Give another value."))?;
            if !is_secret {
                values.iter().try_for_each(|value| check_setting_path(setting, value))?;
            }
            self.set(setting, values, is_secret);
        }
        for permission in plan.permissions(&self.values) {
            permission
                .check()
                .map_err(|cause| invalid(format!("{cause}."), "Correct the setting that it comes from."))?;
        }
        Ok(self)
    }

    /// Writes the new secrets, and returns what a plugin's record holds.
    pub async fn save_secrets(
        mut self,
        secrets: &Secrets,
        request: &Request,
        plugin: &str,
    ) -> Result<(Values, BTreeMap<String, SecretEntry>)> {
        if !self.new_secrets.is_empty() {
            request.step(Step::SavingSecrets);
        }
        for (name, value) in self.new_secrets {
            let entry = secrets.write(plugin, &name, value).await?;
            self.stored_secrets.insert(name, entry);
        }
        Ok((self.values, self.stored_secrets))
    }

    /// A setting that the user has made a secret stays one until it is cleared.
    fn is_secret(&self, plan: &Plan, setting: &Setting) -> bool {
        plan.is_secret(setting) || self.secret_names().any(|name| name == setting.name)
    }

    /// A secret goes to the keychain however it was given.
    fn set(&mut self, setting: &Setting, mut values: Vec<String>, is_secret: bool) {
        let name = setting.name.clone();
        self.values.remove(&name);
        self.stored_secrets.remove(&name);
        self.new_secrets.remove(&name);
        if is_secret {
            self.new_secrets.extend(values.pop().map(|value| (name, Secret(value))));
        } else if !values.is_empty() {
            self.values.insert(name, values);
        }
    }
}

/// By the names that `plan`'s migrations give them.
fn migrated<T: Clone>(saved: &BTreeMap<String, T>, plan: &Plan, from: &Version) -> BTreeMap<String, T> {
    if *from == plan.manifest.version {
        return saved.clone();
    }
    saved
        .iter()
        .filter_map(|(name, value)| Some((plan.manifest.migrated(from, name)?, value.clone())))
        .collect()
}

fn invalid(message: String, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidSetting, message, hint)
}

/// `key` is `NAME` or `PLUGIN.NAME`.
fn find_setting<'a>(plan: &'a Plan, key: &str) -> Result<&'a Setting> {
    let name = key.strip_prefix(&format!("{}.", plan.name)).unwrap_or(key);
    plan.manifest.setting(name).ok_or_else(|| {
        let known: Vec<_> = plan.manifest.config.iter().map(|setting| setting.name.as_str()).collect();
        let hint = match did_you_mean(name, known.iter().copied()) {
            Some(similar) => similar.to_string(),
            None if known.is_empty() => {
                "It has no settings. `plugyard config --env` gives an imported plugin a variable.".to_owned()
            }
            None => format!("Its settings are {}.", known.join(", ")),
        };
        invalid(format!("`{}` has no setting {name}.", plan.name), hint)
    })
}

fn secret_to_be<'a>(plan: &'a Plan, key: &str) -> Result<&'a Setting> {
    let setting = find_setting(plan, key)?;
    if plan.can_be_secret(setting) {
        return Ok(setting);
    }
    let message = format!(
        "{} cannot be a secret: it takes several values, or a permission shows its value.",
        setting.name
    );
    Err(invalid(message, format!("Give it with `--set {}=VALUE`.", setting.name)))
}

/// Drops empty values, and turns a path into the real, absolute one that will be granted.
fn normalized(request: &Request, setting: &Setting, mut values: Vec<String>) -> Vec<String> {
    values.retain(|value| !value.is_empty());
    if setting.is_path() {
        for value in values.iter_mut().filter(|value| within_project(value).is_none()) {
            let path = request.absolute_path(value);
            *value = real_path(&path).unwrap_or(path).to_string_lossy().into_owned();
        }
    }
    values
}
