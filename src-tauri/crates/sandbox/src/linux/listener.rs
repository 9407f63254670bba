//! The thread that answers for each system call which the kernel pauses in a sandbox.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::file_calls::FileCalls;
use super::ports::Ports;
use super::steering::Steering;
use super::system_calls::{self, Outcome};

pub(super) struct Listener {
    pub notifications: OwnedFd,
    pub steering: Steering,
    pub ports: Ports,
    pub files: FileCalls,
}

impl Listener {
    /// The thread ends when the last process in the sandbox has.
    pub fn start(mut self) -> io::Result<()> {
        system_calls::switch_directly(&self.notifications);
        std::thread::Builder::new().name("sandbox-calls".to_owned()).spawn(move || self.serve()).map(drop)
    }

    fn serve(&mut self) {
        let Self { notifications, steering, ports, files } = self;
        loop {
            let mut waiting = [PollFd::new(notifications, PollFlags::IN)];
            match poll(&mut waiting, None) {
                Ok(_) if waiting[0].revents().contains(PollFlags::IN) => {}
                Err(Errno::INTR) => continue,
                _ => return,
            }
            // Either step fails if the caller has been killed meanwhile.
            if let Ok(paused) = system_calls::next_paused(notifications) {
                let outcome = match paused.call {
                    libc::SYS_connect => steering.steer(&paused),
                    libc::SYS_bind | libc::SYS_listen => ports.open(&paused),
                    _ => files.answer(&paused),
                };
                let _ = paused.resume(outcome.unwrap_or(Outcome::Proceed));
            }
        }
    }
}
