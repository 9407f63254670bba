//! A process that outlives its owner just long enough to kill the owner's process groups.
//!
//! The owner writes `+GROUP` and `-GROUP` lines to its standard input. The system closes that pipe
//! however the owner ends, `kill -9` included.

use std::collections::HashSet;
use std::io::{self, BufRead, PipeWriter, Write};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use tokio::process::Command;

pub(crate) struct Watchdog(PipeWriter);

impl Watchdog {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.arg(owner_tag()).stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
        crate::spawn_detached(command)?;
        Ok(Self(writer))
    }

    pub fn watch(&self, group: u32) {
        self.tell(&format!("+{group}\n"));
    }

    pub fn forget(&self, group: u32) {
        self.tell(&format!("-{group}\n"));
    }

    fn tell(&self, line: &str) {
        // A watchdog that someone has killed is no reason to stop serving.
        let _ = (&self.0).write_all(line.as_bytes());
    }
}

/// The start of every tag that this process gives to a tree.
pub(crate) fn owner_tag() -> &'static str {
    static TAG: LazyLock<String> = LazyLock::new(|| {
        format!("{}.{}.", std::process::id(), UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos())
    });
    &TAG
}

/// The watchdog's whole life. Its last argument is its owner's tag.
pub fn run_watchdog() {
    let mut groups = HashSet::new();
    for change in io::stdin().lock().lines().map_while(Result::ok).filter_map(|line| line.parse::<i32>().ok())
    {
        if change > 0 {
            groups.insert(change);
        } else {
            groups.remove(&change.saturating_neg());
        }
    }
    // On Windows a job object has already ended them.
    #[cfg(unix)]
    for group in groups.into_iter().filter_map(rustix::process::Pid::from_raw) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    if let Some(tag) = std::env::args().nth(2).filter(|tag| !tag.is_empty()) {
        crate::strays::kill(&tag);
    }
}
