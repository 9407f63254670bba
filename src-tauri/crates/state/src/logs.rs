//! One log per plugin, as JSON lines. Secrets are masked before anything is written.

use std::collections::VecDeque;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

use plugyard_api::{Error, Event, LogLine, LogOrigin, LogPage, Result};

use crate::events::Events;
use crate::mask::Mask;
use crate::sync::{lock, step_aside};

/// A full log becomes the previous one, so a plugin holds at most twice this.
const MAX_LOG_BYTES: u64 = 10 * 1024 * 1024;
const MAX_LINE_BYTES: usize = 8 * 1024;
const TAIL_LINES: usize = 15;
/// More of a plugin's lines than this between two events are counted, not written.
const MAX_BURST_LINES: usize = 1000;
/// A burst of lines gives one event.
const ANNOUNCE_DELAY: Duration = Duration::from_millis(100);
/// Past this many unwritten lines, a stalled disk costs lines rather than memory.
const MAX_WAITING_LINES: usize = 4 * MAX_BURST_LINES;

/// Work on the files. One thread does all of it in order, so that no call waits for the disk.
type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Logs {
    folder: PathBuf,
    events: Events,
    jobs: mpsc::SyncSender<Job>,
}

impl Logs {
    pub fn start(folder: PathBuf, events: Events) -> Result<Self> {
        let (jobs, inbox) = mpsc::sync_channel::<Job>(MAX_WAITING_LINES);
        std::thread::Builder::new()
            .name("logs".to_owned())
            .spawn(move || inbox.into_iter().for_each(|job| job()))?;
        Ok(Self { folder, events, jobs })
    }

    pub fn writer(&self, plugin: &str, mask: Mask) -> LogWriter {
        let (path, events, jobs) = (self.path(plugin), self.events.clone(), self.jobs.clone());
        LogWriter(Arc::new(Writer {
            plugin: plugin.to_owned(),
            path,
            mask,
            events,
            jobs,
            state: Mutex::default(),
        }))
    }

    /// Returns once every line so far is written.
    pub fn flush(&self) {
        let (done, written) = mpsc::channel::<()>();
        step_aside(|| self.jobs.send(Box::new(|| drop(done))).map(|()| written.recv())).ok();
    }

    /// A cursor is an offset in the current file. One past its end means that the log has rotated.
    pub fn read(&self, plugin: &str, after: Option<u32>, limit: usize) -> Result<LogPage> {
        self.flush();
        let path = self.path(plugin);
        let length = fs_err::metadata(&path).map_or(0, |file| file.len());
        let start = after.map_or(0, u64::from);
        let rotated = start > length;
        let limit = if after.is_some() { usize::MAX } else { limit };
        let (current, cursor) = read_lines(&path, if rotated { 0 } else { start }, limit)?;
        let mut lines = Vec::new();
        if rotated || (after.is_none() && current.len() < limit) {
            lines = read_lines(&previous(&path), start, limit - current.len())?.0;
        }
        lines.extend(current);
        Ok(LogPage { lines, cursor: u32::try_from(cursor).unwrap_or(u32::MAX) })
    }

    /// For a value that has become a secret since it was logged.
    pub fn mask_again(&self, plugin: &str, mask: &Mask) -> Result<()> {
        self.flush();
        let path = self.path(plugin);
        for file in [previous(&path), path] {
            let (lines, _) = read_lines(&file, 0, usize::MAX)?;
            if lines.iter().any(|line| mask.apply(&line.text) != line.text) {
                let mut bytes = Vec::new();
                for line in lines {
                    serde_json::to_writer(&mut bytes, &LogLine { text: mask.apply(&line.text), ..line })?;
                    bytes.push(b'\n');
                }
                crate::whole_file::write_private(&file, &bytes)?;
            }
        }
        Ok(())
    }

    pub fn delete(&self, plugin: &str) {
        self.flush();
        let path = self.path(plugin);
        let _ = (fs_err::remove_file(previous(&path)), fs_err::remove_file(&path));
    }

    fn path(&self, plugin: &str) -> PathBuf {
        self.folder.join(format!("{plugin}.log"))
    }
}

fn previous(path: &Path) -> PathBuf {
    path.with_extension("log.1")
}

/// The last `limit` whole lines from `start` on, and the offset after them.
fn read_lines(path: &Path, start: u64, limit: usize) -> Result<(Vec<LogLine>, u64)> {
    let Ok(mut file) = fs_err::File::open(path) else { return Ok((Vec::new(), 0)) };
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut bytes)?;
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
    let newest_first =
        bytes.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    let mut lines: Vec<_> = newest_first.take(limit).collect();
    lines.reverse();
    Ok((lines, start + bytes.len() as u64))
}

/// Writes for one run of a plugin, and remembers its last words for error messages.
#[derive(Clone)]
pub struct LogWriter(Arc<Writer>);

struct Writer {
    plugin: String,
    path: PathBuf,
    mask: Mask,
    events: Events,
    jobs: mpsc::SyncSender<Job>,
    state: Mutex<WriterState>,
}

#[derive(Default)]
struct WriterState {
    tail: VecDeque<String>,
    /// The lines since the last event.
    burst: usize,
}

impl LogWriter {
    pub fn mask(&self) -> &Mask {
        &self.0.mask
    }

    pub fn note(&self, text: &str) {
        self.write(LogOrigin::Plugyard, text);
    }

    pub fn output(&self, text: &[u8]) {
        self.write(LogOrigin::Plugin, String::from_utf8_lossy(text).trim_end());
    }

    /// Notes a failure, and returns it masked, with the plugin's last words.
    pub fn report(&self, mut error: Error) -> Error {
        error.message = self.0.mask.apply(&error.message);
        self.note(&error.message);
        error.with_output(&lock(&self.0.state).tail.make_contiguous().join("\n"))
    }

    fn write(&self, origin: LogOrigin, text: &str) {
        // Cutting first could leave half a secret that the mask no longer knows.
        let mut text = self.0.mask.apply(text);
        if text.len() > MAX_LINE_BYTES {
            text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
            text.push_str("… [cut]");
        }
        let mut state = lock(&self.0.state);
        if origin == LogOrigin::Plugin && !text.is_empty() {
            if state.tail.len() == TAIL_LINES {
                state.tail.pop_front();
            }
            state.tail.push_back(text.clone());
        }
        state.burst += 1;
        if state.burst <= MAX_BURST_LINES || origin == LogOrigin::Plugyard {
            self.append(origin, text);
        }
        if state.burst == 1 {
            tokio::spawn(self.clone().end_burst());
        }
    }

    async fn end_burst(self) {
        tokio::time::sleep(ANNOUNCE_DELAY).await;
        let mut state = lock(&self.0.state);
        if let left_out @ 1.. = std::mem::take(&mut state.burst).saturating_sub(MAX_BURST_LINES) {
            self.append(LogOrigin::Plugyard, format!("It wrote too fast, so {left_out} lines are left out."));
        }
        self.0.events.announce(Event::LogsChanged { name: self.0.plugin.clone() });
    }

    fn append(&self, origin: LogOrigin, text: String) {
        let (path, time) =
            (self.0.path.clone(), humantime::format_rfc3339_millis(SystemTime::now()).to_string());
        // A full or stalled disk costs the log, not the plugin.
        let _ =
            self.0.jobs.try_send(Box::new(move || drop(append_line(&path, &LogLine { time, origin, text }))));
    }
}

fn append_line(path: &Path, line: &LogLine) -> Result<()> {
    if fs_err::metadata(path).is_ok_and(|file| file.len() > MAX_LOG_BYTES) {
        fs_err::rename(path, previous(path))?;
    }
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    Ok(fs_err::OpenOptions::new().create(true).append(true).open(path)?.write_all(&bytes)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_follower_misses_nothing_across_a_rotation() {
        let folder = tempfile::tempdir().unwrap();
        let logs = Logs::start(folder.path().to_owned(), Events::default()).unwrap();
        let writer = logs.writer("a", Mask::default());
        let (mut cursor, mut seen) = (0, 0);
        for _ in 0..14 {
            (0..100).for_each(|_| writer.note(&"x".repeat(9000)));
            let page = logs.read("a", Some(cursor), 0).unwrap();
            (cursor, seen) = (page.cursor, seen + page.lines.len());
        }
        assert_eq!(seen, 1400);
        assert!(fs_err::metadata(logs.path("a")).unwrap().len() < MAX_LOG_BYTES + 9000);
        assert_eq!(logs.read("a", None, 250).unwrap().lines.len(), 250);
    }
}
