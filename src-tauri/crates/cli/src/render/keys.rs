//! Trusted keys, and where secrets are kept.

use plugyard_api::{SecretStore, SecretStoreState, SecretsStatus, TrustedKey};

use super::table::table;

pub fn keys(keys: &[TrustedKey]) -> String {
    if keys.is_empty() {
        return "No key is trusted. Add one with `plugyard trust add KEY`.".to_owned();
    }
    table(
        ["ID", "KEY", "LABEL"],
        keys.iter().map(|key| [key.id.clone(), key.key.clone(), key.label.clone().unwrap_or_default()]),
    )
}

pub fn secret_store(status: &SecretsStatus) -> String {
    let text = match (status.store, status.state) {
        (_, SecretStoreState::Missing) => {
            "There is no keychain here. Make a vault with `plugyard vault create`."
        }
        (SecretStore::Keychain, SecretStoreState::Ready) => "Secrets go to your keychain, which is unlocked.",
        (SecretStore::Keychain, SecretStoreState::Locked) => {
            "Your keychain is locked. Run `plugyard unlock`."
        }
        (SecretStore::Vault, SecretStoreState::Ready) => {
            "Secrets go to the vault, which is unlocked until the service stops."
        }
        (SecretStore::Vault, SecretStoreState::Locked) => "The vault is locked. Run `plugyard unlock`.",
    };
    text.to_owned()
}
