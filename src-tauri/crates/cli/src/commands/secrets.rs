//! `vault` and `unlock`, and the same offered in the middle of another command.

use std::process::ExitCode;

use plugyard_api::methods::{CreateVault, GetSecretsStatus, Method, UnlockSecrets};
use plugyard_api::{ErrorCode, Passphrase, Result, SecretStore, SecretsStatus, Unlock};

use super::Context;
use crate::arguments::VaultCommand;
use crate::render;
use crate::terminal::error;

pub async fn vault(context: &Context, command: VaultCommand) -> Result<ExitCode> {
    let status = match command {
        VaultCommand::Create => create_vault(context).await?,
        VaultCommand::Status => context.get::<GetSecretsStatus>().await?,
    };
    context.terminal.show(&status, render::secret_store)
}

async fn create_vault(context: &Context) -> Result<SecretsStatus> {
    let terminal = context.terminal;
    let passphrase = terminal.secret("A passphrase for the vault")?;
    if terminal.interactive && terminal.secret("The same again")? != passphrase {
        return Err(error(ErrorCode::WrongPassphrase, "The two passphrases differ.", "Try again."));
    }
    context.call::<CreateVault>(&Passphrase { passphrase }).await
}

pub async fn unlock(context: &Context) -> Result<SecretsStatus> {
    let has_vault = context.get::<GetSecretsStatus>().await?.store == SecretStore::Vault;
    let passphrase = has_vault.then(|| context.terminal.secret("The vault's passphrase")).transpose()?;
    context.call::<UnlockSecrets>(&Unlock { passphrase }).await
}

/// Calls a method that needs secrets. On a terminal, offers to make or unlock the vault, and tries once more.
pub async fn call<M: Method>(context: &Context, params: &M::Params) -> Result<M::Reply> {
    const OFFER: &str = "There is no keychain here. Keep secrets in a vault, encrypted with a passphrase?";
    let terminal = context.terminal;
    match context.call::<M>(params).await {
        Err(error) if !terminal.interactive => return Err(error),
        Err(error) if error.code == ErrorCode::NoKeychain && terminal.agrees(OFFER)? => {
            create_vault(context).await?
        }
        Err(error) if error.code == ErrorCode::VaultLocked => unlock(context).await?,
        outcome => return outcome,
    };
    context.call::<M>(params).await
}
