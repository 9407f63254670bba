//! A plan as people see it: in `review`, in `show` and in the window.

use std::collections::BTreeSet;
use std::path::Path;

use plugyard_messages::Message;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Code, Enforced, Launch, Mode, Plan, Warning};
use crate::{Grants, Permission, Setting, SignatureState, Values};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PlanView {
    pub name: String,
    pub version: String,
    pub title: Option<String>,
    pub author: Option<String>,
    pub description: Option<String>,
    pub source: String,
    pub signature: SignatureState,
    pub signer_key: Option<String>,
    pub signer_key_id: Option<String>,
    pub mode: Mode,
    /// The manifest's suggestion.
    pub auto_start: bool,
    pub enforced: Enforced,
    pub code: Code,
    /// The real command, with `${NAME}` where a secret or a missing setting goes.
    pub launch: Launch,
    pub permissions: Vec<Permission>,
    /// The variables that it gets from its AI client.
    pub pass_env: Vec<String>,
    pub config: Vec<SettingView>,
    /// The sign-in that its manifest asks for.
    pub account: Option<AccountView>,
    pub warnings: Vec<Message>,
    /// The same warnings, each with a code.
    pub warning_details: Vec<Warning>,
    pub manifest_text: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SettingView {
    #[serde(flatten)]
    pub setting: Setting,
    /// What the user gave. Always empty for a secret.
    pub value: Vec<String>,
    pub is_set: bool,
    /// The user may have it kept as a secret, if it is none yet.
    pub can_be_secret: bool,
    /// False when the manifest only uses the name.
    pub declared: bool,
    /// It is undeclared, and the user's environment has a variable of this name to fill it from.
    pub in_environment: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AccountView {
    /// Null if its server names the provider.
    pub provider: Option<String>,
    pub scopes: Vec<String>,
    /// The variable in which a local plugin gets the token.
    pub variable: Option<String>,
}

pub struct ViewContext<'a> {
    pub values: &'a Values,
    pub grants: &'a Grants,
    /// Secret settings that have a stored value.
    pub secrets: &'a BTreeSet<String>,
    pub user_home: &'a Path,
    pub in_environment: &'a dyn Fn(&str) -> bool,
}

impl Plan {
    pub fn view(&self, context: &ViewContext<'_>) -> PlanView {
        let manifest = &self.manifest;
        let config: Vec<_> =
            manifest.config.iter().map(|setting| self.setting_view(setting, context)).collect();
        let shown: Values =
            config.iter().map(|view| (view.setting.name.clone(), view.shown_value())).collect();
        let mut launch = self.launch(&shown);
        if let (Launch::Process { env, .. }, Some(variable)) = (&mut launch, self.token_variable()) {
            env.insert(variable.to_owned(), "${ACCESS_TOKEN}".to_owned());
        }
        let permissions = self.granted(&shown, context.grants);
        let warning_details = self.warnings(&launch, &permissions, context.user_home);
        PlanView {
            name: self.name.clone(),
            version: manifest.version.to_string(),
            title: manifest.title.clone(),
            author: manifest.author.clone(),
            description: manifest.description.clone(),
            source: self.source.clone(),
            signature: self.signer.state,
            signer_key: self.signer.key.as_ref().map(|key| key.as_str().to_owned()),
            signer_key_id: self.signer.key.as_ref().map(|key| key.id()),
            mode: self.mode,
            auto_start: manifest.auto_start,
            enforced: self.enforced,
            code: self.code_with(&shown),
            launch,
            permissions,
            pass_env: manifest.server.pass_env.clone(),
            config,
            account: manifest.oauth.as_ref().map(|oauth| {
                let provider =
                    [&oauth.authorization_url, &oauth.token_url, &oauth.issuer].into_iter().flatten().next();
                let provider =
                    provider.and_then(|url| url::Url::parse(url).ok()).map(|url| crate::host_of(&url));
                AccountView { provider, scopes: oauth.scopes.clone(), variable: oauth.env.clone() }
            }),
            warnings: warning_details.iter().map(|warning| warning.message.clone()).collect(),
            warning_details,
            manifest_text: self.manifest_text.clone(),
        }
    }

    fn setting_view(&self, setting: &Setting, context: &ViewContext<'_>) -> SettingView {
        let is_in_keychain = context.secrets.contains(&setting.name);
        let secret = is_in_keychain || self.is_secret(setting);
        let given = context.values.get(&setting.name).cloned().unwrap_or_default();
        let declared = !self.undeclared.contains(&setting.name);
        SettingView {
            is_set: !given.is_empty() || is_in_keychain,
            value: if secret { Vec::new() } else { given },
            can_be_secret: self.can_be_secret(setting),
            declared,
            in_environment: !declared && (context.in_environment)(&setting.name),
            setting: Setting { secret, ..setting.clone() },
        }
    }
}

impl PlanView {
    pub fn add_warnings(&mut self, warnings: Vec<Warning>) {
        self.warnings.extend(warnings.iter().map(|warning| warning.message.clone()));
        self.warning_details.extend(warnings);
    }
}

impl SettingView {
    fn shown_value(&self) -> Vec<String> {
        let Setting { name, secret, required, default, .. } = &self.setting;
        if *secret || (*required && !self.is_set && default.is_empty()) {
            return vec![format!("${{{name}}}")];
        }
        self.value.clone()
    }
}
