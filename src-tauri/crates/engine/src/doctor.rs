//! Looks for what keeps plugins from working, without starting any, and gives the fix for each finding.

use std::path::Path;

use plugyard_api::{
    AiClient, Area, Diagnosis, Finding, PluginState, Protection, Result, SecretStore, SecretStoreState,
    SecretsStatus, Severity, VERSION,
};
use plugyard_manifest::{Launch, Mode};

use crate::engine::{Engine, Request};
use crate::packages::{RuntimeKind, Toolbox};
use crate::store::Installed;
use crate::{catalog, clients, confinement, http, integrity, supervisor};

struct Findings {
    all: Vec<Finding>,
    area: Area,
    subject: Option<String>,
}

impl Findings {
    fn about(&mut self, area: Area, subject: Option<&str>) -> &mut Self {
        (self.area, self.subject) = (area, subject.map(str::to_owned));
        self
    }

    fn fine(&mut self, message: impl Into<String>) {
        self.all.push(Finding {
            area: self.area,
            subject: self.subject.clone(),
            severity: Severity::Ok,
            message: message.into(),
            fix: None,
        });
    }

    fn fault(&mut self, severity: Severity, message: impl Into<String>, fix: impl Into<String>) {
        self.all.push(Finding {
            area: self.area,
            subject: self.subject.clone(),
            severity,
            message: message.into(),
            fix: Some(fix.into()),
        });
    }
}

pub async fn diagnose(engine: &Engine, request: &Request) -> Result<Diagnosis> {
    // A plugin's state goes by the last reading.
    engine.policies.reload();
    let mut findings = Findings { all: Vec::new(), area: Area::Service, subject: None };
    let (sandbox, secrets) =
        (confinement::protection(&engine.measure_again().await), engine.secrets.status().await);
    check_service(engine, findings.about(Area::Service, None)).await?;
    check_secrets(&secrets, findings.about(Area::Secrets, None));
    check_sandbox(&sandbox, findings.about(Area::Sandbox, None));
    check_runtimes(&Toolbox::new(engine, request).await?, findings.about(Area::Runtimes, None)).await;
    for plugin in engine.store.plugins() {
        check_plugin(engine, &plugin, findings.about(Area::Plugins, Some(plugin.name()))).await;
    }
    for profile in engine.store.profiles()? {
        for missing in
            profile.plugins.iter().flatten().filter(|name| engine.store.find_plugin(name).is_none())
        {
            let severity = if profile.required { Severity::Problem } else { Severity::Warning };
            let message = format!("It names `{missing}`, which is not installed.");
            findings.about(Area::Profiles, Some(&profile.name)).fault(
                severity,
                message,
                "Install that, or take it out of the profile.",
            );
        }
    }
    for client in clients::list(engine, request).await?.iter().filter(|client| client.found) {
        check_client(client, findings.about(Area::Clients, Some(&client.id)));
    }
    for catalog in catalog::statuses(engine)? {
        if let Some(problem) = catalog.problem {
            findings.about(Area::Catalogs, Some(&catalog.name)).fault(
                Severity::Warning,
                problem,
                format!("Run `plugyard catalog sync {}`.", catalog.name),
            );
        }
    }
    Ok(Diagnosis { sandbox, secrets, findings: findings.all })
}

async fn check_service(engine: &Engine, findings: &mut Findings) -> Result<()> {
    findings.fine(format!("Version {VERSION}, with its state in {}.", engine.home.root().display()));
    if !engine.program.exists() {
        let message = format!("Its program, {}, is gone.", engine.program.display());
        findings.fault(
            Severity::Problem,
            message,
            "Run `plugyard service stop`. The next command starts the installed one.",
        );
    }
    let endpoint = engine.endpoint.status(engine).await?;
    endpoint.url.inspect(|url| findings.fine(format!("It serves HTTP at {url}.")));
    for client in
        endpoint.clients.iter().filter(|client| engine.offers.get(&engine.store, &client.scope).is_err())
    {
        let message = format!("The HTTP token of `{}` is for a profile that is gone.", client.name);
        findings.fault(
            Severity::Warning,
            message,
            format!("Make that profile again, or run `plugyard http remove {}`.", client.name),
        );
    }
    if let Some(problem) = endpoint.problem {
        findings.fault(
            Severity::Problem,
            problem,
            "Free that port, or choose another with `plugyard http on --port PORT`.",
        );
    }
    Ok(())
}

fn check_secrets(status: &SecretsStatus, findings: &mut Findings) {
    let store = if status.store == SecretStore::Vault { "passphrase vault" } else { "keychain" };
    match status.state {
        SecretStoreState::Ready => findings.fine(format!("They are kept in the {store}, which is open.")),
        SecretStoreState::Locked => {
            findings.fault(Severity::Warning, format!("The {store} is locked."), "Run `plugyard unlock`.")
        }
        SecretStoreState::Missing => {
            findings.fault(
                Severity::Warning,
                "This session has no keychain.",
                "Start one, or make a vault with `plugyard vault create`.",
            );
        }
    }
}

fn check_sandbox(protection: &Protection, findings: &mut Findings) {
    if protection.enforced.all() {
        findings.fine("A real sandbox held its test program.");
    } else {
        let message = if protection.enforced.files {
            "Files are enforced, and the network is not."
        } else {
            "Nothing is enforced."
        };
        let fix =
            protection.fix.as_deref().unwrap_or("Install only plugins that you would give full access.");
        findings.fault(Severity::Warning, message, fix);
    }
}

async fn check_runtimes(tools: &Toolbox, findings: &mut Findings) {
    for kind in [RuntimeKind::Node, RuntimeKind::Python] {
        match kind.find(tools, &[]).await {
            Ok(runtime) => findings.fine(format!(
                "{} {}, at {}.",
                kind.title(),
                runtime.version,
                runtime.program.display()
            )),
            Err(error) => findings.fault(
                Severity::Warning,
                format!("{} was not found, and many plugins need it.", kind.title()),
                error.hint,
            ),
        }
    }
}

async fn check_plugin(engine: &Engine, plugin: &Installed, findings: &mut Findings) {
    let (name, found_before) = (plugin.name(), findings.all.len());
    let severity = if plugin.enabled { Severity::Problem } else { Severity::Warning };
    for setting in plugin.missing_settings() {
        findings.fault(
            severity,
            format!("The variable ${{{}}} has no value.", setting.name),
            format!("Run `{}`.", supervisor::config_command(name, setting)),
        );
    }
    let summary = supervisor::summary(engine, plugin);
    let has_lost_secret = summary.state == PluginState::NeedsSetup && plugin.missing_settings().is_empty();
    if has_lost_secret
        || matches!(
            summary.state,
            PluginState::Locked | PluginState::Failed | PluginState::Restarting | PluginState::NeedsSignIn
        )
    {
        findings.fault(severity, summary.reason, summary.next_step);
    }
    if let Err(error) = confinement::check_protection(engine, &plugin.plan).await {
        findings.fault(
            severity,
            error.message,
            "Repair the sandbox, or install the plugin again to approve less protection.",
        );
    }
    let found_before_launch = findings.all.len();
    check_launch(plugin, severity, findings);
    let changed =
        integrity::verify(engine, &plugin.plan).await.map(|integrity| integrity.changed).unwrap_or_default();
    // A missing command has the same cause, and the same fix.
    if let Some(first) = changed.first().filter(|_| findings.all.len() == found_before_launch) {
        let others =
            if changed.len() > 1 { format!(", and {} more", changed.len() - 1) } else { String::new() };
        findings.fault(
            severity,
            format!("Its files are not as they were installed: {first}{others}."),
            format!("Install it again from {}.", plugin.plan.source),
        );
    }
    for attention in summary
        .attention
        .iter()
        .filter(|attention| ["tools-changed", "withdrawn"].contains(&attention.kind.as_str()))
    {
        let command = if attention.kind == "withdrawn" { "remove" } else { "approve" };
        findings.fault(
            Severity::Warning,
            &attention.message,
            format!("Look at it, and consider `plugyard {command} {name}`."),
        );
    }
    if plugin.plan.mode == Mode::Confined {
        for permission in plugin.granted() {
            if matches!(permission, plugyard_manifest::Permission::Read(_))
                && permission.path(&engine.user_home).is_some_and(|path| !path.exists())
            {
                let message = format!("It may read {}, which does not exist.", permission.target());
                findings.fault(
                    Severity::Warning,
                    message,
                    "Create that and restart the plugin, or revoke the right.",
                );
            }
        }
    }
    for dropped in plugin.listing.dropped.iter().filter(|dropped| dropped.malformed) {
        let message = format!("Its {} `{}` is left out: {}.", dropped.kind, dropped.name, dropped.reason);
        findings.fault(Severity::Warning, message, "Tell the plugin's author.");
    }
    if findings.all.len() == found_before {
        findings.fine("Its command and its settings are in place.");
    }
}

fn check_client(client: &AiClient, findings: &mut Findings) {
    let found_before = findings.all.len();
    if let Some(problem) = &client.problem {
        findings.fault(Severity::Warning, problem, "Correct that in an editor.");
    }
    for entry in &client.entries {
        if let Some(drift) = &entry.drift {
            findings.fault(
                Severity::Problem,
                format!("The entry `{}` in {}: {drift}", entry.name, entry.file),
                "Run `plugyard doctor --repair`.",
            );
        }
    }
    for attention in &client.attention {
        let (message, fix) =
            attention.message.split_once(". ").unwrap_or((&attention.message, "Quit it and open it again."));
        findings.fault(Severity::Warning, format!("{}.", message.trim_end_matches('.')), fix);
    }
    if findings.all.len() == found_before {
        findings.fine(if client.entries.is_empty() {
            "It is not connected."
        } else {
            "Its entries lead to Plugyard."
        });
    }
}

fn check_launch(plugin: &Installed, severity: Severity, findings: &mut Findings) {
    let plan = &plugin.plan;
    match plan.launch(&plugin.values) {
        Launch::Process { command, cwd, .. } => {
            let is_own = |argument: &&String| {
                [&plan.install_folder, &plan.root_folder]
                    .iter()
                    .any(|folder| Path::new(argument).starts_with(folder))
            };
            let needed =
                command.first().into_iter().chain(command.iter().skip(1).filter(is_own)).chain([&cwd]);
            for missing in needed.filter(|path| **path != plan.data_folder && !Path::new(path).exists()) {
                findings.fault(
                    severity,
                    format!("Its command needs {missing}, which is gone."),
                    format!("Install it again from {}.", plan.source),
                );
            }
        }
        Launch::Remote { url, .. } => {
            if plugin.missing_settings().is_empty()
                && plan.secrets_sent().is_empty()
                && http::endpoint_url(&url).is_none()
            {
                findings.fault(severity, "Its address is not a URL.", "Correct its settings.");
            }
        }
    }
}
