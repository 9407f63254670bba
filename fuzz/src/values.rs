//! Short texts, one on each line: templates, permissions, durations, version ranges, names and install links.

use std::path::{Component, Path};

use plugyard_install::source::InstallLink;
use plugyard_manifest::template::{expand, variables};
use plugyard_manifest::{
    Permission, TimeLimit, VersionRange, check_name, escape, is_hidden, name_from, nearest_semver,
    newly_granted, reach, visible,
};
use url::Host;

const HOME: &str = "/home/u";

pub fn check(data: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(data) else { return false };
    assert_eq!(check_name(&name_from(text)), Ok(()));
    assert!(!visible(text).contains(is_hidden));

    let lines: Vec<_> = text.lines().take(3).collect();
    let mut accepted = false;
    for line in &lines {
        accepted |= [template(line), path(line), duration(line), range(line), link(line)].contains(&true);
    }
    if let [held, wanted, host] = lines[..] {
        accepted |= hosts(held, wanted, host);
    }
    accepted
}

fn template(text: &str) -> bool {
    assert_eq!(expand(&escape(text), &|_| vec!["value".to_owned()]), text);
    let listed: Vec<_> = variables(text).map(|(name, _)| name).collect();
    expand(text, &|name| {
        assert!(listed.contains(&name), "{name} is looked up, but not listed");
        Vec::new()
    });
    !listed.is_empty()
}

fn path(text: &str) -> bool {
    let permission = Permission::Read(text.to_owned());
    if permission.check().is_err() {
        return false;
    }
    let granted = permission.path(Path::new(HOME)).expect("a right to read has a path");
    assert!(!granted.components().any(|part| part == Component::ParentDir), "{granted:?} climbs");
    assert!(!text.starts_with("~/") || granted.starts_with(HOME), "{granted:?} is outside the home folder");
    true
}

/// A right that is not shown as new reaches nothing new.
fn hosts(held: &str, wanted: &str, host: &str) -> bool {
    let held = [Permission::Network(held.to_owned())];
    let wanted = [Permission::Network(wanted.to_owned())];
    let (Ok(()), Ok(()), Ok(host)) = (held[0].check(), wanted[0].check(), Host::parse(host)) else {
        return false;
    };
    if newly_granted(&held, &wanted, Path::new(HOME)).is_empty() {
        for port in [22, 80, 443, 8080] {
            assert!(
                reach(&wanted, &host, port) <= reach(&held, &host, port),
                "{host}:{port} is newly reached"
            );
        }
    }
    true
}

fn duration(text: &str) -> bool {
    let Ok(limit) = TimeLimit::try_from(text.to_owned()) else { return false };
    assert_eq!(TimeLimit::try_from(String::from(limit)), Ok(limit));
    true
}

fn range(text: &str) -> bool {
    let version = nearest_semver(text);
    assert_eq!(nearest_semver(&version.to_string()), version);
    let Ok(range) = VersionRange::try_from(text.to_owned()) else { return false };
    assert_eq!(VersionRange::try_from(range.to_string()), Ok(range));
    true
}

/// Any web page can send one, so it must name nothing on this computer.
fn link(text: &str) -> bool {
    let Ok(link) = InstallLink::parse(text) else { return false };
    let shown = link.preview().subject;
    match link {
        InstallLink::Catalog(name) => {
            assert!(!name.starts_with(['/', '\\', '.', '~', '-']), "{name:?} is a path")
        }
        InstallLink::Package(source) => assert!(source.starts_with("npm:") || source.starts_with("pypi:")),
        InstallLink::Url(url) => {
            assert!(["http", "https", "ws", "wss"].contains(&url.scheme()), "{url} is not on the web");
            assert!(!shown.contains('?'), "{shown} shows the query");
        }
        InstallLink::Inline { .. } => {}
    }
    true
}
