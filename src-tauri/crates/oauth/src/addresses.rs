//! Which addresses a connection may be dialled at.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};

use futures_util::FutureExt;
use plugyard_manifest::Reach;
use plugyard_sandbox::Destination;
use url::{Host, Url};

const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// Dial these and nothing else: a second lookup could give another answer. There are none if the name
    /// did not resolve, which leaves only the user's proxy.
    Allowed { needed: Reach, addresses: Vec<IpAddr> },
    /// `private`: it is a granted name, but leads to a private address.
    Blocked { private: bool },
}

pub trait Network {
    fn resolve(&self, name: &str) -> impl Future<Output = Vec<IpAddr>> + Send;
    fn is_own_address(&self, address: IpAddr) -> bool;
}

pub struct SystemNetwork;

impl Network for SystemNetwork {
    async fn resolve(&self, name: &str) -> Vec<IpAddr> {
        tokio::net::lookup_host((name, 0)).await.into_iter().flatten().map(|address| address.ip()).collect()
    }

    /// Only a computer's own address can be bound.
    fn is_own_address(&self, address: IpAddr) -> bool {
        UdpSocket::bind((address, 0)).is_ok()
    }
}

/// A name that is not granted is never looked up, since the lookup itself could carry data out in the name.
pub async fn judge(reach: Reach, destination: &Destination, network: &impl Network) -> Verdict {
    if reach == Reach::Nowhere {
        return Verdict::Blocked { private: false };
    }
    let (addresses, is_name) = match &destination.host {
        Host::Domain(name) if name == "localhost" => (LOOPBACK.to_vec(), false),
        Host::Ipv4(Ipv4Addr::LOCALHOST) | Host::Ipv6(Ipv6Addr::LOCALHOST) => (LOOPBACK.to_vec(), false),
        Host::Ipv4(address) => (vec![IpAddr::V4(*address)], false),
        Host::Ipv6(address) => (vec![IpAddr::V6(*address)], false),
        // RFC 6761 keeps these for this computer, though not every resolver knows.
        Host::Domain(name) if name.ends_with(".localhost") => (LOOPBACK.to_vec(), true),
        Host::Domain(name) => (network.resolve(name).await, true),
    };
    let is_private = addresses.iter().any(|address| !is_public(*address) || network.is_own_address(*address));
    let needed = if is_private { Reach::Private } else { Reach::Public };
    if reach >= needed {
        Verdict::Allowed { needed, addresses }
    } else {
        Verdict::Blocked { private: is_name }
    }
}

/// The verdict, if it is plain without looking up a name.
pub fn judge_at_once(reach: Reach, destination: &Destination) -> Option<Verdict> {
    struct NoLookup;
    impl Network for NoLookup {
        async fn resolve(&self, _: &str) -> Vec<IpAddr> {
            std::future::pending().await
        }

        fn is_own_address(&self, address: IpAddr) -> bool {
            SystemNetwork.is_own_address(address)
        }
    }
    judge(reach, destination, &NoLookup).now_or_never()
}

/// Whether `HOST[:PORT]` is this computer or a private address, as far as that shows without a lookup.
pub fn is_local_by_spelling(host: &str) -> bool {
    let destination = Url::parse(&format!("http://{host}")).ok().and_then(|url| destination_of(&url));
    let verdict = destination.and_then(|destination| judge_at_once(Reach::Public, &destination));
    matches!(verdict, Some(Verdict::Blocked { .. }))
}

pub(crate) fn destination_of(url: &Url) -> Option<Destination> {
    Destination::new(url.host_str()?, url.port_or_known_default()?)
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => {
            let [first, second, third, _] = address.octets();
            let carrier_grade = first == 100 && (64..128).contains(&second);
            let reserved = first == 0 || first >= 224 || (first, second, third) == (192, 0, 0);
            !(address.is_private()
                || address.is_loopback()
                || address.is_link_local()
                || carrier_grade
                || reserved)
        }
        IpAddr::V6(address) => {
            let embedded = |high: u16, low: u16| {
                is_public(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)).into())
            };
            match address.segments() {
                // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
                [0, 0, 0, 0, 0, 0xffff, high, low]
                | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
                | [0x2002, high, low, ..] => embedded(high, low),
                // Teredo hides one.
                [0x2001, 0, ..] => false,
                [first, ..] => (0x2000..0x4000).contains(&first),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    const OWN_ADDRESS: &str = "198.51.100.7";

    struct Answers(Vec<IpAddr>, AtomicUsize);

    impl Network for Answers {
        async fn resolve(&self, _: &str) -> Vec<IpAddr> {
            self.1.fetch_add(1, Ordering::Relaxed);
            self.0.clone()
        }

        fn is_own_address(&self, address: IpAddr) -> bool {
            address.to_string() == OWN_ADDRESS
        }
    }

    /// The verdict, and how many lookups it took.
    async fn verdict(reach: Reach, host: &str, answers: &[&str]) -> (Verdict, usize) {
        let network =
            Answers(answers.iter().map(|address| address.parse().unwrap()).collect(), AtomicUsize::new(0));
        let verdict = judge(reach, &Destination::new(host, 443).unwrap(), &network).await;
        (verdict, network.1.into_inner())
    }

    #[tokio::test]
    async fn a_granted_name_is_resolved_once_and_dialled_at_that_answer() {
        let addresses = vec!["203.0.113.9".parse().unwrap(), "2001:db8::1".parse().unwrap()];
        let expected = Verdict::Allowed { needed: Reach::Public, addresses };
        assert_eq!(verdict(Reach::Public, "a.example", &["203.0.113.9", "2001:db8::1"]).await, (expected, 1));
    }

    #[tokio::test]
    async fn a_name_that_is_not_granted_is_not_even_resolved() {
        assert_eq!(
            verdict(Reach::Nowhere, "a.example", &["203.0.113.9"]).await,
            (Verdict::Blocked { private: false }, 0)
        );
    }

    #[tokio::test]
    async fn a_private_answer_needs_a_private_grant() {
        let private = [
            "127.0.0.1",
            "127.9.9.9",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.0.9",
            "100.64.0.1",
            "224.0.0.1",
            "255.255.255.255",
            OWN_ADDRESS,
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "ff02::1",
            "::ffff:10.0.0.1",
            "::10.0.0.1",
            "64:ff9b::7f00:1",
            "2002:c0a8:101::1",
            "2001::1",
        ];
        for address in private {
            let answers = ["203.0.113.9", address];
            assert_eq!(
                verdict(Reach::Public, "a.example", &answers).await.0,
                Verdict::Blocked { private: true },
                "{address}"
            );
            let allowed = verdict(Reach::Private, "a.example", &answers).await.0;
            assert!(matches!(allowed, Verdict::Allowed { needed: Reach::Private, .. }), "{address}");
        }
    }

    #[test]
    fn a_local_host_is_known_by_its_spelling() {
        for host in ["localhost", "app.localhost:3000", "127.0.0.1:80", "[::1]:8080", "0x7f.1"] {
            assert!(is_local_by_spelling(host), "{host}");
        }
        for host in ["a.example", "localhost.example:80", "*.example", ""] {
            assert!(!is_local_by_spelling(host), "{host}");
        }
    }

    #[tokio::test]
    async fn any_public_host_is_never_this_computer_or_a_private_address() {
        for host in ["localhost", "127.0.0.1", "[::1]", "0x7f.1", "10.0.0.1", "[::ffff:192.168.0.1]"] {
            assert_eq!(
                verdict(Reach::Public, host, &[]).await,
                (Verdict::Blocked { private: false }, 0),
                "{host}"
            );
        }
    }
}
