//! A requirements file in which every line is pinned, by a hash or by a commit.
//!
//! It is parsed and written anew, so that a shipped lock cannot slip an option or an index to the installer.

use std::collections::BTreeSet;
use std::fmt;

use plugyard_api::{Result, message};
use plugyard_manifest::{Ecosystem, PackageCommand, PackageSource, normalize_pypi_name};

use crate::packages::cannot_pin;

#[derive(Debug, Clone)]
pub struct Lock(Vec<Requirement>);

#[derive(Debug, Clone)]
struct Requirement {
    name: String,
    pin: Pin,
    marker: Option<String>,
    hashes: Vec<String>,
}

#[derive(Debug, Clone)]
enum Pin {
    Version(String),
    Address(PackageSource),
}

impl Lock {
    /// For a lock that came with a plugin, which may name only versions on the user's own index.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_lines(text, |requirement| matches!(requirement.pin, Pin::Version(_)))
    }

    /// For a lock that was resolved here, which may also name commits and URLs.
    pub fn parse_resolved(text: &str) -> Result<Self> {
        Self::parse_lines(text, |_| true)
    }

    fn parse_lines(text: &str, is_allowed: fn(&Requirement) -> bool) -> Result<Self> {
        let joined = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace("\\\n", " ");
        let lines = joined.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
        let parse = |line: &str| {
            Requirement::parse(line).filter(is_allowed).ok_or_else(|| {
                let start = line.split_whitespace().next().unwrap_or(line);
                cannot_pin(message!(packages_lock_inexact(name = start)))
            })
        };
        let mut requirements = lines
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(parse)
            .collect::<Result<Vec<_>>>()?;
        requirements.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self(requirements))
    }

    pub fn package_count(&self) -> usize {
        self.0.iter().map(|requirement| &requirement.name).collect::<BTreeSet<_>>().len()
    }

    pub fn only(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|requirement| requirement.name == name).cloned().collect())
    }

    /// The requirements with a hash, and those from git.
    pub fn split_by_hash(&self) -> (Self, Self) {
        let (hashed, from_git) =
            self.0.iter().cloned().partition(|requirement| !requirement.hashes.is_empty());
        (Self(hashed), Self(from_git))
    }

    pub fn first_name(&self) -> Option<&str> {
        self.0.first().map(|requirement| requirement.name.as_str())
    }

    /// The hash of a package from a URL, which has only one.
    pub fn hash_of(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|requirement| requirement.name == name)?.hashes.first().map(String::as_str)
    }

    /// The packages from git or a URL that installing would build.
    pub fn unbuilt_sources(&self) -> impl Iterator<Item = &String> {
        let is_unbuilt = |pin: &Pin| matches!(pin, Pin::Address(source) if !source.is_wheel());
        self.0.iter().filter_map(move |requirement| is_unbuilt(&requirement.pin).then_some(&requirement.name))
    }

    pub fn version_of(&self, command: &PackageCommand) -> Result<&str> {
        let mut versions = self.0.iter().filter(|requirement| requirement.name == command.name);
        let (Some(Requirement { pin: Pin::Version(version), .. }), None) = (versions.next(), versions.next())
        else {
            return Err(cannot_pin(message!(packages_lock_not_one_version(name = command.name))));
        };
        let exact = command.spec.split_once("==").map(|(_, asked)| asked.trim());
        let is_plain = |asked: &&str| asked.chars().all(|c| c.is_ascii_digit() || c == '.');
        let differs = |asked: &str| asked.trim_end_matches(".0") != version.trim_end_matches(".0");
        if exact.filter(is_plain).is_some_and(differs) {
            let cause = message!(packages_lock_other_version(asked = command.spec, locked = version));
            return Err(cannot_pin(cause));
        }
        Ok(version)
    }
}

impl Requirement {
    fn parse(line: &str) -> Option<Self> {
        let mut parts = line.split("--hash=sha256:").map(str::trim);
        let head = parts.next()?;
        let hashes: Vec<_> = parts.map(str::to_owned).collect();
        let (pin, marker) =
            head.split_once(';').map_or((head, None), |(pin, marker)| (pin, Some(marker.trim())));
        let (name, pin) = match pin.trim().split_once(" @ ") {
            Some((name, address)) => {
                (name, Pin::Address(PackageSource::parse(Ecosystem::Pypi, address).ok()??))
            }
            None => {
                pin.trim().split_once("==").map(|(name, version)| (name, Pin::Version(version.to_owned())))?
            }
        };
        let name = name.split('[').next()?;

        let made_of = |text: &str, others: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let is_pinned = match &pin {
            Pin::Version(version) => made_of(version, ".+!") && !hashes.is_empty(),
            Pin::Address(git @ PackageSource::Git { .. }) => git.commit().is_some(),
            Pin::Address(PackageSource::Archive { .. }) => !hashes.is_empty(),
        };
        let valid = made_of(name, "-._")
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && is_pinned
            && marker.is_none_or(|marker| made_of(marker, " _.*'\"<>=!~()"))
            && hashes.iter().all(|hash| hash.len() == 64 && made_of(hash, ""));
        let marker = marker.map(str::to_owned);
        valid.then(|| Self { name: normalize_pypi_name(name), pin, marker, hashes })
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Requirement { name, pin, marker, hashes } in &self.0 {
            match pin {
                Pin::Version(version) => write!(formatter, "{name}=={version}")?,
                Pin::Address(source) => write!(formatter, "{name} @ {}", source.to_spec(Ecosystem::Pypi))?,
            }
            marker.iter().try_for_each(|marker| write!(formatter, " ; {marker}"))?;
            hashes.iter().try_for_each(|hash| write!(formatter, " \\\n    --hash=sha256:{hash}"))?;
            writeln!(formatter)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hashed_pins_are_accepted() {
        let hash = format!("--hash=sha256:{}", "a".repeat(64));
        let lock =
            Lock::parse(&format!("# note\r\nA_b[x]==1.0 ; os_name == 'nt' \\\r\n  {hash}\r\n")).unwrap();
        assert_eq!(lock.to_string(), format!("a-b==1.0 ; os_name == 'nt' \\\n    {hash}\n"));

        for line in [
            "a==1.0".to_owned(),
            format!("a>=1.0 {hash}"),
            "--index-url https://elsewhere.example".to_owned(),
            format!("a @ https://elsewhere.example/a.whl {hash}"),
            format!("a==1.0 {hash} --no-binary a"),
            format!("a==1.0 ; os_name == 'nt' --config-settings x {hash}"),
        ] {
            assert!(Lock::parse(&line).is_err(), "{line}");
        }
    }
}
