//! `doctor`.

use std::process::ExitCode;

use plugyard_api::methods::Diagnose;
use plugyard_api::{ClientChange, Result, Severity, to_json_in_english};
use serde_json::json;

use super::{Context, clients, exit_code};
use crate::render;

pub async fn run(context: &Context, repair: bool) -> Result<ExitCode> {
    let repairs =
        if repair { Some(clients::confirm_and_apply(context, ClientChange::Repair).await?) } else { None };
    let diagnosis = context.get::<Diagnose>().await?;
    let mut report = to_json_in_english(&diagnosis);
    report["service"] = json!(context.connector.status().await?);
    if let Some(repairs) = &repairs {
        report["repairs"] = to_json_in_english(repairs);
    }
    let repaired = repairs.map(|repairs| render::made_edits(&repairs) + "\n\n").unwrap_or_default();
    context.terminal.show(&report, |_| repaired + &render::doctor(&diagnosis))?;
    let has_problem = diagnosis.findings.iter().any(|finding| finding.severity == Severity::Problem);
    Ok(exit_code(has_problem))
}
