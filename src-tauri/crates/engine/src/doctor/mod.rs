//! Looks for what keeps plugins from working, without starting any, and gives the fix for each finding.

mod plugin;

use plugyard_api::{
    AiClient, Area, Diagnosis, Finding, Protection, Result, SecretStore, SecretStoreState, SecretsStatus,
    Severity, VERSION,
};
use plugyard_install::packages::{RuntimeKind, Toolbox};
use plugyard_runtime::confinement;
use plugyard_state::request::Request;

use crate::clients;
use crate::engine::Engine;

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
        (confinement::protection(&engine.confinement.measure_again().await), engine.secrets.status().await);
    check_service(engine, findings.about(Area::Service, None)).await?;
    check_secrets(&secrets, findings.about(Area::Secrets, None));
    check_sandbox(&sandbox, findings.about(Area::Sandbox, None));
    check_runtimes(&engine.packages.toolbox(request).await?, findings.about(Area::Runtimes, None)).await;
    for installed in engine.store.plugins() {
        plugin::check(engine, &installed, findings.about(Area::Plugins, Some(installed.name()))).await;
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
    for catalog in engine.catalogs.statuses()? {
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
    findings.fine(format!("Version {VERSION}, with its state in {}.", engine.paths.home.root().display()));
    if !engine.paths.program.exists() {
        let message = format!("Its program, {}, is gone.", engine.paths.program.display());
        findings.fault(
            Severity::Problem,
            message,
            "Run `plugyard service stop`. The next command starts the installed one.",
        );
    }
    let endpoint = engine.endpoint.status().await?;
    endpoint.url.inspect(|url| findings.fine(format!("It serves HTTP at {url}.")));
    for client in endpoint
        .clients
        .iter()
        .filter(|client| engine.gateway.offers.get(&engine.store, &client.scope).is_err())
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
