//! What the sandbox enforces, what it has blocked, and what `doctor` finds.

use plugyard_api::{Area, BlockedHost, Diagnosis, Finding, Protection, SandboxMechanism, Severity};

use super::table::table;
use super::text::{joined, section, word};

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

pub fn doctor(diagnosis: &Diagnosis) -> String {
    let finding = |finding: &Finding| {
        let mark = match finding.severity {
            Severity::Ok => "ok",
            Severity::Warning => "warning",
            Severity::Problem => "problem",
        };
        let subject = finding.subject.as_ref().map(|subject| format!("{subject}: ")).unwrap_or_default();
        let mut lines = finding.message.lines();
        let first = format!("{mark:<8} {subject}{}", lines.next().unwrap_or_default());
        let below = lines
            .map(|output| format!("| {output}"))
            .chain(finding.fix.iter().map(|fix| format!("Fix: {fix}")));
        [first].into_iter().chain(below.map(indented)).collect::<Vec<_>>()
    };
    let area = |findings: &[Finding]| {
        let mut lines: Vec<_> = findings.iter().flat_map(finding).collect();
        if findings[0].area == Area::Sandbox {
            let cause = diagnosis.sandbox.cause.iter().map(|cause| format!("Cause: {cause}"));
            lines.extend(describe(&diagnosis.sandbox).into_iter().chain(cause).map(indented));
        }
        section(&format!("{:?}", findings[0].area), lines)
    };
    joined(diagnosis.findings.chunk_by(|a, b| a.area == b.area).map(area))
}

fn indented(line: String) -> String {
    format!("{:9}{line}", "")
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
