//! The passphrase vault, for computers without a keychain.
//!
//! `key.age` holds an age identity under the passphrase, and each secret is an age file for that identity.
//! So the slow key derivation runs once per unlock, and a secret can be deleted while the vault is locked.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use age::pq::Identity;
use age::secrecy::{ExposeSecret, SecretString};
use plugyard_api::{Error, Result, Secret, SecretStoreState, create_private_folder, failure};
use plugyard_manifest::sha256;

use crate::sync::{blocking, lock};
use crate::whole_file::write_new;

const MIN_PASSPHRASE_CHARACTERS: usize = 8;
/// scrypt's log N. Fixed, so that a vault made on a fast computer opens on a slow one.
const WORK_FACTOR: u8 = 18;

pub struct Vault {
    folder: PathBuf,
    identity: Mutex<Option<Identity>>,
}

impl Vault {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, identity: Mutex::new(None) }
    }

    pub fn exists(&self) -> bool {
        self.key_file().exists()
    }

    pub fn state(&self) -> SecretStoreState {
        if lock(&self.identity).is_some() { SecretStoreState::Ready } else { SecretStoreState::Locked }
    }

    pub fn check_unlocked(&self) -> Result<()> {
        self.identity().map(drop)
    }

    pub async fn create(&self, Secret(passphrase): Secret) -> Result<()> {
        if self.exists() {
            return Err(failure!(Usage, vault_exists, next_unlock_vault));
        }
        if passphrase.chars().count() < MIN_PASSPHRASE_CHARACTERS {
            let count = MIN_PASSPHRASE_CHARACTERS;
            return Err(failure!(WrongPassphrase, vault_passphrase_short, next_vault_longer(count)));
        }
        create_private_folder(&self.folder)?;
        let key_file = self.key_file();
        let identity = blocking(move || {
            let identity = Identity::generate();
            let mut recipient = age::scrypt::Recipient::new(SecretString::from(passphrase));
            recipient.set_work_factor(WORK_FACTOR);
            let sealed = age::encrypt(&recipient, identity.to_string().expose_secret().as_bytes());
            write_new(&key_file, &sealed.map_err(Error::internal)?)?;
            Ok(identity)
        });
        let identity = identity.await?;
        *lock(&self.identity) = Some(identity);
        Ok(())
    }

    pub async fn unlock(&self, Secret(passphrase): Secret) -> Result<()> {
        if !self.exists() {
            return Err(failure!(Usage, vault_missing, next_vault_make));
        }
        let key_file = self.key_file();
        let identity = blocking(move || {
            let mut key = age::scrypt::Identity::new(SecretString::from(passphrase));
            key.set_max_work_factor(WORK_FACTOR);
            let text = age::decrypt(&key, &fs_err::read(&key_file)?).map_err(|error| match error {
                age::DecryptError::DecryptionFailed => {
                    failure!(WrongPassphrase, vault_wrong_passphrase, next_try_again)
                }
                _ => damaged(&key_file),
            })?;
            String::from_utf8_lossy(&text).parse::<Identity>().map_err(|_| damaged(&key_file))
        });
        let identity = identity.await?;
        *lock(&self.identity) = Some(identity);
        Ok(())
    }

    pub fn set(&self, account: &str, value: &Secret) -> Result<()> {
        let sealed =
            age::encrypt(&self.identity()?.to_public(), value.0.as_bytes()).map_err(Error::internal)?;
        write_new(&self.entry_file(account), &sealed)
    }

    pub fn get(&self, account: &str) -> Result<Option<Secret>> {
        let (identity, path) = (self.identity()?, self.entry_file(account));
        if !path.exists() {
            return Ok(None);
        }
        let opened =
            age::decrypt(&identity, &fs_err::read(&path)?).ok().and_then(|text| String::from_utf8(text).ok());
        opened.map(|value| Some(Secret(value))).ok_or_else(|| damaged(&path))
    }

    /// Works while locked.
    pub fn delete(&self, account: &str) -> io::Result<()> {
        match fs_err::remove_file(self.entry_file(account)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn identity(&self) -> Result<Identity> {
        lock(&self.identity).clone().ok_or_else(|| failure!(VaultLocked, vault_locked, next_unlock_vault))
    }

    fn key_file(&self) -> PathBuf {
        self.folder.join("key.age")
    }

    fn entry_file(&self, account: &str) -> PathBuf {
        self.folder.join(format!("{}.age", sha256(account)))
    }
}

fn damaged(path: &Path) -> Error {
    failure!(Store, vault_damaged(path), next_vault_restore)
}
