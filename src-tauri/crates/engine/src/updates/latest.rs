//! Where an installed plugin's next version would come from.

use plugyard_api::Result;
use plugyard_manifest::{Code, Plan};

use crate::catalog;
use crate::engine::{Engine, Request};
use crate::source::{NO_VERSION, PASTED, PrivateUrl, Source};

/// `None` for what has no versions: a linked project, a bare address, or a program on this computer.
pub fn source_of(engine: &Engine, request: &Request, plan: &Plan) -> Option<Result<Source>> {
    if let Some(source) = catalog::source_of(plan) {
        return Some(Ok(source));
    }
    match plan.code {
        Code::Linked { .. } => None,
        // An entry or a snippet only names a package, so the package's registry is its source.
        Code::Package(_) if plan.files.is_empty() => {
            Some(Ok(Source::Latest { plugin: plan.name.clone(), shown: plan.source.clone() }))
        }
        _ if plan.manifest.version == NO_VERSION && plan.files.is_empty() => None,
        _ if plan.source == PASTED => None,
        _ => Some(match PrivateUrl::saved(engine, &plan.name, &plan.source) {
            Some(url) => Ok(Source::PrivateUrl(url)),
            None => Source::locate(&plan.source, false, engine, request),
        }),
    }
}
