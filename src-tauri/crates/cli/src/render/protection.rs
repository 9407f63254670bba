//! What the sandbox enforces, what it has blocked, and what `doctor` finds.

use plugyard_api::{Area, BlockedKind, BlockedRequest, Diagnosis, Finding, Protection, SandboxMechanism};

use super::table::table;
use super::text::{joined, section, word};

/// Which sandbox enforces the permissions, and then what it cannot enforce on this computer.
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
        let mark = word(finding.severity);
        let subject = finding.subject.as_ref().map(|subject| format!("{subject}: ")).unwrap_or_default();
        let message = finding.message.to_string();
        let mut lines = message.lines();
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

pub fn blocked(requests: &[BlockedRequest]) -> String {
    if requests.is_empty() {
        return "Nothing that was blocked waits for a decision.".to_owned();
    }
    let row = |blocked: &BlockedRequest| {
        let wants = match blocked.kind {
            BlockedKind::Host => "reach",
            BlockedKind::Read => "read",
            BlockedKind::Write => "change",
            BlockedKind::Port => "listen on",
            BlockedKind::Tool => "offer the tool",
        };
        let decision = if blocked.never { "never" } else { "undecided" };
        let notes = [
            blocked.private.then(|| "leads to a private address".to_owned()),
            blocked.protected.then(|| "other programs run what is there".to_owned()),
            blocked.credentials.then(|| "holds credentials".to_owned()),
            blocked.gone.then(|| "is gone; allowing makes an empty one".to_owned()),
            blocked.project.as_ref().map(|project| format!("asked in {project}")),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
        [&*blocked.plugin, wants, &blocked.target, &blocked.first_seen, decision, &notes].map(str::to_owned)
    };
    let listing =
        table(["PLUGIN", "WANTS TO", "TARGET", "FIRST SEEN", "DECISION", ""], requests.iter().map(row));
    format!(
        "{listing}\n\nDecide with `plugyard blocked PLUGIN` and `--once`, `--project`, `--always` or `--never`, followed by the target."
    )
}
