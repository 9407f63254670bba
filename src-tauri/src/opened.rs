//! What the user opened, dropped or clicked, on its way to the page. Each is handed over once.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tauri::ipc::Channel;
use tauri::{State, Url};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Item {
    File { path: String },
    Link { link: String },
    Screen { name: String },
    Plugin { name: String },
}

impl Item {
    /// A signature stands for the file that it signs, since people drop both together.
    pub fn file(mut path: PathBuf) -> Self {
        if path.extension().is_some_and(|extension| extension == "minisig") {
            path.set_extension("");
        }
        Self::File { path: path.to_string_lossy().into_owned() }
    }

    pub fn from_url(url: Url) -> Option<Self> {
        match url.scheme() {
            "plugyard" => Some(Self::Link { link: url.into() }),
            "file" => url.to_file_path().ok().map(Self::file),
            _ => None,
        }
    }

    /// A screen's name, or `plugin:NAME`.
    pub fn place(text: &str) -> Self {
        match text.strip_prefix("plugin:") {
            Some(name) => Self::Plugin { name: name.to_owned() },
            None => Self::Screen { name: text.to_owned() },
        }
    }
}

#[derive(Default)]
pub struct Opened(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    /// What came before the page had loaded.
    waiting: Vec<Item>,
    page: Option<Channel<Item>>,
}

impl Opened {
    pub fn add(&self, items: impl IntoIterator<Item = Item>) {
        self.update(|queue| queue.waiting.extend(items));
    }

    pub fn page_closed(&self) {
        self.update(|queue| queue.page = None);
    }

    fn update(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut queue);
        if let Queue { waiting, page: Some(page) } = &mut *queue {
            waiting.retain(|item| page.send(item.clone()).is_err());
        }
    }
}

#[tauri::command]
pub fn watch_opened(opened: State<'_, Opened>, channel: Channel<Item>) {
    opened.update(|queue| queue.page = Some(channel));
}
