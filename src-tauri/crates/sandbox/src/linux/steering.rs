//! Steers every TCP connection in a sandbox to the owner's listener, whatever program makes it.
//!
//! The kernel pauses each `connect`; this reads where it was going and connects the program's socket to the
//! listener instead. It is a convenience, not the fence: the sandbox's network has no other way out, so a
//! program that fools this, by changing the address after it was read, merely reaches nothing.

use std::fs::{self, File};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::net::{SocketType, sockopt};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::GATE;
use super::names::Names;
use super::system_calls::{self, Outcome, PausedConnect};
use crate::Destination;
use crate::egress::{Screen, Steered};

pub(super) struct Steering {
    pub notifications: OwnedFd,
    pub names: Names,
    pub steered: Steered,
    pub screen: Screen,
}

impl Steering {
    /// The thread ends when the last process in the sandbox has.
    pub fn start(self) -> io::Result<()> {
        std::thread::Builder::new().name("steering".to_owned()).spawn(move || self.serve()).map(drop)
    }

    fn serve(&self) {
        loop {
            let mut waiting = [PollFd::new(&self.notifications, PollFlags::IN)];
            match poll(&mut waiting, None) {
                Ok(_) if waiting[0].revents().contains(PollFlags::IN) => {}
                Err(Errno::INTR) => continue,
                _ => return,
            }
            // Either step fails if the caller has been killed meanwhile.
            if let Ok(paused) = system_calls::next_connect(&self.notifications) {
                let outcome = self.steer(&paused).unwrap_or(Outcome::Proceed);
                let _ = system_calls::resume(&self.notifications, &paused, outcome);
            }
        }
    }

    /// `None` leaves the call to the kernel.
    fn steer(&self, paused: &PausedConnect) -> Option<Outcome> {
        let Self { notifications, names, steered, screen } = self;
        let wanted = read_address(paused)?;
        let address = match wanted.ip().to_canonical() {
            unspecified if unspecified.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            address => address,
        };
        let socket = take_socket(paused)?;
        // The thread's number may have passed to a stranger while its files were opened.
        if !system_calls::is_still_paused(notifications, paused)
            || sockopt::socket_type(&socket) != Ok(SocketType::STREAM)
        {
            return None;
        }
        if address.is_loopback() && listens_inside(paused.thread, wanted.port()) {
            return None;
        }
        let host = match address {
            IpAddr::V4(address) => names.name_at(address).unwrap_or_else(|| address.to_string()),
            IpAddr::V6(address) => format!("[{address}]"),
        };
        let destination = Destination::new(&host, wanted.port())?;
        if screen.get().is_some_and(|refuses| refuses(&destination)) {
            return Some(Outcome::Done(Err(Errno::CONNREFUSED)));
        }

        let loopback: IpAddr =
            if wanted.is_ipv6() { GATE.ip().to_ipv6_mapped().into() } else { (*GATE.ip()).into() };
        if wanted.is_ipv6() {
            let _ = sockopt::set_ipv6_v6only(&socket, false);
        }
        // Bound first, so that the listener knows the port before the connection arrives. It may be bound already.
        let _ = rustix::net::bind(&socket, &SocketAddr::new(loopback, 0));
        let port = SocketAddr::try_from(rustix::net::getsockname(&socket).ok()?).ok()?.port();
        if rustix::net::getpeername(&socket).is_ok() {
            // A signal has restarted a call that was steered already.
            return Some(Outcome::Done(Ok(())));
        }
        steered.with(|ports| ports.insert(port, destination));
        Some(Outcome::Done(rustix::net::connect(&socket, &SocketAddr::new(loopback, GATE.port()))))
    }
}

fn read_address(paused: &PausedConnect) -> Option<SocketAddr> {
    let mut raw = [0; 24];
    let length = raw.len().min(paused.address_length);
    File::open(format!("/proc/{}/mem", paused.thread))
        .ok()?
        .read_exact_at(&mut raw[..length], paused.address)
        .ok()?;
    let port = u16::from_be_bytes([raw[2], raw[3]]);
    let address: IpAddr = match i32::from(u16::from_ne_bytes([raw[0], raw[1]])) {
        libc::AF_INET if length >= 8 => Ipv4Addr::from(<[u8; 4]>::try_from(&raw[4..8]).ok()?).into(),
        libc::AF_INET6 if length == 24 => Ipv6Addr::from(<[u8; 16]>::try_from(&raw[8..]).ok()?).into(),
        _ => return None,
    };
    Some(SocketAddr::new(address, port))
}

fn take_socket(paused: &PausedConnect) -> Option<OwnedFd> {
    let status = fs::read(format!("/proc/{}/status", paused.thread)).ok()?;
    let status = String::from_utf8_lossy(&status);
    let process = status.lines().find_map(|line| line.strip_prefix("Tgid:"))?.trim().parse().ok()?;
    let process = pidfd_open(Pid::from_raw(process)?, PidfdFlags::empty()).ok()?;
    pidfd_getfd(process, paused.socket, PidfdGetfdFlags::empty()).ok()
}

/// A program's own servers, such as a browser's debugging port, are reached directly.
fn listens_inside(thread: u32, port: u16) -> bool {
    const LISTENING: &str = "0A";
    let local = format!(":{port:04X}");
    ["tcp", "tcp6"].iter().any(|table| {
        fs::read_to_string(format!("/proc/{thread}/net/{table}")).unwrap_or_default().lines().any(|row| {
            let mut fields = row.split_whitespace();
            fields.nth(1).is_some_and(|address| address.ends_with(&local)) && fields.nth(1) == Some(LISTENING)
        })
    })
}
