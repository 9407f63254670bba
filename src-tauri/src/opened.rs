//! Files that the user opened or dropped, on their way to a review. Each is handed over once.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use tauri::State;
use tauri::ipc::Channel;

#[derive(Default)]
pub struct Opened(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    /// Files that came before the page had loaded.
    waiting: Vec<String>,
    page: Option<Channel<String>>,
}

impl Opened {
    pub fn add(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.update(|queue| queue.waiting.extend(files.into_iter().map(source)));
    }

    fn update(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut queue);
        if let Queue { waiting, page: Some(page) } = &mut *queue {
            waiting.retain(|file| page.send(file.clone()).is_err());
        }
    }
}

/// A signature stands for the file that it signs, since people drop both together.
fn source(mut file: PathBuf) -> String {
    if file.extension().is_some_and(|extension| extension == "minisig") {
        file.set_extension("");
    }
    file.to_string_lossy().into_owned()
}

#[tauri::command]
pub fn watch_opened(opened: State<'_, Opened>, channel: Channel<String>) {
    opened.update(|queue| queue.page = Some(channel));
}
