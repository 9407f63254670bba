//! The manifest's rules that go beyond its shape.

use std::collections::BTreeSet;

use crate::template::{self, CLIENT_PROJECT, PLUGIN_ROOT, is_reserved};
use crate::{
    ContainerCommand, MANIFEST_VERSION, Manifest, PackageCommand, PublicKey, Server, SettingType, Transport,
};

/// The path of the key at fault, and what is wrong.
type Fault = (String, String);

const MAX_NAME_LENGTH: usize = 32;

pub fn check_name(name: &str) -> Result<(), String> {
    let allowed = |character: char| matches!(character, 'a'..='z' | '0'..='9' | '-');
    // A leading `-` would read as a flag in every command.
    if (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.chars().all(allowed) && !name.starts_with('-') {
        return Ok(());
    }
    Err(format!(
        "`{name}` is not a valid name, which is 1 to 32 of a-z, 0-9 and `-`; try `{}`",
        name_from(name)
    ))
}

/// Maps a foreign name to a plugin name.
pub fn name_from(foreign: &str) -> String {
    let lower = foreign.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { "plugin".to_owned() } else { name.trim_end_matches('-').to_owned() }
}

pub(crate) fn validate(manifest: &Manifest) -> Result<(), Fault> {
    if manifest.manifest_version != MANIFEST_VERSION {
        return fault("manifest_version", format!("`manifest_version` must be {MANIFEST_VERSION}"));
    }
    check_name(&manifest.name).or_else(|message| fault("name", message))?;
    if manifest.publisher_key.as_deref().is_some_and(|key| PublicKey::parse(key).is_err()) {
        return fault(
            "publisher_key",
            "this is not a minisign public key, which is one line that starts with `RW`",
        );
    }
    for (path, text) in manifest.templates() {
        if text.contains('\0') {
            return fault(path, "this holds a NUL character");
        }
        template::parse(text).map_err(|message| (path, message))?;
    }
    validate_server(&manifest.server)?;
    validate_settings(manifest)?;
    manifest.oauth.as_ref().map_or(Ok(()), |oauth| validate_oauth(oauth, manifest.server.transport))?;
    validate_permissions(manifest)
}

fn fault(path: impl Into<String>, message: impl Into<String>) -> Result<(), Fault> {
    Err((path.into(), message.into()))
}

fn validate_server(server: &Server) -> Result<(), Fault> {
    if server.transport != Transport::Stdio {
        let Some(url) = &server.url else { return fault("server", "a remote server needs a `url`") };
        validate_url(url, server.transport).or_else(|message| fault("server.url", message))?;
        let is_local =
            ["localhost", "127.0.0.1"].iter().any(|host| url.starts_with(&format!("http://{host}:")));
        match &server.command {
            None if template::uses(url, CLIENT_PROJECT)
                || server.headers.values().any(|text| template::uses(text, CLIENT_PROJECT)) =>
            {
                return fault("server", "a remote server cannot use `${CLIENT_PROJECT}`");
            }
            None => return Ok(()),
            Some(_) if is_local => {}
            Some(_) => {
                return fault(
                    "server.command",
                    "only a stdio server, or one at `http://localhost:PORT`, has a `command`",
                );
            }
        }
    } else if server.url.is_some() {
        return fault("server.url", "a server with a `url` needs `transport: http`, `sse` or `websocket`");
    }
    let Some(command) = server.command.as_deref().filter(|command| !command.trim().is_empty()) else {
        return fault("server", "a stdio server needs a `command`");
    };
    if template::variables(command).any(|(name, _)| name != PLUGIN_ROOT) {
        return fault(
            "server.command",
            "only `${PLUGIN_ROOT}` may appear in `command`: a setting cannot choose the program",
        );
    }
    if command.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\'])) {
        return fault(
            "server.command",
            "`command` is the program alone, as no shell splits it; move the rest to `args`",
        );
    }
    if let Some(name) = server
        .env
        .keys()
        .chain(&server.pass_env)
        .find(|name| name.is_empty() || name.contains(['=', '\0']) || is_reserved(name))
    {
        return fault(
            format!("server.env.{name}"),
            format!("`{name}` cannot be set as an environment variable"),
        );
    }
    PackageCommand::from_server(server)
        .map(drop)
        .and(ContainerCommand::from_server(server).map(drop))
        .or_else(|message| fault("server.args", message))
}

fn validate_url(text: &str, transport: Transport) -> Result<(), String> {
    let schemes = if transport == Transport::Websocket { ["wss", "ws"] } else { ["https", "http"] };
    match url::Url::parse(text) {
        Ok(url) if !text.starts_with("${") && !schemes.contains(&url.scheme()) && text.contains("${") => {
            Err(format!("this URL must start with `{}://`", schemes[0]))
        }
        _ if text.contains("${") => Ok(()),
        Ok(url) if url.password().is_some() => {
            Err("this URL holds a password; use a secret setting for it".to_owned())
        }
        Ok(url) if schemes.contains(&url.scheme()) => Ok(()),
        _ => Err(format!("`{text}` is not a URL that starts with `{}://`", schemes[0])),
    }
}

fn validate_oauth(oauth: &crate::OAuth, transport: Transport) -> Result<(), Fault> {
    for (key, text) in oauth.urls() {
        if !url::Url::parse(text).is_ok_and(|url| crate::is_secure(&url)) {
            return fault(
                format!("oauth.{key}"),
                "this must be an `https://` URL, or an `http://` one on this computer",
            );
        }
    }
    if oauth.token_url.is_none()
        && (oauth.authorization_url.is_some() || oauth.device_authorization_url.is_some())
    {
        return fault("oauth", "a provider without discovery needs a `token_url` too");
    }
    match &oauth.env {
        Some(_) if transport != Transport::Stdio => {
            fault("oauth.env", "only a stdio server gets its token in a variable")
        }
        Some(name) if !template::is_variable_name(name) || is_reserved(name) => {
            fault("oauth.env", format!("`{name}` cannot be set as an environment variable"))
        }
        Some(_) if oauth.issuer.is_none() && oauth.token_url.is_none() => fault(
            "oauth",
            "a stdio server must name its provider, by `issuer` or by `authorization_url` and `token_url`",
        ),
        None if transport == Transport::Stdio => {
            fault("oauth", "a stdio server needs `env`, the variable that gets its token")
        }
        _ => Ok(()),
    }
}

fn validate_settings(manifest: &Manifest) -> Result<(), Fault> {
    let mut names = BTreeSet::new();
    for (index, setting) in manifest.config.iter().enumerate() {
        let name = &setting.name;
        let (key, message) = if !template::is_variable_name(name) || is_reserved(name) {
            (
                "name",
                format!(
                    "`{name}` cannot name a setting; use letters, digits and `_`, as for an environment variable"
                ),
            )
        } else if !names.insert(name) {
            ("name", format!("the setting `{name}` is declared twice"))
        } else if setting.kind == SettingType::Choice && setting.choices.is_empty() {
            ("type", format!("`{name}` is a choice, so it needs `choices`"))
        } else if setting.secret && !setting.default.is_empty() {
            ("default", format!("`{name}` is secret, so it cannot have a default in the manifest"))
        } else if setting.secret && setting.multiple {
            ("multiple", format!("`{name}` is secret, so it takes one value"))
        } else if let Err(message) = setting.check(&setting.default) {
            ("default", format!("the default does not fit: {message}"))
        } else {
            continue;
        };
        return fault(format!("config.{index}.{key}"), message);
    }
    Ok(())
}

fn validate_permissions(manifest: &Manifest) -> Result<(), Fault> {
    let is_secret = |name: &str| match manifest.setting(name) {
        Some(setting) => setting.secret,
        None => crate::Setting::implied(name, true).secret,
    };
    for (index, permission) in manifest.permissions.iter().enumerate() {
        let path = format!("permissions.{index}");
        let names: Vec<_> = template::variables(permission.target()).map(|(name, _)| name).collect();
        if let Some(secret) = names.iter().find(|name| is_secret(name)) {
            return fault(
                path,
                format!("a permission cannot rest on the secret `{secret}`: it could not be shown"),
            );
        }
        if names.iter().all(|name| *name == CLIENT_PROJECT) {
            permission.check().or_else(|message| fault(path, message))?;
        }
    }
    Ok(())
}
