//! Reads a manifest or a package from an HTTPS URL.

use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Result, VERSION};
use plugyard_manifest::{MAX_MANIFEST_BYTES, PublicKey};
use reqwest::{Client, StatusCode};
use url::Url;

use super::bundle::SIGNATURE_SUFFIX;
use super::{Bundle, Files, archive};
use crate::sync::blocking;

const SILENCE_LIMIT: Duration = Duration::from_secs(30);

pub fn check_url(url: Url) -> Result<Url> {
    let (message, hint) = if url.scheme() != "https" {
        (
            "Plugins are downloaded only over HTTPS.",
            "Use an `https://` address, or download the file yourself.",
        )
    } else if url.password().is_some() || !url.username().is_empty() {
        ("That URL holds a user name or password.", "Download the file yourself, and review that.")
    } else {
        return Ok(url);
    };
    Err(Error::new(ErrorCode::SourceNotFound, message, hint))
}

pub async fn read(url: &str, trusted: Vec<PublicKey>) -> Result<Bundle> {
    let url = Url::parse(url).map_err(Error::internal)?;
    let client = Client::builder()
        .https_only(true)
        .user_agent(format!("plugyard/{VERSION}"))
        .connect_timeout(SILENCE_LIMIT)
        .read_timeout(SILENCE_LIMIT)
        .build()
        .map_err(Error::internal)?;
    let name = url.path().rsplit('/').find(|part| !part.is_empty()).unwrap_or("plugin").replace(':', "-");
    let Some(bytes) = get(&client, &url, &name).await? else {
        let message = format!("There is nothing to download at {}{}.", url.authority(), url.path());
        return Err(Error::new(
            ErrorCode::SourceNotFound,
            message,
            "Check the address, and that it is public.",
        ));
    };
    if archive::is_zip(&name, &bytes) {
        return blocking(move || Bundle::package(archive::read(&bytes)?, &trusted)).await;
    }
    let mut signature_url = url.clone();
    signature_url.set_path(&format!("{}{SIGNATURE_SUFFIX}", url.path()));
    let signature = get(&client, &signature_url, "").await?;
    Bundle::lone_manifest(&name, &bytes, signature.as_deref(), &trusted)
}

/// `None` when the file is not there. Object stores say so with 403.
async fn get(client: &Client, url: &Url, name: &str) -> Result<Option<Vec<u8>>> {
    let failed = |error: reqwest::Error| {
        let message = format!("The download from {} failed: {}.", url.authority(), crate::http::cause(error));
        Error::new(
            ErrorCode::DownloadFailed,
            message,
            "Check the address and your connection, then try again.",
        )
    };
    let response = client.get(url.clone()).send().await.map_err(failed)?;
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::FORBIDDEN | StatusCode::GONE) {
        return Ok(None);
    }
    let mut response = response.error_for_status().map_err(failed)?;
    Files::check_limits(1, response.content_length().unwrap_or(0))?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        Files::check_limits(1, bytes.len() as u64)?;
        if bytes.len() > MAX_MANIFEST_BYTES && !archive::is_zip(name, &bytes) {
            break;
        }
    }
    Ok(Some(bytes))
}
