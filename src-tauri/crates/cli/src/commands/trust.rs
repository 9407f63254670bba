//! `trust`.

use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use plugyard_api::methods::{DistrustKey, ListKeys, TrustKey};
use plugyard_api::{AddKey, Empty, RemoveKey, Result};

use super::Context;
use crate::arguments::TrustCommand;
use crate::render;

const MAX_KEY_FILE_BYTES: u64 = 4096;

pub async fn run(context: &Context, command: TrustCommand) -> Result<ExitCode> {
    match command {
        TrustCommand::Add { key, label } => {
            let asked = AddKey { key: key_text(key)?, label };
            context.show::<TrustKey>(&asked, |key| format!("Key {} is trusted.", key.id)).await
        }
        TrustCommand::List => context.show::<ListKeys>(&Empty {}, |keys| render::keys(keys)).await,
        TrustCommand::Remove { key } => {
            let asked = RemoveKey { key: key_text(key)? };
            context.show::<DistrustKey>(&asked, |key| format!("Key {} is no longer trusted.", key.id)).await
        }
    }
}

/// The content of the file that `given` names, or else `given` itself.
pub fn key_text(given: String) -> Result<String> {
    if !Path::new(&given).is_file() {
        return Ok(given);
    }
    let mut bytes = Vec::new();
    std::fs::File::open(&given)?.take(MAX_KEY_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
