//! What vouches for files. The input is a checksum list, a public key, a minisign signature or a signed bundle.

use std::collections::BTreeMap;

use plugyard_import::verify_bundle;
use plugyard_manifest::{PublicKey, SignatureState, check_checksums, identify_signer, sha256};

/// The seed `minisign` is this key's signature of `CONTENT`.
const KEY: &str = "RWQBAgMEBQYHCIeFeXOs0cTQq8g8NEpjsFYmYDyQDoKfFh6PxlHokK6m";
const CONTENT: &[u8] = b"signed";

pub fn check(data: &[u8]) -> bool {
    [checksums(data), public_key(data), minisign(data), bundle(data)].contains(&true)
}

/// A list that fits some files fits no others.
fn checksums(list: &[u8]) -> bool {
    let hashes = BTreeMap::from(["plugin.yaml", "lib/a b.js"].map(|path| (path.to_owned(), sha256(path))));
    if check_checksums(list, &hashes).is_err() {
        return false;
    }
    for path in ["plugin.yaml", "lib/a b.js", "added"] {
        let mut changed = hashes.clone();
        changed.insert(path.to_owned(), sha256("other"));
        assert!(check_checksums(list, &changed).is_err(), "a change of {path} goes unnoticed");
    }
    true
}

fn public_key(data: &[u8]) -> bool {
    let Ok(key) = PublicKey::parse(&String::from_utf8_lossy(data)) else { return false };
    assert_eq!(key.id().len(), 16);
    assert_eq!(PublicKey::parse(key.as_str()), Ok(key));
    true
}

fn minisign(signature: &[u8]) -> bool {
    let key = PublicKey::parse(KEY).expect("the key is a valid constant");
    let Ok(signer) = identify_signer(CONTENT, signature, &[], Some(&key)) else { return false };
    assert_eq!(signer.state, SignatureState::UnknownKey);
    assert!(identify_signer(b"other", signature, &[], Some(&key)).is_err());
    true
}

fn bundle(data: &[u8]) -> bool {
    let Ok(Some(signed)) = verify_bundle(data, &[]) else { return false };
    assert_eq!(signed.signer.state, SignatureState::UnknownKey);
    assert_eq!(signed.zip, &data[..data.len() - signed.block_length]);
    let changed = [b"x".as_slice(), data].concat();
    assert!(verify_bundle(&changed, &[]).is_err(), "the signature fits other content");
    true
}
