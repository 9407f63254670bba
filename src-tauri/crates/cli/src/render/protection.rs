//! What the sandbox enforces, and what it has blocked.

use plugyard_api::{BlockedHost, Protection, SandboxMechanism, ServiceStatus};

use super::plan::section;
use super::table::table;
use super::word;

/// What holds the limits, then what it cannot hold here.
pub fn describe(protection: &Protection) -> Vec<String> {
    let held = match (protection.mechanism, protection.enforced.network) {
        (SandboxMechanism::None, _) => "There is no sandbox on this computer.".to_owned(),
        (mechanism, true) => {
            format!("Files and network are enforced on this computer by {}.", word(mechanism))
        }
        (mechanism, false) => format!("Files are enforced on this computer by {}.", word(mechanism)),
    };
    [held].into_iter().chain(protection.limits.iter().map(|limit| format!("! {limit}"))).collect()
}

pub fn doctor(service: &ServiceStatus, protection: &Protection, secrets: &str) -> String {
    let mut sandbox = describe(protection);
    sandbox.extend(protection.cause.iter().map(|cause| format!("Cause: {cause}")));
    sandbox.extend(protection.fix.iter().map(|fix| format!("Fix: {fix}")));
    let version = service.version.as_deref().unwrap_or("unknown");
    let service = format!("Version {version}, with its state in {}.", service.home);
    [section("Service", [service]), section("Secrets", [secrets.to_owned()]), section("Sandbox", sandbox)]
        .join("\n\n")
}

pub fn blocked(hosts: &[BlockedHost]) -> String {
    if hosts.is_empty() {
        return "No blocked host waits for a decision.".to_owned();
    }
    let row = |blocked: &BlockedHost| {
        let decision = if blocked.never { "never" } else { "open" };
        let note = if blocked.private { "leads to a private address" } else { "" };
        [&*blocked.plugin, &blocked.host, &blocked.first_seen, decision, note].map(str::to_owned)
    };
    let listing = table(["PLUGIN", "HOST", "FIRST SEEN", "DECISION", ""], hosts.iter().map(row));
    format!(
        "{listing}\n\nDecide with `plugyard blocked PLUGIN` and `--once HOST`, `--always HOST` or `--never HOST`."
    )
}
