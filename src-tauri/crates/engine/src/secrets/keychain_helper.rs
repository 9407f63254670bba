//! The helper process that talks to the keychain: one operation on stdin, one answer on stdout.

use keyring_core::{Entry, Error};
use plugyard_api::Secret;
use serde::{Deserialize, Serialize};

const SERVICE: &str = "plugyard";
/// Windows' limit for one entry. A longer value is split, on every platform so that one code path is tested.
const PART_BYTES: usize = 2560;

#[derive(Serialize, Deserialize)]
pub enum Operation {
    /// Never prompts.
    Probe,
    Unlock,
    Get(String),
    Set(String, Secret),
    Delete(String),
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    Missing(String),
    Locked,
    Refused(String),
}

pub type Answer = Result<Option<Secret>, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoStorageAccess(_) => Self::Locked,
            other => Self::Refused(other.to_string()),
        }
    }
}

pub fn run_keychain_helper() -> std::io::Result<()> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    let answer = perform(serde_json::from_str(&line)?);
    Ok(serde_json::to_writer(std::io::stdout(), &answer)?)
}

fn perform(operation: Operation) -> Answer {
    let locked = platform::is_locked(matches!(operation, Operation::Unlock))?;
    platform::open_store()?;
    match operation {
        Operation::Probe | Operation::Unlock if locked => return Err(Failure::Locked),
        Operation::Probe | Operation::Unlock => {}
        Operation::Get(account) => return get(&account),
        Operation::Set(account, Secret(value)) => {
            for (index, text) in split(&value).into_iter().enumerate() {
                part(&account, index)?.set_secret(text.as_bytes())?;
            }
        }
        // Last part first, so that an interrupted deletion can be finished.
        Operation::Delete(account) => {
            for index in (0..read_parts(&account)?.len()).rev() {
                part(&account, index)?.delete_credential()?;
            }
        }
    }
    Ok(None)
}

fn part(account: &str, index: usize) -> Result<Entry, Error> {
    if index == 0 { Entry::new(SERVICE, account) } else { Entry::new(SERVICE, &format!("{account}#{index}")) }
}

fn split(mut value: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while !value.is_empty() {
        let (part, rest) = value.split_at(value.floor_char_boundary(PART_BYTES));
        parts.push(part);
        value = rest;
    }
    parts
}

fn read_parts(account: &str) -> Result<Vec<Vec<u8>>, Error> {
    let mut parts = Vec::new();
    loop {
        match part(account, parts.len())?.get_secret() {
            Err(Error::NoEntry) => return Ok(parts),
            bytes => parts.push(bytes?),
        }
    }
}

fn get(account: &str) -> Answer {
    let value = String::from_utf8(read_parts(account)?.concat()).unwrap_or_default();
    Ok((!value.is_empty()).then_some(Secret(value)))
}

fn missing(cause: impl std::fmt::Display) -> Failure {
    Failure::Missing(cause.to_string())
}

#[cfg(target_os = "linux")]
mod platform {
    use secret_service::EncryptionType;
    use secret_service::blocking::SecretService;

    use super::{Failure, missing};

    /// `keyring` cannot tell a locked keychain from one without a keyring, nor look without prompting.
    pub fn is_locked(prompt: bool) -> Result<bool, Failure> {
        let service = SecretService::connect(EncryptionType::Plain).map_err(missing)?;
        let keyring = service.get_default_collection().map_err(|_| missing("it has no default keyring"))?;
        if prompt {
            keyring.unlock().map_err(|_| Failure::Locked)?;
        }
        keyring.is_locked().map_err(missing)
    }

    pub fn open_store() -> Result<(), Failure> {
        keyring_core::set_default_store(zbus_secret_service_keyring_store::Store::new().map_err(missing)?);
        Ok(())
    }
}

/// Not yet run on macOS or Windows. Their keychains are unlocked at login.
#[cfg(not(target_os = "linux"))]
mod platform {
    #[cfg(target_os = "macos")]
    use apple_native_keyring_store::keychain::Store;
    #[cfg(windows)]
    use windows_native_keyring_store::Store;

    use super::{Failure, missing};

    pub fn is_locked(_prompt: bool) -> Result<bool, Failure> {
        Ok(false)
    }

    pub fn open_store() -> Result<(), Failure> {
        keyring_core::set_default_store(Store::new().map_err(missing)?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_value_is_split_between_characters_into_parts_that_fit() {
        let value = "é€".repeat(2000);
        let parts = split(&value);
        assert_eq!(parts.len(), 4);
        assert!(parts.iter().all(|part| part.len() <= PART_BYTES));
        assert_eq!(parts.concat(), value);
    }
}
