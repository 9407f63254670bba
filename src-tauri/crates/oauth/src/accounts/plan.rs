//! Works out what a sign-in would ask for, of whom and for whom, before anything is opened.

use plugyard_api::{Error, ErrorCode, Result, SignInMethod, SignInPlan, SignInRequest};
use plugyard_manifest::{Launch, OAuth, host_of, is_secure};
use plugyard_state::missing_settings::check_set_up;
use plugyard_state::random;

use super::Accounts;
use super::bearer::audience;
use super::clients::{self, Choice};
use super::discovery::{Provider, discover, lists};
use super::record::Record;
use crate::http;

pub struct Planned {
    pub shown: SignInPlan,
    pub provider: Provider,
    pub client: Choice,
    pub audience: String,
    pub is_step_up: bool,
}

pub async fn plan(accounts: &Accounts, asked: SignInRequest) -> Result<Planned> {
    let context = &accounts.context;
    let plugin = context.store.plugin(&asked.name)?;
    if !plugin.plan.can_sign_in() {
        let message = format!("`{}` has no account to sign in to.", asked.name);
        return Err(Error::new(
            ErrorCode::Unsupported,
            message,
            "If it takes a key, give that in its settings.",
        ));
    }
    check_set_up(&plugin)?;
    // Before the user has gone through the provider's pages for nothing.
    context.secrets.check_writable().await?;
    let server = match plugin.launch(&context.secrets.read(&plugin.secrets).await?, None) {
        Launch::Process { .. } => None,
        Launch::Remote { url, .. } => Some(http::endpoint_url(&url).filter(is_secure).ok_or_else(|| {
            let message =
                format!("The address of `{}` is not encrypted, so no token is sent there.", asked.name);
            Error::new(ErrorCode::SignInFailed, message, "Use its `https://` address.")
        })?),
    };
    let (account, declared) =
        (accounts.of(&asked.name), plugin.plan.manifest.oauth.clone().unwrap_or_default());
    let record = account.record();
    let provider = discover(&context.http, &declared, server.as_ref(), &record.challenge).await?;
    provider.zone.check(&provider.metadata.token_endpoint).await?;
    let methods = methods(&provider);
    check_method(&provider, &methods, asked.method)?;
    let client = clients::choose(&asked, &declared, &provider, account.identity().await?)?;

    let held = record
        .sign_in
        .as_ref()
        .filter(|sign_in| sign_in.provider.metadata.issuer == provider.metadata.issuer);
    let held = held.map(|sign_in| sign_in.requested_scopes.as_slice());
    let scopes = scopes(&asked, &declared, &provider, &record, held.unwrap_or_default());
    let added_scopes: Vec<_> =
        scopes.iter().filter(|scope| held.is_some_and(|held| !held.contains(scope))).cloned().collect();
    let shown = SignInPlan {
        id: random::token(),
        plugin: asked.name,
        method: asked.method,
        provider: provider.host(),
        token_host: Some(host_of(&provider.metadata.token_endpoint)).filter(|host| *host != provider.host()),
        recipient: server.as_ref().map(host_of),
        scopes,
        added_scopes,
        methods,
    };
    let is_step_up = held.is_some() && !record.wanted_scopes.is_empty();
    Ok(Planned { shown, provider, client, audience: audience(Some(&declared), server.as_ref()), is_step_up })
}

fn methods(provider: &Provider) -> Vec<SignInMethod> {
    let metadata = &provider.metadata;
    let offered = [
        (SignInMethod::Browser, metadata.authorization_endpoint.is_some()),
        (SignInMethod::Device, metadata.device_authorization_endpoint.is_some()),
        (
            SignInMethod::ClientCredentials,
            metadata.grant_types_supported.is_none()
                || lists(&metadata.grant_types_supported, "client_credentials"),
        ),
    ];
    offered.into_iter().filter_map(|(method, is_offered)| is_offered.then_some(method)).collect()
}

fn check_method(provider: &Provider, offered: &[SignInMethod], method: SignInMethod) -> Result<()> {
    let (lack, hint) = match method {
        _ if !offered.contains(&method) => ("does not offer that way to sign in", "Choose another."),
        SignInMethod::Browser if !lists(&provider.metadata.code_challenge_methods_supported, "S256") => (
            "does not say that it supports PKCE, without which a sign-in can be stolen",
            "Tell whoever runs it.",
        ),
        _ => return Ok(()),
    };
    Err(Error::new(ErrorCode::SignInFailed, format!("{} {lack}.", provider.host()), hint))
}

/// What the manifest and the server's refusal name, or failing that all that the server has. None that is held is lost.
fn scopes(
    asked: &SignInRequest,
    declared: &OAuth,
    provider: &Provider,
    record: &Record,
    held: &[String],
) -> Vec<String> {
    let named = [&declared.scopes[..], &record.challenge.scopes].concat();
    let basic = if named.is_empty() { &provider.resource_scopes } else { &named };
    let given = asked.scopes.iter().flat_map(|scopes| scopes.split_whitespace()).map(str::to_owned);
    let mut wanted: Vec<_> = [held, basic, &record.wanted_scopes].concat().into_iter().chain(given).collect();
    // By itself it would take the place of the provider's default scopes.
    if !wanted.is_empty()
        && asked.method != SignInMethod::ClientCredentials
        && lists(&provider.metadata.scopes_supported, "offline_access")
    {
        wanted.push("offline_access".to_owned());
    }
    let mut seen = std::collections::HashSet::new();
    wanted.retain(|scope| seen.insert(scope.clone()));
    wanted
}
