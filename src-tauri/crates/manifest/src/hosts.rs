//! Host patterns: which destinations a `network` permission admits.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::Host;

use crate::Permission;

/// How far a plugin's permissions let a connection go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nowhere,
    /// Only if the host turns out to be a public one.
    Public,
    /// Also on this computer or a private network.
    Private,
}

pub fn reach(permissions: &[Permission], host: &Host, port: u16) -> Reach {
    let wanted = HostPattern { hosts: Hosts::exactly(host.clone()), port: Some(port), has_any_port: false };
    let reach_of = |permission: &Permission| {
        let pattern = permission.host_pattern()?;
        let admits =
            pattern.covers(&wanted) || (pattern.hosts == Hosts::AnyPublic && pattern.covers_port(&wanted));
        // An address says by itself where it is. A name could be pointed anywhere by whoever owns it.
        let explicit =
            matches!(pattern.hosts, Hosts::ThisComputer | Hosts::Exactly(Host::Ipv4(_) | Host::Ipv6(_)));
        let private = explicit || matches!(permission, Permission::PrivateNetwork(_));
        admits.then_some(if private { Reach::Private } else { Reach::Public })
    };
    permissions.iter().filter_map(reach_of).max().unwrap_or(Reach::Nowhere)
}

/// Every port of this computer.
pub const ANY_LOCAL_PORT: &str = "localhost:*";

pub(crate) struct HostPattern {
    hosts: Hosts,
    port: Option<u16>,
    /// Only `localhost:*`.
    has_any_port: bool,
}

#[derive(PartialEq)]
enum Hosts {
    AnyPublic,
    /// `localhost`, `127.0.0.1` and `[::1]` are one host.
    ThisComputer,
    SubdomainsOf(String),
    Exactly(Host),
}

impl Hosts {
    fn exactly(host: Host) -> Self {
        match host {
            Host::Domain(name) if name == "localhost" => Self::ThisComputer,
            Host::Ipv4(Ipv4Addr::LOCALHOST) | Host::Ipv6(Ipv6Addr::LOCALHOST) => Self::ThisComputer,
            host => Self::Exactly(host),
        }
    }
}

impl HostPattern {
    pub fn parse(pattern: &str) -> Option<Self> {
        if pattern == ANY_LOCAL_PORT {
            return Some(Self { hosts: Hosts::ThisComputer, port: None, has_any_port: true });
        }
        let (host, port) = match pattern.rsplit_once(':') {
            Some((host, port)) if !pattern.ends_with(']') => {
                (host, Some(port.parse().ok().filter(|n| *n > 0)?))
            }
            _ => (pattern, None),
        };
        let parse_host = |host: &str| {
            Host::parse(host.strip_suffix('.').unwrap_or(host)).ok().filter(|host| match host {
                Host::Domain(name) => name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
                Host::Ipv4(_) | Host::Ipv6(_) => true,
            })
        };
        let hosts = match host.strip_prefix("*.") {
            _ if host == "*" => Hosts::AnyPublic,
            Some(parent) => match parse_host(parent)? {
                Host::Domain(parent) => Hosts::SubdomainsOf(parent),
                Host::Ipv4(_) | Host::Ipv6(_) => return None,
            },
            None => Hosts::exactly(parse_host(host)?),
        };
        Some(Self { hosts, port, has_any_port: false })
    }

    pub fn is_any_host(&self) -> bool {
        self.hosts == Hosts::AnyPublic
    }

    /// `*` covers no other pattern: that might be for a private host, which `*` never reaches.
    pub fn covers(&self, other: &Self) -> bool {
        let hosts = match (&self.hosts, &other.hosts) {
            (Hosts::SubdomainsOf(parent), Hosts::SubdomainsOf(name) | Hosts::Exactly(Host::Domain(name)))
                if name.ends_with(&format!(".{parent}")) =>
            {
                true
            }
            (held, wanted) => held == wanted,
        };
        hosts && self.covers_port(other)
    }

    fn covers_port(&self, other: &Self) -> bool {
        match (self.port, other.port) {
            _ if self.has_any_port || other.has_any_port => self.has_any_port,
            (None, Some(port)) => self.is_any_host() || port == 443 || port == 80,
            (held, wanted) => held == wanted,
        }
    }
}

/// With its port, and never a user name.
pub fn host_of(url: &url::Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}

/// Whether a token may be sent there.
pub fn is_secure(url: &url::Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub fn is_loopback(url: &url::Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Reach::{Nowhere, Private, Public};
    use super::*;

    #[test]
    fn a_pattern_admits_its_hosts_and_ports_and_no_others() {
        let cases = [
            ("api.example.com", "api.example.com", 443, Public),
            ("API.example.com.", "api.example.com", 80, Public),
            ("api.example.com", "api.example.com", 22, Nowhere),
            ("api.example.com:22", "api.example.com", 443, Nowhere),
            ("*.example.com", "a.b.example.com", 443, Public),
            ("*.example.com", "example.com", 443, Nowhere),
            ("*.example.com", "badexample.com", 443, Nowhere),
            ("*", "anything.example", 9999, Public),
            ("*", "127.0.0.1", 80, Public),
            ("*:443", "anything.example", 80, Nowhere),
            ("localhost:5432", "127.0.0.1", 5432, Private),
            ("127.0.0.1:5432", "[::1]", 5432, Private),
            ("localhost:5432", "127.0.0.2", 5432, Nowhere),
            ("10.0.0.5:5432", "10.0.0.5", 5432, Private),
        ];
        for (pattern, host, port, expected) in cases {
            let granted = [Permission::Network(pattern.into())];
            assert_eq!(
                reach(&granted, &Host::parse(host).unwrap(), port),
                expected,
                "{pattern} {host}:{port}"
            );
        }
        let host = Host::parse("db.corp").unwrap();
        assert_eq!(reach(&[], &host, 443), Nowhere);
        assert_eq!(reach(&[Permission::PrivateNetwork("*.corp".into())], &host, 443), Private);
    }
}
