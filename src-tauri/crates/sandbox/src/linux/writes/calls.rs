//! Reads a system call that makes, changes or removes a file. Each path is read from the program once.

use rustix::fs::{AtFlags, Mode, OFlags, RenameFlags};

use crate::linux::caller::{RENAMEAT, read_path};
use crate::linux::system_calls::Paused;

/// Paths are absolute, and spelled as the program spells them. The `mode` of a node also holds the kind of file.
pub(super) enum Change {
    Open { path: Vec<u8>, flags: OFlags, mode: Mode },
    Truncate { path: Vec<u8>, length: u64 },
    SetMode { path: Vec<u8> },
    MakeFolder { path: Vec<u8>, mode: Mode },
    MakeNode { path: Vec<u8>, mode: u32 },
    Symlink { target: Vec<u8>, path: Vec<u8> },
    Link { from: Vec<u8>, to: Vec<u8>, follows: bool },
    Remove { path: Vec<u8>, flags: AtFlags },
    Rename { from: Vec<u8>, to: Vec<u8>, flags: RenameFlags },
}

pub(super) const CALLS: &[i64] = &[
    libc::SYS_openat,
    libc::SYS_truncate,
    libc::SYS_fchmodat,
    libc::SYS_mkdirat,
    libc::SYS_mknodat,
    libc::SYS_symlinkat,
    libc::SYS_linkat,
    libc::SYS_unlinkat,
    RENAMEAT,
    libc::SYS_renameat2,
];

#[cfg(target_arch = "x86_64")]
pub(super) const OLDER_CALLS: &[i64] = &[
    libc::SYS_open,
    libc::SYS_creat,
    libc::SYS_chmod,
    libc::SYS_mkdir,
    libc::SYS_mknod,
    libc::SYS_symlink,
    libc::SYS_link,
    libc::SYS_unlink,
    libc::SYS_rmdir,
    libc::SYS_rename,
];
#[cfg(not(target_arch = "x86_64"))]
pub(super) const OLDER_CALLS: &[i64] = &[];

/// `None` for any other call. For one that only reads, nothing is read from the program.
pub(super) fn read(paused: &Paused<'_>) -> Option<Change> {
    let (call, arguments) = in_newest_form(paused.call, paused.arguments);
    let paused = &paused.with_arguments(arguments);
    let path = |folder: usize| read_path(paused, (Some(folder), folder + 1));
    let number = |index: usize| arguments[index] as u32;
    let mode = |index: usize| Mode::from_raw_mode(number(index) & 0o7777);
    Some(match call {
        libc::SYS_openat => {
            let flags = OFlags::from_bits_retain(number(2));
            let writes = flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::TRUNC | OFlags::CREATE);
            if !writes || flags.contains(OFlags::PATH) {
                return None;
            }
            Change::Open { path: path(0)?, flags, mode: mode(3) }
        }
        libc::SYS_truncate => Change::Truncate { path: read_path(paused, (None, 0))?, length: arguments[1] },
        libc::SYS_fchmodat => Change::SetMode { path: path(0)? },
        libc::SYS_mkdirat => Change::MakeFolder { path: path(0)?, mode: mode(2) },
        libc::SYS_mknodat => Change::MakeNode { path: path(0)?, mode: number(2) },
        libc::SYS_symlinkat => Change::Symlink { target: paused.read_text(arguments[0])?, path: path(1)? },
        libc::SYS_linkat => {
            let flags = AtFlags::from_bits_retain(number(4));
            let (from, follows) = match path(0) {
                Some(from) => (from, flags.contains(AtFlags::SYMLINK_FOLLOW)),
                None if flags.contains(AtFlags::EMPTY_PATH) => {
                    (format!("/proc/self/fd/{}", number(0)).into_bytes(), true)
                }
                None => return None,
            };
            Change::Link { from, to: path(2)?, follows }
        }
        libc::SYS_unlinkat => Change::Remove { path: path(0)?, flags: AtFlags::from_bits_retain(number(2)) },
        libc::SYS_renameat2 => {
            Change::Rename { from: path(0)?, to: path(2)?, flags: RenameFlags::from_bits_retain(number(4)) }
        }
        _ => return None,
    })
}

fn in_newest_form(call: i64, arguments: [u64; 6]) -> (i64, [u64; 6]) {
    let [first, second, third, fourth, ..] = arguments;
    if call == RENAMEAT {
        return (libc::SYS_renameat2, [first, second, third, fourth, 0, 0]);
    }
    #[cfg(target_arch = "x86_64")]
    {
        const HERE: u64 = libc::AT_FDCWD as u64;
        const CREATE: u64 = (libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC) as u64;
        let here = |call, one, two| (call, [HERE, first, one, two, 0, 0]);
        match call {
            libc::SYS_open => return here(libc::SYS_openat, second, third),
            libc::SYS_creat => return here(libc::SYS_openat, CREATE, second),
            libc::SYS_chmod => return here(libc::SYS_fchmodat, second, 0),
            libc::SYS_mkdir => return here(libc::SYS_mkdirat, second, 0),
            libc::SYS_mknod => return here(libc::SYS_mknodat, second, third),
            libc::SYS_symlink => return (libc::SYS_symlinkat, [first, HERE, second, 0, 0, 0]),
            libc::SYS_link => return here(libc::SYS_linkat, HERE, second),
            libc::SYS_unlink => return here(libc::SYS_unlinkat, 0, 0),
            libc::SYS_rmdir => return here(libc::SYS_unlinkat, libc::AT_REMOVEDIR as u64, 0),
            libc::SYS_rename => return here(libc::SYS_renameat2, HERE, second),
            _ => {}
        }
    }
    (call, arguments)
}
