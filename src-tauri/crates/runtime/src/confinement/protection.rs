//! The self-check's result in words.

use plugyard_api::{Protection, SandboxMechanism};
use plugyard_manifest::Enforced;
use plugyard_sandbox::{Mechanism, SandboxCapabilities};

const LINUX_FIX: &str = "Install bubblewrap, and allow it user namespaces. On Ubuntu 24.04 that means loading the \
                         AppArmor profile `bwrap-userns-restrict`. Then run `plugyard doctor`.";

pub fn enforced(measured: &SandboxCapabilities) -> Enforced {
    Enforced { files: measured.files, network: measured.network }
}

pub fn protection(measured: &SandboxCapabilities) -> Protection {
    let mechanism = measured.sandbox.as_ref().map(|sandbox| sandbox.mechanism);
    let landlock = mechanism == Some(Mechanism::Landlock);
    let limits = [
        (!measured.files, "Files are not confined: a plugin can read and change whatever you can."),
        (
            !measured.network,
            "The network is not confined: a plugin can reach any host, this computer included.",
        ),
        (
            landlock,
            "Inside a folder that it may change, git hooks, start-up files and AI clients' configs are not protected.",
        ),
        (
            landlock,
            "It can tell which files exist, change their permissions and times, and see which programs run.",
        ),
        (landlock, "It cannot use Unix sockets at all, which some programs, such as browsers, need."),
        (
            matches!(mechanism, Some(Mechanism::Bubblewrap { .. })) && !measured.later_sockets,
            "It can use a Unix socket that another program makes in a granted folder after the plugin has started.",
        ),
        (
            matches!(mechanism, Some(Mechanism::Bubblewrap { .. })) && !measured.later_protected_files,
            "Inside a folder that it may change, only the git hooks, start-up files and AI clients' configs that are found at its start are sure to be protected.",
        ),
        (
            measured.follows_links,
            "This bubblewrap follows links, so a running plugin can race another's start and have empty files made outside the sandbox. Update bubblewrap to 0.12.",
        ),
        (landlock, "It can read a credential store that is made in a granted folder after it has started."),
        (
            matches!(mechanism, Some(Mechanism::Bubblewrap { steering: false } | Mechanism::Seatbelt)),
            "A program that ignores proxy variables reaches no host, not even a granted one.",
        ),
    ];
    Protection {
        mechanism: match mechanism {
            Some(Mechanism::Bubblewrap { .. }) => SandboxMechanism::Bubblewrap,
            Some(Mechanism::Landlock) => SandboxMechanism::Landlock,
            Some(Mechanism::Seatbelt) => SandboxMechanism::Seatbelt,
            None => SandboxMechanism::None,
        },
        enforced: enforced(measured),
        limits: limits
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, limit)| limit.to_owned())
            .collect(),
        cause: measured.shortfall.clone(),
        fix: (cfg!(target_os = "linux") && !enforced(measured).all()).then(|| LINUX_FIX.to_owned()),
    }
}
