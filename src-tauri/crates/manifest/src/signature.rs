//! Minisign signatures, and the `SHA256SUMS` list that extends one over a package.

use std::collections::BTreeMap;

use base64::Engine;
use plugyard_messages::{Message, message};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const CERTIFICATE_PREFIX: &str = "cert:";

pub const CHECKSUMS_FILE: &str = "SHA256SUMS";
pub const CHECKSUMS_SIGNATURE_FILE: &str = "SHA256SUMS.minisig";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SignatureState {
    BuiltIn,
    Trusted,
    /// Valid for the manifest's own `publisher_key`, which proves no identity.
    UnknownKey,
    Unsigned,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signer {
    pub state: SignatureState,
    pub key: Option<PublicKey>,
}

impl Signer {
    pub const BUILT_IN: Self = Self { state: SignatureState::BuiltIn, key: None };
    pub const UNSIGNED: Self = Self { state: SignatureState::Unsigned, key: None };

    /// Whether a plugin from `next` may take over the settings and secrets of one from this signer.
    pub fn may_be_replaced_by(&self, next: &Self) -> bool {
        match self.state {
            SignatureState::Unsigned => true,
            SignatureState::BuiltIn => next.state == SignatureState::BuiltIn,
            SignatureState::Trusted | SignatureState::UnknownKey => self.key == next.key,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum SignatureError {
    MalformedKey,
    MalformedSignature,
    MalformedBundleSignature,
    UnknownAlgorithm,
    Mismatch,
    NoKey(String),
    MalformedChecksums(usize),
    Unlisted(String),
    Missing(String),
    Changed(String),
}

impl SignatureError {
    /// The cause, as a clause.
    pub fn to_message(&self) -> Message {
        match self {
            Self::MalformedKey => message!(manifest_signing_key_malformed),
            Self::MalformedSignature => message!(manifest_signature_malformed),
            Self::MalformedBundleSignature => message!(manifest_signature_damaged),
            Self::UnknownAlgorithm => message!(manifest_signature_algorithm),
            Self::Mismatch => message!(manifest_signature_mismatch),
            Self::NoKey(id) => message!(manifest_signature_unknown_key(id)),
            Self::MalformedChecksums(line) => message!(manifest_checksums_malformed(line)),
            Self::Unlisted(file) => message!(manifest_checksums_unlisted(file)),
            Self::Missing(file) => message!(manifest_checksums_missing(file)),
            Self::Changed(file) => message!(manifest_checksums_changed(file)),
        }
    }
}

/// A minisign public key in its one-line form, or `cert:` and the SHA-256 of a bundle's certificate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PublicKey(String);

impl PublicKey {
    /// Takes the key's line, or a whole `minisign.pub`.
    pub fn parse(text: &str) -> Result<Self, SignatureError> {
        let line = payload_line(text).ok_or(SignatureError::MalformedKey)?;
        if let Some(fingerprint) = line.strip_prefix(CERTIFICATE_PREFIX) {
            // OpenSSL prints it with colons.
            let bytes = hex::decode(fingerprint.replace(':', "")).ok().filter(|bytes| bytes.len() == 32);
            return bytes
                .map(|bytes| Self::of_certificate(&hex::encode(bytes)))
                .ok_or(SignatureError::MalformedKey);
        }
        minisign_verify::PublicKey::from_base64(line).map_err(|_| SignatureError::MalformedKey)?;
        Ok(Self(line.to_owned()))
    }

    pub fn of_certificate(fingerprint: &str) -> Self {
        Self(format!("{CERTIFICATE_PREFIX}{fingerprint}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id as minisign prints it. Whoever makes a key chooses its id, so trust goes by the whole key.
    pub fn id(&self) -> String {
        match self.0.strip_prefix(CERTIFICATE_PREFIX) {
            Some(fingerprint) => fingerprint.chars().take(16).collect::<String>().to_uppercase(),
            None => key_id(&self.0).unwrap_or_default(),
        }
    }

    /// What an old key signs to name this one as its successor.
    pub fn handover_text(&self) -> String {
        format!("plugyard handover to {}\n", self.0)
    }

    pub fn has_signed(&self, content: &[u8], signature: &str) -> bool {
        minisign_verify::Signature::decode(signature.trim())
            .is_ok_and(|signature| self.verifies(content, &signature))
    }

    fn verifies(&self, content: &[u8], signature: &minisign_verify::Signature) -> bool {
        minisign_verify::PublicKey::from_base64(&self.0)
            .is_ok_and(|key| key.verify(content, signature, true).is_ok())
    }
}

fn payload_line(text: &str) -> Option<&str> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.into_iter().find(|line| !line.is_empty() && !line.starts_with("untrusted comment:"))
}

/// Keys and signatures both start with two bytes of algorithm and a little-endian key id.
fn key_id(payload: &str) -> Option<String> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(payload).ok()?;
    Some(format!("{:016X}", u64::from_le_bytes(bytes.get(2..10)?.try_into().ok()?)))
}

/// Finds the key that signed `content`. A signature that no known key verifies is an error, never "unsigned".
pub fn identify_signer(
    content: &[u8],
    signature_file: &[u8],
    trusted: &[PublicKey],
    publisher_key: Option<&PublicKey>,
) -> Result<Signer, SignatureError> {
    let text = std::str::from_utf8(signature_file).map_err(|_| SignatureError::MalformedSignature)?;
    let signature =
        minisign_verify::Signature::decode(text).map_err(|_| SignatureError::MalformedSignature)?;
    let id = payload_line(text).and_then(key_id).ok_or(SignatureError::MalformedSignature)?;

    let trusted = trusted.iter().map(|key| (SignatureState::Trusted, key));
    let own = publisher_key.map(|key| (SignatureState::UnknownKey, key));
    let candidates: Vec<_> = trusted.chain(own).filter(|(_, key)| key.id() == id).collect();
    match candidates.iter().find(|(_, key)| key.verifies(content, &signature)) {
        Some((state, key)) => Ok(Signer { state: *state, key: Some((*key).clone()) }),
        None if candidates.is_empty() => Err(SignatureError::NoKey(id)),
        None => Err(SignatureError::Mismatch),
    }
}

/// Checks that `checksums` lists exactly the files in `hashes`, which maps paths to their SHA-256.
pub fn check_checksums(checksums: &[u8], hashes: &BTreeMap<String, String>) -> Result<(), SignatureError> {
    let mut unlisted = hashes.clone();
    unlisted.retain(|path, _| path != CHECKSUMS_FILE && path != CHECKSUMS_SIGNATURE_FILE);
    for (index, line) in String::from_utf8_lossy(checksums).lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let (hash, path) = line
            .split_at_checked(64)
            .and_then(|(hash, rest)| Some((hash, rest.strip_prefix("  ").or(rest.strip_prefix(" *"))?)))
            .ok_or(SignatureError::MalformedChecksums(index + 1))?;
        let path = path.trim_start_matches("./");
        match hashes.get(path) {
            None => return Err(SignatureError::Missing(path.to_owned())),
            Some(actual) if !actual.eq_ignore_ascii_case(hash) => {
                return Err(SignatureError::Changed(path.to_owned()));
            }
            Some(_) => unlisted.remove(path),
        };
    }
    unlisted.into_keys().next().map_or(Ok(()), |path| Err(SignatureError::Unlisted(path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sha256;

    #[test]
    fn checksums_must_list_exactly_the_files() {
        let hashes =
            BTreeMap::from([("a b.js".to_owned(), sha256("a")), (CHECKSUMS_FILE.to_owned(), sha256(""))]);
        let check = |list: String| check_checksums(list.as_bytes(), &hashes);
        assert_eq!(check(format!("{} *./a b.js\r\n", sha256("a"))), Ok(()));
        assert_eq!(check(String::new()), Err(SignatureError::Unlisted("a b.js".into())));
        assert_eq!(check(format!("{}  a b.js", sha256("b"))), Err(SignatureError::Changed("a b.js".into())));
        assert_eq!(check(format!("{}  c", sha256("a"))), Err(SignatureError::Missing("c".into())));
        assert_eq!(check("\nshort".into()), Err(SignatureError::MalformedChecksums(2)));
    }
}
