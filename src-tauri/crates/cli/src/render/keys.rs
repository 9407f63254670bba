//! Trusted keys, and where secrets are kept.

use plugyard_api::{SecretStore, SecretStoreState, SecretsStatus, TrustedKey};

use super::table::table_or;

pub fn keys(keys: &[TrustedKey]) -> String {
    let row = |key: &TrustedKey| [key.id.clone(), key.key.clone(), key.label.clone().unwrap_or_default()];
    let none = "No key is trusted. Add one with `plugyard trust add KEY`.";
    table_or(none, ["ID", "KEY", "LABEL"], keys.iter().map(row))
}

pub fn secret_store(status: &SecretsStatus) -> String {
    use SecretStoreState::{Locked, Missing, Ready};
    let text = match (status.store, status.state) {
        (_, Missing) => "There is no keychain here. Make a vault with `plugyard vault create`.",
        (SecretStore::Keychain, Ready) => "Secrets go to your keychain, which is unlocked.",
        (SecretStore::Keychain, Locked) => "Your keychain is locked. Run `plugyard unlock`.",
        (SecretStore::Vault, Ready) => "Secrets go to the vault, which is unlocked until the service stops.",
        (SecretStore::Vault, Locked) => "The vault is locked. Run `plugyard unlock`.",
    };
    text.to_owned()
}
