use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Takes back one change to a file, byte for byte. Of the file it holds only the span that differs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reversal {
    after_sha256: [u8; 32],
    prefix: usize,
    suffix: usize,
    replaced: Vec<u8>,
}

impl Reversal {
    pub fn between(before: &[u8], after: &[u8]) -> Self {
        let prefix = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let from_the_end = before[prefix..].iter().rev().zip(after[prefix..].iter().rev());
        let suffix = from_the_end.take_while(|(old, new)| old == new).count();
        let replaced = before[prefix..before.len() - suffix].to_vec();
        Self { after_sha256: Sha256::digest(after).into(), prefix, suffix, replaced }
    }

    /// The part of the file that this holds, which may be a secret.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.replaced).replace('\0', "")
    }

    /// The bytes from before the change, if `current` is exactly what the change left.
    pub fn apply(&self, current: &[u8]) -> Option<Vec<u8>> {
        if Sha256::digest(current)[..] != self.after_sha256 {
            return None;
        }
        let (prefix, rest) = current.split_at_checked(self.prefix)?;
        let suffix = &rest[rest.len().checked_sub(self.suffix)?..];
        Some([prefix, &self.replaced, suffix].concat())
    }
}
