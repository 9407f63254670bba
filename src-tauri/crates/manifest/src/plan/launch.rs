//! Fills a plan's placeholders. The review and the launcher both call this, so they cannot disagree.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Code, Plan};
use crate::container::mount_permission;
use crate::template::{self, CLIENT_PROJECT, PLUGIN_DATA, PLUGIN_ROOT};
use crate::{
    Ecosystem, Grants, PROJECT, PackageCommand, Permission, Setting, Transport, Values, in_project,
    names_a_secret, within_project,
};

/// What is started or contacted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Launch {
    Process { command: Vec<String>, env: BTreeMap<String, String>, cwd: String },
    Remote { url: String, transport: Transport, headers: BTreeMap<String, String> },
}

/// A launch whose `${…}` are not expanded yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LaunchTemplate(pub Launch);

impl Plan {
    /// What runs for a client that has `project` open.
    pub fn launch_in(&self, values: &Values, project: &Path) -> Launch {
        let mut values = values.clone();
        for setting in self.manifest.config.iter().filter(|setting| !setting.secret) {
            let placed =
                self.lookup(&setting.name, &values).iter().map(|value| in_project(value, project)).collect();
            values.insert(setting.name.clone(), placed);
        }
        values
            .entry(CLIENT_PROJECT.to_owned())
            .or_insert_with(|| vec![project.to_string_lossy().into_owned()]);
        self.launch(&values)
    }

    /// Whether what it runs, or may touch, differs from project to project.
    pub fn uses_project(&self, values: &Values) -> bool {
        let mut settings = self.manifest.config.iter().flat_map(|setting| self.lookup(&setting.name, values));
        let server = &self.manifest.server;
        let permissions = self.manifest.permissions.iter().map(Permission::target);
        let texts = server.args.iter().chain(server.env.values()).chain(&server.cwd).map(String::as_str);
        settings.any(|value| within_project(&value).is_some())
            || texts
                .chain(permissions)
                .any(|text| text.contains(PROJECT) && template::uses(text, CLIENT_PROJECT))
    }

    /// `${CLIENT_PROJECT}` stays as it is written.
    pub fn launch(&self, values: &Values) -> Launch {
        let lookup = |name: &str| self.lookup(name, values);
        let expand_map = |map| self.expand_map(map, values);
        match &self.launch.0 {
            Launch::Process { command, env, cwd } => {
                let names = self.manifest.config.iter().map(|setting| setting.name.as_str());
                let mut variables: BTreeMap<_, _> = names
                    .chain([PLUGIN_ROOT, PLUGIN_DATA])
                    .map(|name| (name, lookup(name)))
                    .filter(|(_, values)| !values.is_empty())
                    .map(|(name, values)| (name.to_owned(), values.join(",")))
                    .collect();
                variables.extend(expand_map(env));
                Launch::Process {
                    command: command.iter().flat_map(|argument| self.spread(argument, values)).collect(),
                    env: variables,
                    cwd: template::expand(cwd, &lookup),
                }
            }
            Launch::Remote { url, transport, headers } => Launch::Remote {
                url: template::expand(url, &lookup),
                transport: *transport,
                headers: expand_map(headers),
            },
        }
    }

    /// The address and the headers for a program that serves MCP on this computer, rather than on its standard streams.
    pub fn local_endpoint(&self, values: &Values) -> Option<(url::Url, BTreeMap<String, String>)> {
        let (server, lookup) = (&self.manifest.server, |name: &str| self.lookup(name, values));
        let url = server.url.as_ref().filter(|_| server.command.is_some())?;
        let url = url::Url::parse(&template::expand(url, &lookup)).ok().filter(crate::is_loopback)?;
        Some((url, self.expand_map(&server.headers, values)))
    }

    fn expand_map(&self, map: &BTreeMap<String, String>, values: &Values) -> BTreeMap<String, String> {
        let lookup = |name: &str| self.lookup(name, values);
        let given = map.iter().filter(|(_, value)| !template::is_left_out(value, &lookup));
        given.map(|(key, value)| (key.clone(), template::expand(value, &lookup))).collect()
    }

    /// The permissions that `values` give. A permission that rests on an unset setting grants nothing.
    pub fn permissions(&self, values: &Values) -> Vec<Permission> {
        let mut granted = Vec::new();
        if let Code::Linked { folder } = &self.code {
            granted.push(Permission::Read(folder.clone()));
        }
        if let Code::Container { mounts, .. } = self.code_with(values) {
            granted.extend(mounts.iter().filter_map(|mount| mount_permission(mount)));
        }
        // A remote plugin's host is its permission, so that a setting which moves the URL is a widening like any other.
        if let Launch::Remote { url, .. } = self.launch(values) {
            let host = url::Url::parse(&url).map(|url| Permission::Network(crate::host_of(&url)));
            return host.into_iter().filter(|host| host.check().is_ok()).collect();
        }
        for permission in &self.manifest.permissions {
            let unset = template::variables(permission.target())
                .any(|(name, fallback)| fallback.is_none() && self.lookup(name, values).is_empty());
            if unset {
                continue;
            }
            for target in self.spread(permission.target(), values) {
                let permission = permission.with_target(target);
                if !permission.target().is_empty() && !granted.contains(&permission) {
                    granted.push(permission);
                }
            }
        }
        granted
    }

    /// The plugin's permissions, after the user's own changes.
    pub fn granted(&self, values: &Values, grants: &Grants) -> Vec<Permission> {
        grants.apply(self.permissions(values))
    }

    /// Its code, with a container's mounts as `values` make them.
    pub(super) fn code_with(&self, values: &Values) -> Code {
        let mut code = self.code.clone();
        if let Code::Container { mounts, .. } = &mut code {
            *mounts = mounts.iter().flat_map(|mount| self.spread(mount, values)).collect();
        }
        code
    }

    /// The `npx` or `uvx` command for exactly the version and the program that are installed.
    pub fn pinned_command(&self) -> Option<PackageCommand> {
        let (Code::Package(package), Launch::Process { command: argv, .. }) = (&self.code, &self.launch.0)
        else {
            return None;
        };
        let mut command =
            PackageCommand::from_server(&self.manifest.server).ok()??.at_version(Some(&package.version));
        if let Some(pinned) = &package.source {
            command = command.with_source(crate::PackageSource::parse(package.ecosystem, pinned).ok()??);
        }
        if command.ecosystem == Ecosystem::Pypi {
            command.program =
                argv.first()?.rsplit(['/', '\\']).next().map(|name| name.trim_end_matches(".exe").to_owned());
        }
        Some(command)
    }

    /// The same command for the newest version that its runner would pick, or the newest commit of its branch.
    pub fn latest_command(&self) -> Option<PackageCommand> {
        let declared = PackageCommand::from_server(&self.manifest.server).ok()??.at_version(None);
        Some(PackageCommand { program: self.pinned_command()?.program, ..declared })
    }

    /// The secret settings that go to a remote plugin, in its URL or its headers.
    pub fn secrets_sent(&self) -> Vec<&str> {
        let Launch::Remote { url, headers, .. } = &self.launch.0 else { return Vec::new() };
        let is_sent = |name: &str| headers.values().chain([url]).any(|text| template::uses(text, name));
        let secrets = self.manifest.config.iter().filter(|setting| setting.secret);
        secrets.map(|setting| setting.name.as_str()).filter(|name| is_sent(name)).collect()
    }

    /// Whether `setting` is a secret without the user's saying so. A plan that Plugyard 0.2.0 made knew fewer names.
    pub fn is_secret(&self, setting: &Setting) -> bool {
        setting.secret
            || (self.undeclared.contains(&setting.name)
                && *setting == Setting { secret: false, ..Setting::implied(&setting.name, setting.required) }
                && names_a_secret(&setting.name)
                && self.can_be_secret(setting))
    }

    /// A secret is one value. No permission may rest on it, since permissions are shown and stored.
    pub fn can_be_secret(&self, setting: &Setting) -> bool {
        let mounts = if let Code::Container { mounts, .. } = &self.code { mounts.as_slice() } else { &[] };
        let host = self.manifest.server.url.as_deref().and_then(|url| {
            url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?']).next()?.rsplit('@').next()
        });
        let permissions = self.manifest.permissions.iter().map(Permission::target);
        let mut shown = permissions.chain(mounts.iter().map(String::as_str)).chain(host);
        setting.secret || !(setting.multiple || shown.any(|text| template::uses(text, &setting.name)))
    }

    /// The variable in which a local plugin gets its account's access token.
    pub fn token_variable(&self) -> Option<&str> {
        self.manifest.oauth.as_ref()?.env.as_deref()
    }

    /// A remote plugin that is sent no secret may ask for a sign-in at any time.
    pub fn can_sign_in(&self) -> bool {
        let Launch::Remote { url, headers, .. } = &self.launch.0 else {
            return self.manifest.oauth.is_some();
        };
        let is_secret = |name| self.manifest.setting(name).is_some_and(|setting| setting.secret);
        let has_key = |text| template::variables(text).any(|(name, _)| is_secret(name));
        let mut always_sent =
            headers.iter().filter(|(_, value)| !template::is_left_out(value, &|_| Vec::new()));
        self.manifest.oauth.is_some()
            || !(has_key(url)
                || always_sent
                    .any(|(name, value)| has_key(value) || name.eq_ignore_ascii_case("authorization")))
    }

    /// Required settings that have neither a value nor a default.
    pub fn missing_settings(&self, is_set: impl Fn(&str) -> bool) -> Vec<&Setting> {
        let settings = self.manifest.config.iter();
        settings
            .filter(|setting| setting.required && setting.default.is_empty() && !is_set(&setting.name))
            .collect()
    }

    fn lookup(&self, name: &str, values: &Values) -> Vec<String> {
        match name {
            PLUGIN_ROOT => vec![self.root_folder.clone()],
            PLUGIN_DATA => vec![self.data_folder.clone()],
            CLIENT_PROJECT if self.manifest.setting(name).is_none() => {
                values.get(name).cloned().unwrap_or_else(|| vec![PROJECT.to_owned()])
            }
            _ => {
                let Some(setting) = self.manifest.setting(name) else { return Vec::new() };
                values.get(name).filter(|given| !given.is_empty()).unwrap_or(&setting.default).clone()
            }
        }
    }

    /// One text, or one per value where a `multiple` setting stands alone.
    fn spread(&self, text: &str, values: &Values) -> Vec<String> {
        let lookup = |name: &str| self.lookup(name, values);
        if template::is_left_out(text, &lookup) {
            return Vec::new();
        }
        let expanded = template::expand(text, &lookup);
        let setting = template::whole_variable(text).and_then(|name| self.manifest.setting(name));
        match setting.filter(|setting| setting.multiple).map(|setting| lookup(&setting.name)) {
            Some(each) if !each.is_empty() || expanded.is_empty() => each,
            _ => vec![expanded],
        }
    }
}
