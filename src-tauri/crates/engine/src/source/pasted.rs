//! Pasted text. It may hold keys, so it waits for its approval in memory, not with the kept review.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Mutex;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_import::Surroundings;
use plugyard_manifest::sha256;

use super::{Bundle, Contents, Reader, import};
use crate::sync::lock;
use crate::{random, setup};

const TEXTS_KEPT: usize = 16;

pub struct PastedTexts {
    /// Keeps an id, which is stored, from confirming a guess at a password.
    salt: String,
    texts: Mutex<VecDeque<(String, String)>>,
}

impl Default for PastedTexts {
    fn default() -> Self {
        Self { salt: random::token(), texts: Mutex::default() }
    }
}

impl PastedTexts {
    pub fn keep(&self, text: &str) -> String {
        let id = sha256(format!("{}{text}", self.salt));
        let mut texts = lock(&self.texts);
        texts.retain(|(other, _)| *other != id);
        texts.push_front((id.clone(), text.to_owned()));
        texts.truncate(TEXTS_KEPT);
        id
    }

    pub fn get(&self, id: &str) -> Result<String> {
        let text = lock(&self.texts).iter().find(|(other, _)| other == id).map(|(_, text)| text.clone());
        text.ok_or_else(|| {
            Error::new(
                ErrorCode::SourceChanged,
                "Pasted text is not stored, and this is gone.",
                "Paste it again.",
            )
        })
    }
}

impl Reader {
    /// `folder` is where it was typed, and so where code with a relative path is.
    pub fn pasted(&self, text: &str, folder: Option<&Path>) -> Result<Contents> {
        if let Some(contents) = setup::read(text.as_bytes(), self)? {
            return Ok(contents);
        }
        let project = folder.filter(|folder| !self.user_home.starts_with(folder));
        match plugyard_import::import_text(text, Surroundings { project, ..import::surroundings(&self.user_home) })? {
            Some(import) => import::contents(import, |_, _| {}),
            None => Bundle::lone_manifest("pasted", text.as_bytes(), None, &[]).map(Contents::from).map_err(|error| {
                let hint = "Paste a client's `mcpServers` snippet, a command line, an install link or a manifest.";
                Error::new(error.code, plugyard_import::redact(&error.message), hint)
            }),
        }
    }
}
