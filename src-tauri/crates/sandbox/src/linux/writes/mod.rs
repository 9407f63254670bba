//! Does a program's writes for it, but for those that would make or change something protected.
//!
//! A mount can only protect what exists and was found at the start. So Landlock refuses every write of a program
//! that has a folder to write in, and this does the permitted ones in its place. It judges the folder that it
//! has opened and writes in that same one, so a program that changes a path meanwhile gains nothing. A call
//! that is left to the kernel fails there, unless it is for a device or a pipe.

mod calls;
mod opening;
mod places;
mod repositories;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, RenameFlags};
use rustix::io::Errno;
use rustix::thread::{CapabilitySet, CapabilitySets};
use serde::{Deserialize, Serialize};

use self::calls::Change;
use self::opening::{open, open_pipe};
use self::places::{Place, Target, Tree, by_descriptor};
use self::repositories::OwnRepositories;
use super::caller::status_field;
use super::system_calls::{self, Outcome, Paused};
use crate::policy::is_system_interface;
use crate::protected::write_rules::{Act, Ruling, WriteRules};
use crate::verdict::Verdict;
use crate::{Access, Observer, Policy, Refusal, Relevance, lock};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Control {
    /// The mounts alone decide.
    None,
    /// Without Landlock, the kernel does a write after it was judged here. A program can win that race.
    Judged,
    Performed,
}

impl Control {
    pub fn for_sandbox(policy: &Policy, steering: bool) -> Self {
        if !(steering && policy.is_observed && policy.writable().any(|path| path.is_dir())) {
            Self::None
        } else if super::can_refuse_writes() {
            Self::Performed
        } else {
            Self::Judged
        }
    }
}

/// Each call to pause, none with flags that exempt it.
pub(super) fn watched(control: Control) -> impl Iterator<Item = (i64, Option<(u32, u32)>)> {
    let calls = calls::CALLS.iter().chain(calls::OLDER_CALLS).chain(&[libc::SYS_openat2]);
    calls.filter(move |_| control != Control::None).map(|call| (*call, None))
}

pub(super) struct Writes {
    control: Control,
    rules: WriteRules,
    observer: Observer,
    /// The program's data folder and temp folder.
    own: Vec<PathBuf>,
    /// Opened at the first write.
    tree: Option<Arc<Tree>>,
    repositories: OwnRepositories,
    /// Held from judging a write until it is done, by all sandboxes with the same data.
    turn: Arc<Mutex<()>>,
}

/// Why a write is not done.
enum Stop {
    /// The kernel gives the answer.
    Left,
    Failed(Errno),
}

impl From<Errno> for Stop {
    fn from(errno: Errno) -> Self {
        Self::Failed(errno)
    }
}

impl Writes {
    pub fn new(policy: &Policy, control: Control, observer: Observer) -> Option<Self> {
        if control == Control::None {
            return None;
        }
        let own = policy.own_data.iter().chain(&policy.own_temp).cloned().collect();
        let (protected, grants) = (observer.view().protected.clone(), policy.writable().cloned().collect());
        let rules = WriteRules::new(protected, grants, policy.real_credential_stores());
        let (turn, repositories) = (turn_for(&policy.own_data), OwnRepositories::default());
        Some(Self { control, rules, observer, own, tree: None, repositories, turn })
    }

    /// `None` leaves the call to the kernel.
    pub fn perform(&mut self, paused: &Paused<'_>) -> Option<Outcome> {
        if paused.call == libc::SYS_openat2 {
            // The flags of `openat2` are in memory. Callers fall back on `openat`, as on an older kernel.
            return Some(Outcome::Done(Err(Errno::NOSYS)));
        }
        let change = calls::read(paused)?;
        match self.as_program(paused, |writes, tree| writes.change(paused, tree, change))? {
            Ok(outcome) => Some(outcome),
            Err(Stop::Failed(errno)) => Some(Outcome::Done(Err(errno))),
            Err(Stop::Left) => None,
        }
    }

    /// Opens a regular file that the program may remove, and removes its name.
    pub fn take_file(&mut self, paused: &Paused<'_>, path: &Path) -> Option<File> {
        self.as_program(paused, |writes, tree| {
            let place = tree.place(paused.thread, path.as_os_str().as_encoded_bytes())?;
            (place.kind == Some(FileType::RegularFile) && !place.is_mount_point).then_some(())?;
            writes.check(tree, &place, Act::Remove).ok()?;
            let file = open(&place, OFlags::RDONLY, Mode::empty()).ok()?;
            rustix::fs::unlinkat(&place.folder, &place.name, AtFlags::empty()).ok().map(|()| file.into())
        })?
    }

    /// Acts with the program's umask and, like the program, with no capability.
    fn as_program<T>(&mut self, paused: &Paused<'_>, work: impl FnOnce(&mut Self, &Tree) -> T) -> Option<T> {
        let tree = match &self.tree {
            Some(tree) => tree.clone(),
            None => system_calls::separate_umask()
                .ok()
                .and(Tree::of(paused.thread, &self.observer.view().layout, &self.own))?
                .into(),
        };
        let umask = status_field(paused, "Umask:").filter(|_| paused.is_valid())?;
        let umask = Mode::from_raw_mode(u32::from_str_radix(&umask, 8).ok()?);
        self.tree = Some(tree.clone());
        rustix::process::umask(umask);
        let held = rustix::thread::capabilities(None).ok()?;
        let use_only = |effective| {
            held.effective.is_empty()
                || rustix::thread::set_capabilities(None, CapabilitySets { effective, ..held }).is_ok()
        };
        let turn = self.turn.clone();
        let _turn = lock(&turn);
        let done = use_only(CapabilitySet::empty()).then(|| work(self, &tree));
        use_only(held.effective);
        done
    }

    fn change(&mut self, paused: &Paused<'_>, tree: &Tree, change: Change) -> Result<Outcome, Stop> {
        let place = |path: &[u8]| tree.place(paused.thread, path).ok_or(Stop::Left);
        let free =
            |path: &[u8]| place(path).and_then(|place| place.kind.map_or(Ok(place), |_| Err(Stop::Left)));
        let target = |path: &[u8], follows: bool| match follows {
            true => tree.target(paused.thread, path).ok_or(Stop::Left),
            false => place(path).ok().filter(|place| !place.has_slash()).map(Target::Named).ok_or(Stop::Left),
        };
        match change {
            Change::Open { mut path, flags, mode } if flags.contains(OFlags::TMPFILE) => {
                path.extend(b"/unnamed");
                let place = place(&path)?;
                self.check_reach(&place)?;
                self.take_over()?;
                let file = rustix::fs::openat(&place.folder, ".", flags | OFlags::CLOEXEC, mode)?;
                return Ok(Outcome::Opened(file, flags));
            }
            Change::Open { path, flags, mode } => {
                let follows = !flags.contains(OFlags::NOFOLLOW) && !flags.contains(MUST_BE_NEW);
                return self.open(paused, tree, target(&path, follows)?, flags, mode);
            }
            Change::Truncate { path, length } => {
                let Target::Named(place) = target(&path, true)? else { return Err(Stop::Left) };
                if place.kind != Some(FileType::RegularFile) {
                    return Err(Stop::Left);
                }
                self.check(tree, &place, Act::Write)?;
                self.take_over()?;
                rustix::fs::ftruncate(open(&place, OFlags::WRONLY, Mode::empty())?, length)?
            }
            Change::SetMode { path } => {
                // Landlock has no say in a file's mode, so the kernel sets it.
                if let Target::Named(place) = target(&path, true)?
                    && place.kind == Some(FileType::RegularFile)
                {
                    self.check(tree, &place, Act::Remove)?;
                }
                return Err(Stop::Left);
            }
            Change::MakeFolder { path, mode } => {
                let place = free(&path)?;
                self.check(tree, &place, Act::MakeFolder)?;
                self.take_over()?;
                rustix::fs::mkdirat(&place.folder, &place.name, mode)?
            }
            Change::MakeNode { path, mode } => {
                let place = free(&path)?;
                self.check(tree, &place, Act::Write)?;
                self.take_over()?;
                let kind = match FileType::from_raw_mode(mode) {
                    FileType::Unknown => FileType::RegularFile,
                    FileType::CharacterDevice | FileType::BlockDevice => return Err(Errno::PERM.into()),
                    kind => kind,
                };
                rustix::fs::mknodat(&place.folder, &place.name, kind, Mode::from_raw_mode(mode), 0)?
            }
            Change::Symlink { target, path } => {
                let place = free(&path)?;
                self.check(tree, &place, Act::Move)?;
                self.take_over()?;
                rustix::fs::symlinkat(target.as_slice(), &place.folder, &place.name)?
            }
            Change::Link { from, to, follows } => self.link(tree, target(&from, follows)?, &free(&to)?)?,
            Change::Remove { path, flags } => self.remove(tree, &place(&path)?, flags)?,
            Change::Rename { from, to, flags } => self.rename(tree, &place(&from)?, &place(&to)?, flags)?,
        }
        Ok(Outcome::Done(Ok(())))
    }

    fn open(
        &mut self,
        paused: &Paused<'_>,
        tree: &Tree,
        target: Target,
        flags: OFlags,
        mode: Mode,
    ) -> Result<Outcome, Stop> {
        let place = match target {
            Target::Named(place) => place,
            Target::Unnamed(file) => {
                self.take_over()?;
                let file = rustix::fs::open(by_descriptor(&file), flags | OFlags::CLOEXEC, mode)?;
                return Ok(Outcome::Opened(file, flags));
            }
        };
        let would_write = match place.kind {
            None => flags.contains(OFlags::CREATE),
            Some(FileType::RegularFile | FileType::Fifo) => {
                flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::TRUNC)
                    && !flags.contains(MUST_BE_NEW)
            }
            Some(_) => false,
        };
        if !would_write {
            return Err(Stop::Left);
        }
        self.check(tree, &place, Act::Write)?;
        self.take_over()?;
        if place.kind == Some(FileType::Fifo) && !flags.contains(OFlags::NONBLOCK) {
            let pipe = open(&place, OFlags::PATH, Mode::empty())?;
            return Ok(paused.answer_later(move |paused| open_pipe(paused, &pipe, flags)));
        }
        Ok(Outcome::Opened(open(&place, flags, mode)?, flags))
    }

    fn link(&mut self, tree: &Tree, from: Target, to: &Place) -> Result<(), Stop> {
        if let Target::Named(from) = &from {
            from.kind.ok_or(Stop::Left)?;
            // Under its second name, the file could be written.
            self.check(tree, from, Act::Write)?;
        }
        self.check(tree, to, Act::Move)?;
        self.take_over()?;
        Ok(match from {
            Target::Named(from) => {
                rustix::fs::linkat(&from.folder, &from.name, &to.folder, &to.name, AtFlags::empty())
            }
            Target::Unnamed(file) => {
                rustix::fs::linkat(CWD, by_descriptor(&file), &to.folder, &to.name, AtFlags::SYMLINK_FOLLOW)
            }
        }?)
    }

    fn remove(&mut self, tree: &Tree, place: &Place, flags: AtFlags) -> Result<(), Stop> {
        place.kind.ok_or(Stop::Left)?;
        // Only an empty folder can be removed.
        if place.is_folder() { self.check_reach(place) } else { self.check(tree, place, Act::Remove) }?;
        self.take_over()?;
        check_unmounted(place)?;
        Ok(rustix::fs::unlinkat(&place.folder, &place.name, flags)?)
    }

    fn rename(&mut self, tree: &Tree, from: &Place, to: &Place, flags: RenameFlags) -> Result<(), Stop> {
        from.kind.ok_or(Stop::Left)?;
        self.check(tree, from, Act::Move)?;
        let disk = tree.disk();
        if flags.is_empty()
            && !to.is_own
            && self.rules.judge(&disk, &to.path, Act::Move) == Ruling::GitConfig
            && !from.is_mount_point
            && let Some(saved) = self.repositories.save(from, to)
        {
            saved.map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::IO))?;
            return Ok(());
        }
        self.check_for(tree, to, Act::Move, from.is_folder())?;
        let back = flags.contains(RenameFlags::EXCHANGE).then_some((to, from));
        for (from, to) in [(from, to)].into_iter().chain(back).filter(|(from, _)| !from.is_own) {
            if let Some(path) = self.rules.brought_out(&disk, &from.path, &to.path) {
                // `mv` then copies, and is refused for that name alone.
                self.note_refusal(&path, path.extension().is_none(), true);
                return Err(Errno::XDEV.into());
            }
        }
        self.take_over()?;
        check_unmounted(from).and(check_unmounted(to))?;
        Ok(rustix::fs::renameat_with(&from.folder, &from.name, &to.folder, &to.name, flags)?)
    }

    fn take_over(&self) -> Result<(), Stop> {
        if self.control == Control::Performed { Ok(()) } else { Err(Stop::Left) }
    }

    /// Nothing is done for the program outside its own folders and its write grants.
    fn check_reach(&self, place: &Place) -> Result<(), Stop> {
        let is_granted =
            || self.rules.grant_around(&place.path).is_some() && !is_system_interface(&place.path);
        if place.is_own || is_granted() { Ok(()) } else { Err(Stop::Left) }
    }

    fn check(&mut self, tree: &Tree, place: &Place, act: Act) -> Result<(), Stop> {
        self.check_for(tree, place, act, act == Act::MakeFolder || place.is_folder())
    }

    fn check_for(&mut self, tree: &Tree, place: &Place, act: Act, is_folder: bool) -> Result<(), Stop> {
        self.check_reach(place)?;
        let ruling =
            if place.is_own { Ruling::Allowed } else { self.rules.judge(&tree.disk(), &place.path, act) };
        match ruling {
            Ruling::Allowed => Ok(()),
            Ruling::GitConfig if act == Act::Remove && self.repositories.owns(place) => Ok(()),
            Ruling::NewRepository if self.repositories.admit(&place.folder) => Ok(()),
            _ => {
                self.note_refusal(&place.path, is_folder, ruling != Ruling::Credentials);
                Err(Errno::ROFS.into())
            }
        }
    }

    fn note_refusal(&self, path: &Path, is_folder: bool, is_protected: bool) {
        let (path, protected) = (path.to_owned(), is_protected.then(|| path.to_owned()));
        let refusal =
            Refusal { path, access: Access::Write, is_folder, protected, relevance: Relevance::Always };
        self.observer.note(Verdict { refusal: Some(refusal), ..Verdict::default() });
    }
}

const MUST_BE_NEW: OFlags = OFlags::CREATE.union(OFlags::EXCL);

/// The kernel keeps only a sandbox's own processes from moving or removing what is a mount point in there.
fn check_unmounted(place: &Place) -> Result<(), Errno> {
    if place.is_mount_point { Err(Errno::BUSY) } else { Ok(()) }
}

fn turn_for(own_data: &[PathBuf]) -> Arc<Mutex<()>> {
    type Turns = BTreeMap<Vec<PathBuf>, Weak<Mutex<()>>>;
    static TURNS: Mutex<Turns> = Mutex::new(BTreeMap::new());
    let mut turns = lock(&TURNS);
    turns.retain(|_, turn| turn.strong_count() > 0);
    let turn = turns.get(own_data).and_then(Weak::upgrade).unwrap_or_default();
    turns.insert(own_data.to_vec(), Arc::downgrade(&turn));
    turn
}
