//! A requirements file in which every line is pinned and hashed.
//!
//! It is parsed and written anew, so that a shipped lock cannot slip an option or an index to the installer.

use std::collections::BTreeSet;
use std::fmt;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{PackageCommand, normalize_pypi_name};

#[derive(Debug, Clone)]
pub struct Lock(Vec<Requirement>);

#[derive(Debug, Clone)]
struct Requirement {
    name: String,
    version: String,
    marker: Option<String>,
    hashes: Vec<String>,
}

fn unusable(cause: String) -> Error {
    Error::new(
        ErrorCode::InvalidPackage,
        format!("It cannot be pinned: {cause}."),
        "Ask its publisher to correct this.",
    )
}

impl Lock {
    pub fn parse(text: &str) -> Result<Self> {
        let joined = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace("\\\n", " ");
        let lines = joined.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
        let parse = |line: &str| {
            Requirement::parse(line).ok_or_else(|| {
                let start = line.split_whitespace().next().unwrap_or(line);
                unusable(format!("`{start}` is not an exact version with a SHA-256 hash"))
            })
        };
        let mut requirements =
            lines.filter(|line| !line.is_empty()).map(parse).collect::<Result<Vec<_>>>()?;
        requirements.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self(requirements))
    }

    pub fn package_count(&self) -> usize {
        self.0.iter().map(|requirement| &requirement.name).collect::<BTreeSet<_>>().len()
    }

    pub fn only(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|requirement| requirement.name == name).cloned().collect())
    }

    pub fn version_of(&self, command: &PackageCommand) -> Result<&str> {
        let mut versions = self.0.iter().filter(|requirement| requirement.name == command.name);
        let (Some(Requirement { version, .. }), None) = (versions.next(), versions.next()) else {
            return Err(unusable(format!("its lock does not hold exactly one version of {}", command.name)));
        };
        let exact = command.spec.split_once("==").map(|(_, asked)| asked.trim());
        let is_plain = |asked: &&str| asked.chars().all(|c| c.is_ascii_digit() || c == '.');
        if exact
            .filter(is_plain)
            .is_some_and(|asked| asked.trim_end_matches(".0") != version.trim_end_matches(".0"))
        {
            return Err(unusable(format!("it asks for {}, but its lock holds {version}", command.spec)));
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
        let (name, version) = pin.trim().split_once("==")?;
        let name = name.split('[').next()?;

        let made_of = |text: &str, others: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let valid = made_of(name, "-._")
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && made_of(version, ".+!")
            && marker.is_none_or(|marker| made_of(marker, " _.*'\"<>=!~()"))
            && !hashes.is_empty()
            && hashes.iter().all(|hash| hash.len() == 64 && made_of(hash, ""));
        let marker = marker.map(str::to_owned);
        valid.then(|| Self { name: normalize_pypi_name(name), version: version.to_owned(), marker, hashes })
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Requirement { name, version, marker, hashes } in &self.0 {
            write!(formatter, "{name}=={version}")?;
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
