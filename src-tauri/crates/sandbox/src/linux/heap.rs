//! Gives memory back after work rather than during it, where faulting it in again would slow each message.

use std::io;
use std::sync::mpsc;
use std::time::Duration;

use super::system_calls::trim_heap;

const DELAY: Duration = Duration::from_secs(1);

/// Returns what to call on any work. The heap is trimmed a moment later, and never while nothing happens.
pub fn heap_trimmer() -> io::Result<impl Fn() + Send + Sync + 'static> {
    // With no room, a note is taken only while the thread waits for one.
    let (note, notes) = mpsc::sync_channel(0);
    std::thread::Builder::new().name("heap".to_owned()).spawn(move || {
        while notes.recv().is_ok() {
            std::thread::sleep(DELAY);
            trim_heap();
        }
    })?;
    Ok(move || _ = note.try_send(()))
}
