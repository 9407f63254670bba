//! What an adopted entry was before. It may hold secrets, so it is encrypted with a key that is in the keychain.

use age::pq::Identity;
use age::secrecy::ExposeSecret;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use plugyard_api::{Error, ErrorCode, Result, Secret, failure};
use plugyard_edit::{Excerpt, Reversal};
use plugyard_state::store::{BACKUP_KEY_OWNER, Backup};
use serde::{Deserialize, Serialize};

use crate::engine::Engine;

#[derive(Serialize, Deserialize)]
pub struct Original {
    pub excerpt: Excerpt,
    pub reversal: Reversal,
}

/// Where there is no keychain, an original in which nothing looks like a secret is kept as plain text.
pub async fn seal(engine: &Engine, original: &Original, holds_secrets: bool) -> Result<Backup> {
    let text = serde_json::to_string(original)?;
    let identity = match key(engine).await {
        Ok(Some(identity)) => Ok(identity),
        Ok(None) => new_key(engine).await,
        Err(error) => Err(error),
    };
    match identity {
        Ok(identity) => {
            let sealed = age::encrypt(&identity.to_public(), text.as_bytes()).map_err(Error::internal)?;
            Ok(Backup::Sealed(STANDARD.encode(sealed)))
        }
        Err(error) if error.code == ErrorCode::NoKeychain && !holds_secrets => Ok(Backup::Plain(text)),
        Err(error) => Err(error),
    }
}

pub async fn open(engine: &Engine, backup: &Backup) -> Result<Original> {
    let text = match backup {
        Backup::Plain(text) => Some(text.clone().into_bytes()),
        Backup::Sealed(sealed) => key(engine)
            .await?
            .and_then(|identity| age::decrypt(&identity, &STANDARD.decode(sealed).ok()?).ok()),
    };
    let original = text.and_then(|text| serde_json::from_slice(&text).ok());
    original.ok_or_else(|| failure!(NotFound, original_key_gone, next_original_eject))
}

/// Encrypts the backups that were kept plain, since one of them may hold a value that has become a secret.
pub async fn seal_all(engine: &Engine) -> Result<()> {
    let _turn = engine.clients_turn.lock().await;
    let mut records = engine.store.client_records()?;
    for index in 0..records.len() {
        let Some(plain @ Backup::Plain(_)) = &records[index].backup else { continue };
        let sealed = seal(engine, &open(engine, plain).await?, true).await?;
        records[index].backup = Some(sealed);
        let file = &records[index].file;
        let of_file: Vec<_> = records.iter().filter(|record| record.file == *file).cloned().collect();
        engine.store.set_client_records(file, &of_file)?;
    }
    Ok(())
}

/// Deletes the key once no backup needs it.
pub async fn tidy(engine: &Engine) -> Result<()> {
    if !engine.store.client_records()?.iter().any(|record| matches!(record.backup, Some(Backup::Sealed(_)))) {
        engine.store.set_backup_key(None)?;
    }
    engine.secrets.delete_unused(BACKUP_KEY_OWNER).await.map(drop)
}

async fn key(engine: &Engine) -> Result<Option<Identity>> {
    let Some(entry) = engine.store.backup_key()? else { return Ok(None) };
    Ok(engine.secrets.get(&entry).await?.and_then(|Secret(text)| text.parse().ok()))
}

async fn new_key(engine: &Engine) -> Result<Identity> {
    let identity = Identity::generate();
    let secret = Secret(identity.to_string().expose_secret().to_owned());
    let entry = engine.secrets.write(BACKUP_KEY_OWNER, "key", secret).await?;
    engine.store.set_backup_key(Some(&entry))?;
    Ok(identity)
}
