//! Opens a file for a program.

use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::places::{Place, by_descriptor};
use crate::linux::system_calls::{Outcome, Paused};

const PIPE_RETRY: Duration = Duration::from_millis(5);

pub(super) fn open(place: &Place, flags: OFlags, mode: Mode) -> rustix::io::Result<OwnedFd> {
    rustix::fs::openat(&place.folder, &place.name, flags | OFlags::NOFOLLOW | OFlags::CLOEXEC, mode)
}

/// Waits for a reader, but no longer than the caller lives.
pub(super) fn open_pipe(paused: &Paused<'_>, pipe: &OwnedFd, flags: OFlags) -> Outcome {
    let at_once = (flags - OFlags::NOFOLLOW - OFlags::CREATE) | OFlags::NONBLOCK | OFlags::CLOEXEC;
    loop {
        let file = rustix::fs::open(by_descriptor(pipe), at_once, Mode::empty());
        match file.and_then(|file| rustix::fs::fcntl_setfl(&file, flags).map(|()| file)) {
            Ok(file) => return Outcome::Opened(file, flags),
            Err(Errno::NXIO) if paused.is_valid() => std::thread::sleep(PIPE_RETRY),
            Err(errno) => return Outcome::Done(Err(errno)),
        }
    }
}
