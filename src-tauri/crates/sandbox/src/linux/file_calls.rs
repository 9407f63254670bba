//! Reads the system calls that name a file, so that a refused one can be explained.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Arc;

use rustix::fs::OFlags;
use rustix::io::Errno;

use super::caller::{PathAt, RENAMEAT, read_path};
use super::remount::Mounts;
use super::saves::Saves;
use super::system_calls::{Outcome, Paused};
use super::writes::Writes;
use crate::Observer;
use crate::verdict::Intent;

#[derive(Clone, Copy)]
enum Shape {
    /// The flags and the mode follow the path.
    Open,
    Look,
    Enter,
    /// The access that it asks about follows the path.
    Check,
    MakeFolder,
    MakeLink,
    Remove,
    Truncate,
    SetAttributes,
    Rename {
        to: PathAt,
    },
}

const AT: PathAt = (Some(0), 1);

const CALLS: &[(i64, PathAt, Shape)] = &[
    (libc::SYS_openat, AT, Shape::Open),
    (libc::SYS_newfstatat, AT, Shape::Look),
    (libc::SYS_statx, AT, Shape::Look),
    (libc::SYS_faccessat, AT, Shape::Check),
    (libc::SYS_faccessat2, AT, Shape::Check),
    (libc::SYS_chdir, (None, 0), Shape::Enter),
    (libc::SYS_execve, (None, 0), Shape::Look),
    (libc::SYS_mkdirat, AT, Shape::MakeFolder),
    (libc::SYS_symlinkat, (Some(1), 2), Shape::MakeLink),
    (libc::SYS_linkat, (Some(2), 3), Shape::MakeLink),
    (libc::SYS_unlinkat, AT, Shape::Remove),
    (libc::SYS_truncate, (None, 0), Shape::Truncate),
    (libc::SYS_fchmodat, AT, Shape::SetAttributes),
    (libc::SYS_fchownat, AT, Shape::SetAttributes),
    (RENAMEAT, AT, Shape::Rename { to: (Some(2), 3) }),
    (libc::SYS_renameat2, AT, Shape::Rename { to: (Some(2), 3) }),
];

#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[(i64, PathAt, Shape)] = &[
    (libc::SYS_open, (None, 0), Shape::Open),
    (libc::SYS_stat, (None, 0), Shape::Look),
    (libc::SYS_access, (None, 0), Shape::Check),
    (libc::SYS_mkdir, (None, 0), Shape::MakeFolder),
    (libc::SYS_symlink, (None, 1), Shape::MakeLink),
    (libc::SYS_link, (None, 1), Shape::MakeLink),
    (libc::SYS_unlink, (None, 0), Shape::Remove),
    (libc::SYS_rmdir, (None, 0), Shape::Remove),
    (libc::SYS_chmod, (None, 0), Shape::SetAttributes),
    (libc::SYS_chown, (None, 0), Shape::SetAttributes),
    (libc::SYS_rename, (None, 0), Shape::Rename { to: (None, 1) }),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[(i64, PathAt, Shape)] = &[];

/// Each call to pause, with the argument whose flags can exempt it.
///
/// `fstat` and `lstat` are exempt. They are most of the calls of a walk through a tree, and its `open` is seen anyway.
pub(super) fn watched() -> impl Iterator<Item = (i64, Option<(u32, u32)>)> {
    let exempt = (libc::AT_EMPTY_PATH | libc::AT_SYMLINK_NOFOLLOW) as u32;
    CALLS.iter().chain(OLDER_CALLS).map(move |(call, ..)| match *call {
        libc::SYS_newfstatat => (*call, Some((3, exempt))),
        libc::SYS_statx => (*call, Some((2, exempt))),
        _ => (*call, None),
    })
}

pub(super) struct FileCalls {
    pub observer: Observer,
    pub mounts: Arc<Mounts>,
    pub saves: Saves,
    /// `None` if the program has no folder to write in, or nothing is seen.
    pub writes: Option<Writes>,
}

impl FileCalls {
    /// `None` leaves the call to the kernel.
    pub fn answer(&mut self, paused: &Paused<'_>) -> Option<Outcome> {
        self.observe(paused).or_else(|| self.writes.as_mut()?.perform(paused))
    }

    fn observe(&mut self, paused: &Paused<'_>) -> Option<Outcome> {
        let (_, at, shape) = *CALLS.iter().chain(OLDER_CALLS).find(|(call, ..)| *call == paused.call)?;
        let flags = OFlags::from_bits_retain(paused.arguments[at.1 + 1] as u32);
        let intent = match shape {
            Shape::Open => intent_of(flags),
            Shape::Check if paused.arguments[at.1 + 1] as i32 & libc::W_OK != 0 => Intent::Change,
            Shape::Look | Shape::Check => Intent::Look,
            Shape::Enter => Intent::Enter,
            Shape::MakeFolder => Intent::CreateFolder,
            Shape::MakeLink => Intent::CreateFile,
            Shape::Remove | Shape::Truncate | Shape::SetAttributes | Shape::Rename { .. } => Intent::Change,
        };
        // Mounts are restored first, so that a protected file which has just been replaced is not writable meanwhile.
        if intent.writes() && self.mounts.restore().is_err() {
            return Some(Outcome::Done(Err(Errno::ROFS)));
        }
        let (view, spelled) = (self.observer.view(), read_path(paused, at)?);
        if !intent.writes() && view.is_surely_readable(&spelled) {
            return None;
        }
        let normalize = |path| view.normalize(&PathBuf::from(OsString::from_vec(path)));
        let path = normalize(spelled);
        // Mounts are restored first, so that a credential store which has just appeared is covered by now.
        if view.is_in_hidden_store(&path) && self.mounts.restore().is_err() {
            return Some(Outcome::Done(Err(Errno::ACCESS)));
        }
        let new_name =
            if let Shape::Rename { to } = shape { Some(normalize(read_path(paused, to)?)) } else { None };

        let saved = match (shape, &new_name) {
            (Shape::Open, _) if intent.writes() => {
                self.saves.open(paused, &path, flags, paused.arguments[at.1 + 2])
            }
            (Shape::MakeFolder, _) => self.saves.make_folder(paused, &path, paused.arguments[at.1 + 1]),
            (Shape::Remove, _) => self.saves.remove(paused, &path),
            (Shape::SetAttributes, _) => self.saves.set_attributes(&path),
            (Shape::Check, _) if intent.writes() => self.saves.check_writable(&path),
            (_, Some(to)) if paused.call != libc::SYS_renameat2 || paused.arguments[4] == 0 => {
                self.saves.rename(paused, &path, to, self.writes.as_mut())
            }
            _ => None,
        };
        if saved.is_some() {
            return saved;
        }
        let errno = match intent.writes() {
            true => Errno::ROFS,
            false if view.is_gone(&path, intent) => Errno::NOENT,
            false => Errno::ACCESS,
        };
        let mut must_fail = false;
        for (path, intent) in [(path, intent)].into_iter().chain(new_name.map(|to| (to, Intent::CreateFile)))
        {
            if !(intent.writes() && self.saves.is_in_new_folder(&path)) {
                let verdict = view.judge(&path, intent);
                must_fail |= verdict.must_fail;
                self.observer.note(verdict);
            }
        }
        must_fail.then_some(Outcome::Done(Err(errno)))
    }
}

fn intent_of(flags: OFlags) -> Intent {
    if flags.contains(OFlags::TMPFILE) || flags.contains(OFlags::PATH) {
        Intent::Look
    } else if flags.contains(OFlags::CREATE) {
        Intent::CreateFile
    } else if flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::TRUNC) {
        Intent::Change
    } else {
        Intent::Read
    }
}
