//! Reads a manifest or a package from an HTTPS URL.

use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Result, Step};
use plugyard_manifest::{MAX_MANIFEST_BYTES, sha256};
use plugyard_oauth::http::Http;
use plugyard_state::request::Request;
use plugyard_state::sync::blocking;
use reqwest::{Client, StatusCode};
use url::Url;

use super::bundle::SIGNATURE_SUFFIX;
use super::contents::{Route, Target};
use super::files::invalid_package;
use super::{Bundle, Contents, Files, Reader, archive};

const SMALLEST_WITH_PROGRESS: u64 = 64 * 1024;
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

pub async fn read(http: &Http, request: &Request, url: &str, reader: Reader) -> Result<Contents> {
    let url = Url::parse(url).map_err(Error::internal)?;
    let name = file_name(&url);
    let is_enough = |start: &[u8]| start.len() > MAX_MANIFEST_BYTES && !archive::is_zip(&name, start);
    let bytes = get_existing(http, request, &url, is_enough).await?;
    if archive::is_zip(&name, &bytes) {
        return blocking(move || reader.archive(&bytes)).await;
    }
    // A longer one was not downloaded to its end.
    if bytes.len() <= MAX_MANIFEST_BYTES
        && let Some(contents) = reader.foreign_file(&name, &bytes, None)?
    {
        return Ok(contents);
    }
    let mut signature_url = url.clone();
    signature_url.set_path(&format!("{}{SIGNATURE_SUFFIX}", url.path()));
    let signature = get(http, request, &signature_url, |start| start.len() > MAX_MANIFEST_BYTES).await?;
    Ok(Bundle::lone_manifest(&name, &bytes, signature.as_deref(), &reader.trusted)?.into())
}

/// The MCPB bundle that a registry entry names. It is checked against its hash before it is opened.
async fn bundle(
    http: &Http,
    request: &Request,
    url: &str,
    expected_hash: &str,
    reader: Reader,
) -> Result<Bundle> {
    let url = check_url(Url::parse(url).map_err(|_| invalid_package("its address is not a URL"))?)?;
    let bytes = get_existing(http, request, &url, |_| false).await?;
    if sha256(&bytes) != expected_hash {
        return Err(Error::new(
            ErrorCode::BadSignature,
            format!("{} was refused: it does not match its `fileSha256`.", file_name(&url)),
            "Do not use this copy, and tell its publisher.",
        ));
    }
    let Contents { candidates, skipped, .. } = blocking(move || reader.archive(&bytes)).await?;
    match candidates.into_iter().flat_map(|candidate| candidate.routes).next().map(|route| route.target) {
        Some(Target::Here(bundle)) => Ok(*bundle),
        _ => Err(invalid_package(
            skipped.first().map_or("it holds no server", |skipped| skipped.reason.trim_end_matches('.')),
        )),
    }
}

async fn client(http: &Http, url: &Url) -> Result<Client> {
    http.builder_for(url).await.https_only(true).read_timeout(SILENCE_LIMIT).build().map_err(Error::internal)
}

fn file_name(url: &Url) -> String {
    url.path().rsplit('/').find(|part| !part.is_empty()).unwrap_or("plugin").replace(':', "-")
}

/// It stops once it has more than `limit` bytes.
pub async fn up_to(http: &Http, request: &Request, url: &Url, limit: u64) -> Result<Vec<u8>> {
    get_existing(http, request, url, |start| start.len() as u64 > limit).await
}

async fn get_existing(
    http: &Http,
    request: &Request,
    url: &Url,
    is_enough: impl Fn(&[u8]) -> bool,
) -> Result<Vec<u8>> {
    get(http, request, url, is_enough).await?.ok_or_else(|| {
        let message = format!("There is nothing to download at {}{}.", url.authority(), url.path());
        Error::new(ErrorCode::SourceNotFound, message, "Check the address, and that it is public.")
    })
}

/// `None` when the file is not there. Object stores say so with 403.
async fn get(
    http: &Http,
    request: &Request,
    url: &Url,
    is_enough: impl Fn(&[u8]) -> bool,
) -> Result<Option<Vec<u8>>> {
    let failed = |error: reqwest::Error| {
        let message =
            format!("The download from {} failed: {}.", url.authority(), plugyard_oauth::http::cause(error));
        Error::new(
            ErrorCode::DownloadFailed,
            message,
            "Check the address and your connection, then try again.",
        )
    };
    let response = client(http, url).await?.get(url.clone()).send().await.map_err(failed)?;
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::FORBIDDEN | StatusCode::GONE) {
        return Ok(None);
    }
    let mut response = response.error_for_status().map_err(failed)?;
    let (size, mut bytes, mut percent) = (response.content_length().unwrap_or(0), Vec::new(), 0);
    Files::check_limits(1, size)?;
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        Files::check_limits(1, bytes.len() as u64)?;
        let now = (bytes.len() as u64 * 100).checked_div(size).unwrap_or(0).min(100) as u8;
        if std::mem::replace(&mut percent, now) != now && size >= SMALLEST_WITH_PROGRESS {
            request.step(Step::Received(now));
        }
        if is_enough(&bytes) {
            break;
        }
    }
    Ok(Some(bytes))
}

impl Route {
    pub async fn bundle(
        &self,
        http: &Http,
        request: &Request,
        reader: Reader,
        offline: bool,
    ) -> Result<Bundle> {
        match &self.target {
            Target::Here(bundle) => Ok(Bundle::clone(bundle)),
            Target::Download { .. } if offline => Err(Error::new(
                ErrorCode::DownloadFailed,
                format!("{} must be downloaded to be reviewed, and this review is offline.", self.way.label),
                "Leave out `--offline`.",
            )),
            Target::Download { url, sha256 } => bundle(http, request, url, sha256, reader).await,
        }
    }
}
