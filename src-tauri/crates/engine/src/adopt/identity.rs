//! Tells whether two entries are the same server.

use std::collections::BTreeSet;

use plugyard_import::ImportedServer;
use plugyard_manifest::{Manifest, PackageCommand, sha256};
use plugyard_state::Variables;
use serde_json::json;

/// The same for two entries that run the same thing with the same secrets, whatever they are called.
pub fn identity(server: &ImportedServer) -> String {
    server
        .preferred()
        .map(|derived| identity_of(&derived.read.manifest, &derived.secrets))
        .unwrap_or_default()
}

pub fn identity_of(manifest: &Manifest, secrets: &Variables) -> String {
    let Manifest { server, config, permissions, oauth, .. } = manifest;
    let mut settings: Vec<_> = config.iter().map(|setting| (&setting.name, &setting.default)).collect();
    settings.sort();
    let permissions: BTreeSet<_> = permissions.iter().map(ToString::to_string).collect();
    // `npx -y tool` and `npx tool@latest` are one server.
    let package = PackageCommand::from_server(server).ok().flatten().map(|package| {
        let spec = package.spec.trim_end_matches("@latest").to_owned();
        PackageCommand { spec, ..package }.to_words()
    });
    let words = package.unwrap_or_else(|| server.command.iter().chain(&server.args).cloned().collect());
    let launch = json!([server.transport, words, server.env, server.cwd, server.url, server.headers]);
    sha256(json!([launch, settings, permissions, oauth, secrets]).to_string())
}
