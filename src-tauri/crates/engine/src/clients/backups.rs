//! What an adopted entry was before. It may hold keys, so it is encrypted with a key in the keychain.

use age::pq::Identity;
use age::secrecy::ExposeSecret;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use plugyard_api::{Error, ErrorCode, Result, Secret};
use plugyard_edit::{Excerpt, Reversal};
use plugyard_state::store::{BACKUP_KEY_OWNER, Backup};
use serde::{Deserialize, Serialize};

use crate::engine::Engine;

#[derive(Serialize, Deserialize)]
pub struct Original {
    pub excerpt: Excerpt,
    pub reversal: Reversal,
}

/// `holds_keys` is false only if nothing in it looks like one. It is then kept plain where there is no keychain.
pub async fn seal(engine: &Engine, original: &Original, holds_keys: bool) -> Result<Backup> {
    let text = serde_json::to_string(original)?;
    let identity = match key(engine).await {
        Ok(Some(identity)) => Ok(identity),
        Ok(None) => new_key(engine).await,
        Err(error) => Err(error),
    };
    match identity {
        Ok(identity) => Ok(Backup::Sealed(
            STANDARD.encode(age::encrypt(&identity.to_public(), text.as_bytes()).map_err(Error::internal)?),
        )),
        Err(error) if error.code == ErrorCode::NoKeychain && !holds_keys => Ok(Backup::Plain(text)),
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
    text.and_then(|text| serde_json::from_slice(&text).ok()).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            "Its original cannot be brought back: the key of its backup is gone from your keychain.",
            "Run `plugyard eject` to write a direct entry anew.",
        )
    })
}

/// Encrypts those that were kept plain, since one of them may hold a value that has become a secret.
pub async fn seal_all(engine: &Engine) -> Result<()> {
    let _turn = super::take_turn(engine).await;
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
    let entry = engine
        .secrets
        .write(BACKUP_KEY_OWNER, "key", Secret(identity.to_string().expose_secret().to_owned()))
        .await?;
    engine.store.set_backup_key(Some(&entry))?;
    Ok(identity)
}
