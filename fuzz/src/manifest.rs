//! Plugyard's own manifest. The input is read as YAML, as JSON and as TOML.

use plugyard_manifest::{ProblemKind, check_name, read_manifest};

pub fn check(data: &[u8]) -> bool {
    ["plugin.yaml", "plugin.json", "plugin.toml"].map(|file_name| check_as(file_name, data)).contains(&true)
}

fn check_as(file_name: &str, data: &[u8]) -> bool {
    let Ok(read) = read_manifest(file_name, data) else { return false };
    assert_eq!(check_name(&read.manifest.name), Ok(()));
    let written = read.manifest.to_compact_json().to_string();
    match read_manifest("plugin.json", written.as_bytes()) {
        Ok(again) => assert_eq!(again.manifest, read.manifest),
        // Written out, YAML's aliases take more room.
        Err(problem) => assert!(matches!(problem.kind, ProblemKind::OverLimit), "{problem:?} in {written}"),
    }
    true
}
