//! macOS: a Seatbelt profile for a policy. Built and tested on every platform; not yet run on macOS.
//!
//! Paths are passed as parameters, so none can break out of the profile's syntax. A later rule wins.

use std::path::Path;

use crate::{Access, Grant, Policy, protected};

const BASE: &str = r#"(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty file-read-metadata)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger"))
(allow file-read* (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/System")
  (subpath "/Library/Apple") (subpath "/Library/Frameworks") (subpath "/Library/Developer/CommandLineTools")
  (subpath "/private/etc/ssl") (subpath "/private/var/db/timezone") (subpath "/private/var/select")
  (literal "/dev/random") (literal "/dev/urandom"))
(deny file-read-data (subpath "/System/Volumes/Data"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"#;

const READ: &str = "allow file-read*";
const WRITE: &str = "allow file-read* file-write*";
const HIDE: &str = "deny file-read-data file-write*";

#[derive(Default)]
struct Profile {
    rules: String,
    parameters: Vec<String>,
}

impl Profile {
    fn parameter(&mut self, path: &Path) -> String {
        let name = format!("PATH_{}", self.parameters.len());
        self.parameters.push(format!("-D{name}={}", path.display()));
        format!("(param \"{name}\")")
    }

    fn grant(&mut self, grant: &Grant) {
        self.rule(if grant.access == Access::Write { WRITE } else { READ }, &grant.real_path);
    }

    fn rule(&mut self, action: &str, path: &Path) {
        let parameter = self.parameter(path);
        self.rules += &format!("({action} (subpath {parameter}))\n");
    }
}

/// The command that goes in front of the program's own.
pub(crate) fn arguments(policy: &Policy, private_folder: &Path, proxy_port: u16) -> Vec<String> {
    let mut profile = Profile::default();
    for path in policy.programs.iter().filter_map(|path| path.canonicalize().ok()) {
        profile.rule(READ, &path);
    }
    policy.grants.iter().for_each(|grant| profile.grant(grant));
    for store in policy.real_credential_stores() {
        let is_granted = |path: &&Path| policy.grants.iter().any(|grant| path.starts_with(&grant.real_path));
        if is_granted(&store.as_path()) {
            profile.rule(HIDE, &store);
            // A rule goes by the path, so the store must not be moved with a folder around it.
            for folder in store.ancestors().skip(1).filter(is_granted) {
                let parameter = profile.parameter(folder);
                profile.rules += &format!("(deny file-write-unlink (literal {parameter}))\n");
            }
            let named = policy.grants.iter().filter(|grant| grant.real_path.starts_with(&store));
            named.for_each(|grant| profile.grant(grant));
        }
    }
    for path in &policy.runtime {
        let path = path.canonicalize().unwrap_or_else(|_| path.clone());
        profile.rule(READ, &path);
        profile.rule("deny file-write*", &path);
    }

    let alternatives = |names: &[&str]| names.join("|").replace('.', r"\.");
    let (names, in_git) = (alternatives(&protected::NAMES), alternatives(&protected::IN_GIT_FOLDER));
    profile.rules +=
        &format!("(deny file-write* (regex #\"/({names})(/|$)\" #\"/\\.git(/({in_git})(/|$)|$)\"))\n");
    let protection = policy.protection();
    let mut places: Vec<_> = protection.places().iter().collect();
    places.extend(policy.writable().filter(|path| protection.includes(path)));
    // Outer ones first: a folder that is granted by name stays closed for what is protected in it.
    places.sort();
    places.dedup();
    for place in places {
        let is_named = policy.writable().any(|granted| granted == place);
        profile.rule(if is_named { WRITE } else { "deny file-write*" }, place);
    }

    policy.hidden.iter().for_each(|path| profile.rule(HIDE, path));
    policy.own_files.iter().for_each(|path| profile.rule(READ, path));
    policy.own_data.iter().for_each(|path| profile.rule(WRITE, path));
    profile.rule(WRITE, private_folder);
    profile.rules += &format!("(allow network-outbound (remote tcp \"localhost:{proxy_port}\"))\n");

    let any_port = policy.open_ports.any.then(|| "*".to_owned());
    for port in policy.open_ports.listed.iter().map(u16::to_string).chain(any_port) {
        profile.rules += &format!("(allow network-bind network-inbound (local tcp \"localhost:{port}\"))\n");
    }

    let start = ["/usr/bin/sandbox-exec".to_owned(), "-p".to_owned(), format!("{BASE}{}", profile.rules)];
    start.into_iter().chain(profile.parameters).chain(["--".to_owned()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_come_in_the_order_that_makes_them_hold() {
        let grant = |path: &str, access| Grant { path: path.into(), real_path: path.into(), access };
        let hostile = "/Users/u/a\")) (allow default) ((\"";
        let policy = Policy {
            user_home: "/Users/u".into(),
            grants: vec![
                grant("/Users/u", Access::Write),
                grant(hostile, Access::Read),
                grant("/Users/u/.zshrc", Access::Write),
                grant("/Users/u/.ssh/known_hosts", Access::Read),
                grant("/Users/u/.studio", Access::Write),
            ],
            credential_stores: vec!["/Users/u/.ssh".into()],
            protected: vec!["/Users/u/.studio".into(), "/Users/u/.studio/mcp.json".into()],
            hidden: vec!["/Users/u/state".into()],
            own_data: vec!["/Users/u/state/data".into()],
            ..Policy::default()
        };
        let arguments = arguments(&policy, Path::new("/private/x"), 4321);
        let mut profile = arguments[2].clone();
        assert!(!profile.contains("allow default") && arguments.last().unwrap() == "--");

        for (name, path) in arguments[3..].iter().filter_map(|parameter| parameter[2..].split_once('=')) {
            profile = profile.replace(&format!("(param \"{name}\")"), path);
        }
        let order = [
            "(deny default)",
            "(allow file-read* file-write* (subpath /Users/u))",
            "(deny file-read-data file-write* (subpath /Users/u/.ssh))",
            "(allow file-read* (subpath /Users/u/.ssh/known_hosts))",
            "(deny file-write* (regex",
            "(allow file-read* file-write* (subpath /Users/u/.studio))",
            "(deny file-write* (subpath /Users/u/.studio/mcp.json))",
            "(allow file-read* file-write* (subpath /Users/u/.zshrc))",
            "(deny file-read-data file-write* (subpath /Users/u/state))",
            "(allow file-read* file-write* (subpath /Users/u/state/data))",
            "(allow network-outbound (remote tcp \"localhost:4321\"))",
        ];
        assert!(order.map(|rule| profile.rfind(rule).expect(rule)).is_sorted());
        assert_eq!(profile.matches("allow network").count(), 1);
    }
}
