//! Host patterns: which destinations a `network` permission admits.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::Host;

/// How far a plugin's permissions let a connection go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nowhere,
    /// Only if the host turns out to be a public one.
    Public,
    /// Also on this computer or a private network.
    Private,
}

/// Every port of this computer.
pub const ANY_LOCAL_PORT: &str = "localhost:*";

pub(crate) struct HostPattern {
    hosts: Hosts,
    port: Option<u16>,
    /// True only for `localhost:*`.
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

    /// How far this pattern lets a connection go. With `may_be_private`, a name may lead to a private address.
    pub fn reach(&self, host: &Host, port: u16, may_be_private: bool) -> Reach {
        let wanted = Self { hosts: Hosts::exactly(host.clone()), port: Some(port), has_any_port: false };
        let admits = self.covers(&wanted) || (self.is_any_host() && self.covers_port(&wanted));
        match self.hosts {
            _ if !admits => Reach::Nowhere,
            _ if may_be_private => Reach::Private,
            // An address says by itself where it is. A name could be pointed anywhere by whoever owns it.
            Hosts::ThisComputer | Hosts::Exactly(Host::Ipv4(_) | Host::Ipv6(_)) => Reach::Private,
            _ => Reach::Public,
        }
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

/// A URL's host with its port, and never a user name.
pub fn host_of(url: &url::Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}

/// Whether a token may be sent to `url`.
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
