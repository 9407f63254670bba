//! Where an installed plugin's next version would come from.

use plugyard_api::Result;
use plugyard_install::reader::NO_VERSION;
use plugyard_install::source::{PrivateUrl, Source};
use plugyard_manifest::{Code, Plan};
use plugyard_state::Request;
use plugyard_state::plan_source::PASTED;

use crate::engine::Engine;

/// False for what has no versions: a linked project, pasted text, a bare address, or a program on this computer.
pub fn has_source(plan: &Plan) -> bool {
    let has_version = plan.manifest.version != NO_VERSION || !plan.files.is_empty();
    Source::of_catalog(plan).is_some()
        || only_names_a_package(plan)
        || (has_version && plan.source != PASTED && !matches!(plan.code, Code::Linked { .. }))
}

pub fn source_of(engine: &Engine, request: &Request, plan: &Plan) -> Option<Result<Source>> {
    has_source(plan).then(|| match Source::of_catalog(plan) {
        Some(source) => Ok(source),
        None if only_names_a_package(plan) => {
            Ok(Source::Latest { plugin: plan.name.clone(), shown: plan.source.clone() })
        }
        None => match PrivateUrl::saved(&engine.sources, &plan.name, &plan.source) {
            Some(url) => Ok(Source::PrivateUrl(url)),
            None => Source::locate(&plan.source, false, &engine.sources, request),
        },
    })
}

/// True for an imported entry or snippet that runs a package. The package's registry is then the source.
fn only_names_a_package(plan: &Plan) -> bool {
    matches!(plan.code, Code::Package(_)) && plan.files.is_empty()
}
