//! `vault` and `unlock`, and the same offered in the middle of another command.

use plugyard_api::methods::{CreateVault, GetSecretsStatus, UnlockSecrets};
use plugyard_api::{Empty, ErrorCode, Passphrase, Result, SecretStore, SecretsStatus, Unlock};

use super::Context;

pub async fn create_vault(context: &Context) -> Result<SecretsStatus> {
    let terminal = context.terminal;
    let passphrase = terminal.secret("A passphrase for the vault")?;
    if terminal.interactive && terminal.secret("The same again")? != passphrase {
        return Err(crate::terminal::error(
            ErrorCode::WrongPassphrase,
            "The two passphrases differ.",
            "Try again.",
        ));
    }
    context.call::<CreateVault>(&Passphrase { passphrase }).await
}

pub async fn unlock(context: &Context) -> Result<SecretsStatus> {
    let passphrase = match context.call::<GetSecretsStatus>(&Empty {}).await? {
        SecretsStatus { store: SecretStore::Keychain, .. } => None,
        SecretsStatus { store: SecretStore::Vault, .. } => {
            Some(context.terminal.secret("The vault's passphrase")?)
        }
    };
    context.call::<UnlockSecrets>(&Unlock { passphrase }).await
}

/// On a terminal, offers to make or unlock the vault when that is what `attempt` lacks, and tries once more.
pub async fn with_help<T>(context: &Context, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    const OFFER: &str = "There is no keychain here. Keep secrets in a vault, encrypted with a passphrase?";
    let terminal = context.terminal;
    match attempt().await {
        Err(error) if !terminal.interactive => return Err(error),
        Err(error) if error.code == ErrorCode::NoKeychain && terminal.agrees(OFFER)? => {
            create_vault(context).await?
        }
        Err(error) if error.code == ErrorCode::VaultLocked => unlock(context).await?,
        outcome => return outcome,
    };
    attempt().await
}
