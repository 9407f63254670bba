//! Rights and hosts, held against a model: the set of things that a list of rights lets a plugin do.

use std::collections::BTreeSet;
use std::path::Path;

use plugyard_manifest::{Permission, Reach, newly_granted, reach};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use url::Host;

const HOME: &str = "/home/u";
const PORTS: [u16; 4] = [22, 80, 443, 8080];
const HOSTS: [&str; 10] = [
    "a.test",
    "b.a.test",
    "c.b.a.test",
    "ba.test",
    "a.test.evil",
    "localhost",
    "127.0.0.1",
    "[::1]",
    "127.0.0.2",
    "10.0.0.5",
];
const FOLDERS: [&str; 8] =
    ["/", "/home", "/home/u", "/home/u/a", "/home/u/a/b", "/home/u/ab", "/home/ua", "/a"];

/// A right with what it means, which is worked out before it is spelled.
#[derive(Debug, Clone)]
struct Right {
    spelled: Permission,
    allows: BTreeSet<String>,
}

fn same_host(a: &str, b: &str) -> bool {
    a == b || [a, b].iter().all(|host| ["localhost", "127.0.0.1", "[::1]"].contains(host))
}

fn network() -> impl Strategy<Value = Right> {
    let patterns = [&HOSTS[..], &["*", "*.a.test", "*.b.a.test", "*.test"]].concat();
    (select(patterns), proptest::option::of(select(&PORTS[..])), any::<[bool; 3]>()).prop_map(
        |(pattern, port, [private, shouted, dotted])| {
            let private = private && pattern != "*";
            let is_name = pattern.contains("test");
            let mut allows = BTreeSet::new();
            for (host, to) in HOSTS.iter().flat_map(|host| PORTS.map(|to| (host, to))) {
                let has_host =
                    pattern.strip_prefix('*').map_or(same_host(pattern, host), |end| host.ends_with(end));
                let has_port = port.map_or(pattern == "*" || to == 80 || to == 443, |port| port == to);
                if has_host && has_port {
                    allows.insert(format!("public {host}:{to}"));
                    allows.extend(
                        (private || !(is_name || pattern == "*")).then(|| format!("private {host}:{to}")),
                    );
                }
            }
            let mut text = if shouted { pattern.to_uppercase() } else { pattern.to_owned() };
            text.extend((dotted && is_name).then_some('.'));
            text.extend(port.map(|port| format!(":{port}")));
            Right {
                spelled: if private { Permission::PrivateNetwork(text) } else { Permission::Network(text) },
                allows,
            }
        },
    )
}

fn folder() -> impl Strategy<Value = Right> {
    (select(&FOLDERS[..]), any::<[bool; 2]>(), select(&["", "/", "/."][..])).prop_map(
        |(folder, [write, short], end)| {
            let inside =
                |path: &&&str| folder == "/" || format!("{path}/").starts_with(&format!("{folder}/"));
            let verbs = if write { &["read", "write"][..] } else { &["read"] };
            let allows = FOLDERS
                .iter()
                .filter(inside)
                .flat_map(|path| verbs.iter().map(move |verb| format!("{verb} {path}")));
            let text = match folder
                .strip_prefix(HOME)
                .filter(|rest| short && (rest.is_empty() || rest.starts_with('/')))
            {
                Some(rest) => format!("~{rest}{end}"),
                None => format!("{folder}{end}"),
            };
            Right {
                spelled: if write { Permission::Write(text) } else { Permission::Read(text) },
                allows: allows.collect(),
            }
        },
    )
}

fn rights() -> impl Strategy<Value = Vec<Right>> {
    vec(prop_oneof![network(), folder()], 0..5)
}

fn spelled(rights: &[Right]) -> Vec<Permission> {
    rights.iter().map(|right| right.spelled.clone()).collect()
}

fn allowed(rights: &[Right]) -> BTreeSet<String> {
    rights.iter().flat_map(|right| right.allows.clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_diff_never_misses_a_widening(held in rights(), wanted in rights()) {
        let listed = newly_granted(&spelled(&held), &spelled(&wanted), Path::new(HOME));
        for right in wanted.iter().filter(|right| !right.allows.is_subset(&allowed(&held))) {
            prop_assert!(listed.contains(&right.spelled), "{:?} is not listed", right.spelled);
        }
    }

    #[test]
    fn the_diff_is_empty_for_rights_that_are_held(held in rights(), more in rights()) {
        let all = spelled(&[more, held.clone()].concat());
        prop_assert_eq!(newly_granted(&all, &spelled(&held), Path::new(HOME)), []);
    }

    #[test]
    fn a_connection_goes_as_far_as_the_rights_say(held in rights()) {
        let allows = allowed(&held);
        for (host, port) in HOSTS.iter().flat_map(|host| PORTS.map(|port| (host, port))) {
            let may = |kind: &str| allows.contains(&format!("{kind} {host}:{port}"));
            let expected = if may("private") { Reach::Private } else if may("public") { Reach::Public } else { Reach::Nowhere };
            prop_assert_eq!(reach(&spelled(&held), &Host::parse(host).unwrap(), port), expected, "{}:{}", host, port);
        }
    }
}
