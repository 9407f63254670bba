//! Replays each target's seeds, which include all that fuzzing has found.

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use plugyard_fuzz::{archive, edit, egress, foreign, manifest, mask, messages, packages, signatures, values};

type Check = fn(&[u8]) -> bool;

const TARGETS: [(&str, Check); 10] = [
    ("archive", archive::check),
    ("edit", edit::check),
    ("egress", egress::check),
    ("foreign", foreign::check),
    ("manifest", manifest::check),
    ("mask", mask::check),
    ("messages", messages::check),
    ("packages", packages::check),
    ("signatures", signatures::check),
    ("values", values::check),
];

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().flatten();
    entries.map(|entry| entry.expect("the folder can be listed").path()).collect()
}

#[test]
fn every_seed_passes_and_each_target_accepts_some() {
    assert_eq!(files_in("fuzz_targets").len(), TARGETS.len(), "a target is missing from this test");
    let mut faults = Vec::new();
    for (target, check) in TARGETS {
        let mut accepts_some = false;
        for seed in files_in(&format!("seeds/{target}")) {
            let data = fs::read(&seed).unwrap();
            match catch_unwind(|| check(&data)) {
                Ok(accepted) => accepts_some |= accepted,
                Err(_) => faults.push(format!("{} fails", seed.display())),
            }
        }
        if !accepts_some {
            faults.push(format!("{target} has no seed that it accepts"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
