//! The system calls that no safe library offers. All of the project's `unsafe` is here.
#![expect(unsafe_code, reason = "this is the one home of unsafe code")]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use seccompiler::{BpfProgram, sock_filter};
use tokio::process::Command;

fn checked(result: impl Into<i64>) -> io::Result<i64> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Has glibc keep one heap, and reuse the blocks of large messages. Call it before any thread starts.
///
/// Otherwise each thread that ever served a burst keeps that much for good.
pub fn keep_heap_small() {
    #[cfg(target_env = "gnu")]
    for (option, value) in
        [(libc::M_ARENA_MAX, 1), (libc::M_MMAP_THRESHOLD, 8 << 20), (libc::M_TRIM_THRESHOLD, 16 << 20)]
    {
        // SAFETY: it only sets a number in the allocator, under the allocator's own lock.
        unsafe { libc::mallopt(option, value) };
    }
}

/// Gives the heap's free pages back to the system.
pub(super) fn trim_heap() {
    // SAFETY: it touches only free blocks, under the allocator's own lock.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Lets this one child inherit `descriptors`, and has it ignore SIGTERM.
///
/// bubblewrap would die of the SIGTERM that asks the program to stop, and take the program with it before
/// it could save anything. The entry restores the signal.
pub(super) fn prepare_child(command: &mut Command, descriptors: Vec<OwnedFd>) {
    let prepare = move || {
        descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::empty()))?;
        // SAFETY: SIG_IGN is no handler, so no code runs on the signal.
        unsafe { libc::signal(libc::SIGTERM, libc::SIG_IGN) };
        Ok(())
    };
    // SAFETY: `prepare` makes only async-signal-safe system calls, and allocates nothing.
    unsafe { command.pre_exec(prepare) };
}

/// Takes ownership of a descriptor that the parent left open. Call it once, before opening anything.
pub(super) fn adopt_inherited(number: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: F_GETFD only asks whether the number is open.
    checked(unsafe { libc::fcntl(number, libc::F_GETFD) })?;
    if number <= libc::STDERR_FILENO {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    // SAFETY: it is open, and nothing else in this new process refers to it.
    Ok(unsafe { OwnedFd::from_raw_fd(number) })
}

/// Restores SIGTERM, and closes whatever the owner itself may have inherited from its own parent.
pub(super) fn prepare_for_program() {
    let open: Vec<RawFd> = std::fs::read_dir("/proc/self/fd")
        .map(|listing| {
            listing.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
        })
        .unwrap_or_default();
    for number in open.into_iter().filter(|number| *number > libc::STDERR_FILENO) {
        // SAFETY: setting close-on-exec changes nothing before the exec, and fails on a closed number.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    // SAFETY: SIG_DFL is no handler, so no code runs on the signal.
    unsafe { libc::signal(libc::SIGTERM, libc::SIG_DFL) };
}

const LOAD_CALL_NUMBER: sock_filter = instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0);
const ALLOW: sock_filter = instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0);

/// For a jump, `skip_unless` is how many instructions to skip when the test fails.
const fn instruction(code: u32, value: u32, skip_unless: u8) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: skip_unless, k: value }
}

fn install_filter(program: &mut [sock_filter], flags: libc::c_ulong) -> io::Result<i64> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr().cast() };
    // SAFETY: `program` points at that many `repr(C)` instructions, which the kernel copies before it returns.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })
}

/// Reports as missing the calls that a filter on numbers and registers cannot judge: `clone3`, whose flags
/// are in memory, and the x32 twins of every call. Callers fall back on the ordinary ones.
pub(super) fn unfilterable_calls() -> BpfProgram {
    const FIRST_X32_CALL: u32 = 0x4000_0000;
    let missing = instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0);
    let is_clone3 = instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_clone3 as u32, 1);
    let is_x32 = instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_X32_CALL, 1);
    vec![LOAD_CALL_NUMBER, is_clone3, missing.clone(), is_x32, missing, ALLOW]
}

/// From now on each `connect` waits for whoever holds the returned descriptor.
pub(super) fn notify_on_connect() -> io::Result<OwnedFd> {
    let is_connect = instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_connect as u32, 1);
    let mut program =
        [LOAD_CALL_NUMBER, is_connect, instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF, 0), ALLOW];
    let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // Since Linux 5.19, signals can be kept from interrupting a call that is being steered.
    let number = install_filter(&mut program, listen | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| install_filter(&mut program, listen))?;
    // SAFETY: with NEW_LISTENER the call returns a new descriptor that nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(number as RawFd) })
}

pub(super) struct PausedConnect {
    id: u64,
    pub thread: u32,
    pub socket: RawFd,
    pub address: u64,
    pub address_length: usize,
}

pub(super) enum Outcome {
    Proceed,
    Done(Result<(), Errno>),
}

pub(super) fn next_connect(notifications: &OwnedFd) -> io::Result<PausedConnect> {
    // SAFETY: the structure holds only integers, and the kernel wants it zeroed.
    let mut paused: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: this request writes one `seccomp_notif`.
    checked(unsafe {
        libc::ioctl(notifications.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut paused)
    })?;
    let [socket, address, length, ..] = paused.data.args;
    Ok(PausedConnect {
        id: paused.id,
        thread: paused.pid,
        socket: socket as RawFd,
        address,
        address_length: length as u32 as usize,
    })
}

pub(super) fn is_still_paused(notifications: &OwnedFd, paused: &PausedConnect) -> bool {
    // SAFETY: this request reads one `u64`.
    unsafe {
        libc::ioctl(notifications.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &raw const paused.id) == 0
    }
}

pub(super) fn resume(notifications: &OwnedFd, paused: &PausedConnect, outcome: Outcome) -> io::Result<()> {
    let (error, flags) = match outcome {
        Outcome::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Outcome::Done(result) => (result.map_or_else(|errno| -errno.raw_os_error(), |()| 0), 0),
    };
    let mut response = libc::seccomp_notif_resp { id: paused.id, val: 0, error, flags };
    // SAFETY: this request reads one `seccomp_notif_resp`.
    checked(unsafe {
        libc::ioctl(notifications.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response)
    })
    .map(drop)
}
