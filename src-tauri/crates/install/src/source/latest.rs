//! The source that stands for the next version of a plugin which only names a package.

use plugyard_api::{Error, Result};
use plugyard_manifest::{Manifest, Plan, ReadManifest};

use crate::reader::{Bundle, NO_VERSION};

/// The installed manifest, asking for its package's latest version.
pub fn bundle(plan: &Plan) -> Result<Bundle> {
    let mut words =
        plan.latest_command().ok_or_else(|| Error::internal("the plugin runs no package"))?.to_words();
    // With no version of its own, it gets the package's.
    let mut manifest = Manifest { version: NO_VERSION, ..plan.manifest.clone() };
    (manifest.server.command, manifest.server.args) = (Some(words.remove(0)), words);
    let text = format!("{:#}\n", manifest.to_compact_json());
    let read = ReadManifest { manifest, text, undeclared: plan.undeclared.clone(), warnings: Vec::new() };
    Ok(Bundle { is_foreign: true, ..Bundle::new(read) })
}
