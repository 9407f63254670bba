//! Finds the processes of a tree that left its process group, by a variable that they inherited.
//!
//! A program can shed the variable, so this tidies up after honest ones. A PID namespace holds the others.

pub(crate) const VARIABLE: &str = "PLUGYARD_PROCESS_TREE";

/// Kills each process whose variable starts with `tag`.
#[cfg(target_os = "linux")]
pub(crate) fn kill(tag: &str) {
    use rustix::process::{Pid, Signal, kill_process};

    let wanted = format!("{VARIABLE}={tag}");
    for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = process.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?))
        else {
            continue;
        };
        let variables = std::fs::read(process.path().join("environ")).unwrap_or_default();
        if variables.split(|byte| *byte == 0).any(|variable| variable.starts_with(wanted.as_bytes())) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Windows' job objects lose no process. macOS has no way to look.
#[cfg(not(target_os = "linux"))]
pub(crate) fn kill(_tag: &str) {}
