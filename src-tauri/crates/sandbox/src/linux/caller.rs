//! Reads what the arguments of a paused call point to in the program that made it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::system_calls::Paused;

/// The same number on every architecture that has no older calls.
pub(super) const RENAMEAT: i64 = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// Where a call has a path: the argument with the folder that it is relative to, if any, and its own.
pub(super) type PathAt = (Option<usize>, usize);

/// Reads a call's path, as an absolute path in the sandbox.
pub(super) fn read_path(paused: &Paused<'_>, (folder, path): PathAt) -> Option<Vec<u8>> {
    let path = paused.read_text(paused.arguments[path])?;
    if *path.first()? == b'/' {
        return Some(path);
    }
    let link = match folder.map(|index| paused.arguments[index] as i32) {
        None | Some(libc::AT_FDCWD) => format!("/proc/{}/cwd", paused.thread),
        Some(descriptor) => format!("/proc/{}/fd/{descriptor}", paused.thread),
    };
    let folder = std::fs::read_link(link).ok().filter(|folder| folder.is_absolute())?;
    Some([folder.into_os_string().into_vec(), path].join(&b'/'))
}

/// Reads the address of a `connect` or a `bind`.
pub(super) fn read_address(paused: &Paused<'_>) -> Option<SocketAddr> {
    let mut raw = [0; 24];
    let length = raw.len().min(paused.arguments[2] as u32 as usize);
    paused.read(paused.arguments[1], &mut raw[..length])?;
    let port = u16::from_be_bytes([raw[2], raw[3]]);
    let address: IpAddr = match i32::from(u16::from_ne_bytes([raw[0], raw[1]])) {
        libc::AF_INET if length >= 8 => Ipv4Addr::from(<[u8; 4]>::try_from(&raw[4..8]).ok()?).into(),
        libc::AF_INET6 if length == 24 => Ipv6Addr::from(<[u8; 16]>::try_from(&raw[8..]).ok()?).into(),
        _ => return None,
    };
    Some(SocketAddr::new(address, port))
}

/// The socket that is the call's first argument.
pub(super) fn take_socket(paused: &Paused<'_>) -> Option<OwnedFd> {
    let process = status_field(paused, "Tgid:")?.parse().ok()?;
    let process = pidfd_open(Pid::from_raw(process)?, PidfdFlags::empty()).ok()?;
    pidfd_getfd(process, paused.arguments[0] as i32, PidfdGetfdFlags::empty())
        .ok()
        .filter(|_| paused.is_valid())
}

/// A field of the caller's `/proc/PID/status`. `name` ends with its colon.
pub(super) fn status_field(paused: &Paused<'_>, name: &str) -> Option<String> {
    let status = std::fs::read(format!("/proc/{}/status", paused.thread)).ok()?;
    Some(String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix(name))?.trim().to_owned())
}
