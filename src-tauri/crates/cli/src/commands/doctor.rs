//! `doctor`.

use std::process::ExitCode;

use plugyard_api::methods::Diagnose;
use plugyard_api::{Empty, Result, Severity};
use serde_json::json;

use super::Context;
use crate::render;

pub async fn run(context: &Context) -> Result<ExitCode> {
    let diagnosis = context.call::<Diagnose>(&Empty {}).await?;
    let mut report = json!(diagnosis);
    report["service"] = json!(context.connector.status().await?);
    context.terminal.show(&report, |_| render::doctor(&diagnosis))?;
    let has_problem = diagnosis.findings.iter().any(|finding| finding.severity == Severity::Problem);
    Ok(if has_problem { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
