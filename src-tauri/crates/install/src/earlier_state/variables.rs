//! The user's variables that a server's code names.

use plugyard_api::Offer;
use plugyard_import::{Clues, looks_secret};
use plugyard_manifest::Plan;
use plugyard_state::{Variables, environment};

/// These describe the user's shell or session, or change how a runtime loads code.
const NEVER_PASSED: [&str; 17] = [
    "PWD",
    "OLDPWD",
    "SHELL",
    "SHLVL",
    "TERM",
    "COLORTERM",
    "HOSTNAME",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "BASH_ENV",
    "ENV",
    "NODE_OPTIONS",
    "NODE_PATH",
    "VIRTUAL_ENV",
    "SSH_AUTH_SOCK",
    "CLIENT_PROJECT",
];
const NEVER_PASSED_PREFIXES: [&str; 9] =
    ["XDG_", "DBUS_", "LD_", "DYLD_", "PYTHON", "NPM_CONFIG_", "UV_", "PLUGYARD_", "PLUGIN_"];

/// Passes the ordinary variables to the plugin, and returns an offer for each that looks like a secret.
pub fn pass(plan: &mut Plan, clues: &Clues, user: &Variables) -> Vec<Offer> {
    let inherited = environment::for_plugin(user);
    let manifest = &mut plan.manifest;
    let mut offers = Vec::new();
    for (name, value) in user.iter().filter(|(name, _)| clues.variables.contains(*name)) {
        let is_given = inherited.contains_key(name)
            || manifest.setting(name).is_some()
            || manifest.server.env.contains_key(name)
            || manifest.server.pass_env.contains(name);
        let is_withheld = NEVER_PASSED.contains(&name.as_str())
            || NEVER_PASSED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || name.ends_with("_PROXY");
        if is_given || is_withheld {
            continue;
        }
        if looks_secret(name, value) {
            offers.push(Offer { id: name.clone(), permission: None, is_sensitive: true, accepted: false });
        } else {
            manifest.server.pass_env.push(name.clone());
        }
    }
    offers
}
