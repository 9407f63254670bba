//! Recognises `npx …` and `uvx …`, and the `npm:` and `pypi:` sources, as a package to pin.

use std::fmt;

use semver::Version;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Server;
use crate::program::program_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Npm,
    Pypi,
}

impl fmt::Display for Ecosystem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Npm => "npm",
            Self::Pypi => "PyPI",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PackageCommand {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// What the package manager is asked for: the name with any version range and extras.
    pub spec: String,
    /// More packages to install beside it.
    pub with: Vec<String>,
    /// Which of its programs to run, if the command says.
    pub program: Option<String>,
    /// The Python version that `uvx --python` asked for.
    pub python: Option<String>,
    /// The server's own arguments, as templates.
    pub args: Vec<String>,
}

/// PEP 503.
pub fn normalize_pypi_name(name: &str) -> String {
    let lower = name.to_lowercase();
    lower.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// `@playwright/mcp` is known by its scope; `@scope/server-time` by its own name.
pub fn telling_name(package: &str) -> &str {
    let own = package.rsplit('/').next().unwrap_or_default();
    if ["mcp", "server", "mcp-server"].contains(&own) { package } else { own }
}

/// PyPI's versions, and those of foreign manifests, need not be semver.
pub fn nearest_semver(version: &str) -> Version {
    Version::parse(version).unwrap_or_else(|_| {
        let mut numbers =
            version.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse().ok());
        let mut next = || numbers.next().unwrap_or(0);
        Version::new(next(), next(), next())
    })
}

impl PackageCommand {
    /// The one spelling of the command that [`Self::from_server`] reads back as this.
    pub fn to_words(&self) -> Vec<String> {
        let Self { spec, with, program, .. } = self;
        let flagged = |flag: &str, values: &[String]| {
            values.iter().flat_map(|value| [flag.to_owned(), value.clone()]).collect::<Vec<_>>()
        };
        let (runner, main_flag, with_flag): (&[&str], _, _) = match self.ecosystem {
            Ecosystem::Npm => (&["npx", "-y"], "--package", "--package"),
            Ecosystem::Pypi => (&["uvx"], "--from", "--with"),
        };
        let mut words: Vec<_> = runner.iter().map(|word| (*word).to_owned()).collect();
        words.extend(flagged("--python", self.python.as_slice()));
        let program =
            program.as_ref().filter(|program| self.ecosystem == Ecosystem::Npm || **program != self.name);
        words.extend(flagged(main_flag, program.map(|_| spec.clone()).as_slice()));
        words.extend(flagged(with_flag, with));
        words.push(program.unwrap_or(spec).clone());
        // The first is taken for npx's own.
        if self.ecosystem == Ecosystem::Npm && self.args.first().is_some_and(|first| first == "--") {
            words.push("--".to_owned());
        }
        [words, self.args.clone()].concat()
    }

    /// The same, for exactly one version, or for the latest.
    pub fn at_version(self, version: Option<&str>) -> Self {
        let with_extras = self.spec.split(['=', '<', '>', '~', '!']).next().unwrap_or_default();
        let spec = match self.ecosystem {
            Ecosystem::Npm => format!("{}@{}", self.name, version.unwrap_or("latest")),
            Ecosystem::Pypi => {
                version.map_or(with_extras.to_owned(), |version| format!("{with_extras}=={version}"))
            }
        };
        Self { spec, ..self }
    }

    /// `None` when the server's command is not a package runner.
    pub fn from_server(server: &Server) -> Result<Option<Self>, String> {
        let Some(command) = server.command.as_deref().filter(|command| !command.contains("${")) else {
            return Ok(None);
        };
        let args: Vec<&str> = server.args.iter().map(String::as_str).collect();
        match (program_name(command).as_str(), args.as_slice()) {
            ("npx", rest) | ("npm", ["exec" | "x", rest @ ..]) | ("cmd", ["/c", "npx", rest @ ..]) => {
                npx(rest).map(Some)
            }
            ("uvx", rest) | ("uv", ["tool", "run", rest @ ..]) => uvx(rest).map(Some),
            _ => Ok(None),
        }
    }

    /// `None` when `source` is not `npm:…` or `pypi:…`.
    pub fn from_source(source: &str) -> Result<Option<Self>, String> {
        match source.split_once(':') {
            Some(("npm", spec)) => Self::new(Ecosystem::Npm, spec).map(Some),
            Some(("pypi", spec)) => Self::new(Ecosystem::Pypi, spec).map(Some),
            _ => Ok(None),
        }
    }

    fn new(ecosystem: Ecosystem, spec: &str) -> Result<Self, String> {
        let (name, spec) = match ecosystem {
            Ecosystem::Npm => npm_spec(spec),
            Ecosystem::Pypi => pypi_spec(spec),
        }
        .ok_or_else(|| {
            format!(
                "`{spec}` is not a package on {ecosystem} with an optional version; a path, a URL or a variable \
                 cannot be pinned, so install a local project with `--link`"
            )
        })?;
        Ok(Self { ecosystem, name, spec, with: Vec::new(), program: None, python: None, args: Vec::new() })
    }
}

struct RunnerArguments<'a> {
    options: Vec<(&'a str, &'a str)>,
    target: &'a str,
    rest: Vec<String>,
}

impl<'a> RunnerArguments<'a> {
    /// An option that is not listed is refused: it might change what gets installed, unseen.
    fn parse(runner: &str, args: &[&'a str], ignored: &[&str], valued: &[&str]) -> Result<Self, String> {
        let mut options = Vec::new();
        let mut args = args.iter().copied();
        while let Some(argument) = args.next() {
            let (flag, attached) = argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
            if !argument.starts_with('-') {
                return Ok(Self { options, target: argument, rest: args.map(str::to_owned).collect() });
            } else if valued.contains(&flag) {
                options
                    .push((flag, attached.or_else(|| args.next()).ok_or(format!("`{flag}` needs a value"))?));
            } else if flag != "--" && !ignored.contains(&flag) {
                return Err(format!(
                    "`{runner} {flag}` cannot be pinned; remove it, and put registry settings in your own configuration"
                ));
            }
        }
        Err(format!("`{runner}` needs a package name in `args`"))
    }

    fn values(&self, flags: &[&str]) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(flag, _)| flags.contains(flag)).map(|(_, value)| *value)
    }
}

fn npx(args: &[&str]) -> Result<PackageCommand, String> {
    const IGNORED: [&str; 9] = [
        "-y",
        "--yes",
        "-q",
        "--quiet",
        "-s",
        "--silent",
        "--prefer-online",
        "--prefer-offline",
        "--ignore-scripts",
    ];
    const PACKAGE: [&str; 2] = ["-p", "--package"];
    let mut parsed = RunnerArguments::parse("npx", args, &IGNORED, &PACKAGE)?;
    if parsed.rest.first().is_some_and(|first| first == "--") {
        parsed.rest.remove(0);
    }
    let packages: Vec<_> = parsed.values(&PACKAGE).collect();
    let mut command = PackageCommand::new(Ecosystem::Npm, packages.first().unwrap_or(&parsed.target))?;
    if let [_, others @ ..] = packages.as_slice() {
        command.program = Some(plain_program(parsed.target)?);
        command.with = specs(Ecosystem::Npm, others.iter().copied())?;
    }
    Ok(PackageCommand { args: parsed.rest, ..command })
}

fn uvx(args: &[&str]) -> Result<PackageCommand, String> {
    const IGNORED: [&str; 8] =
        ["-q", "--quiet", "--isolated", "--refresh", "-n", "--no-cache", "--no-progress", "--native-tls"];
    let parsed =
        RunnerArguments::parse("uvx", args, &IGNORED, &["--from", "--with", "-w", "--python", "-p"])?;
    let from = parsed.values(&["--from"]).last();
    let command = PackageCommand::new(Ecosystem::Pypi, from.unwrap_or(parsed.target))?;
    let program = from.map_or(pypi_name(parsed.target), |_| parsed.target);
    let python =
        parsed.values(&["--python", "-p"]).last().map(|version| version.trim_start_matches("python"));
    if python.is_some_and(|version| !version.split('.').all(|number| number.parse::<u8>().is_ok())) {
        return Err("`uvx --python` must be a version, such as `3.12`".to_owned());
    }
    Ok(PackageCommand {
        program: Some(plain_program(program)?),
        with: specs(Ecosystem::Pypi, parsed.values(&["--with", "-w"]))?,
        python: python.map(str::to_owned),
        args: parsed.rest,
        ..command
    })
}

fn specs<'a>(ecosystem: Ecosystem, specs: impl Iterator<Item = &'a str>) -> Result<Vec<String>, String> {
    specs.map(|spec| PackageCommand::new(ecosystem, spec).map(|package| package.spec)).collect()
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "-._".contains(character))
}

fn plain_program(name: &str) -> Result<String, String> {
    if is_plain_name(name) { Ok(name.to_owned()) } else { Err(format!("`{name}` is not a program's name")) }
}

fn is_range(range: &str) -> bool {
    !range.starts_with('.') && range.chars().all(|c| c.is_ascii_alphanumeric() || " .-+^~<>=!*|,".contains(c))
}

fn npm_spec(spec: &str) -> Option<(String, String)> {
    let (name, range) = match spec.rfind('@') {
        Some(at @ 1..) => (&spec[..at], &spec[at + 1..]),
        _ => (spec, "latest"),
    };
    let valid_name = match name.strip_prefix('@') {
        Some(scoped) => {
            scoped.split_once('/').is_some_and(|(scope, name)| is_plain_name(scope) && is_plain_name(name))
        }
        None => is_plain_name(name),
    };
    // npm would read these as files.
    let is_archive = [".tgz", ".tar", ".tar.gz"].iter().any(|ending| spec.ends_with(ending));
    (valid_name && is_range(range) && !range.is_empty() && !is_archive)
        .then(|| (name.to_owned(), format!("{name}@{range}")))
}

fn pypi_name(spec: &str) -> &str {
    spec.split(|character: char| !character.is_ascii_alphanumeric() && !"-._".contains(character))
        .next()
        .unwrap_or("")
}

fn pypi_spec(spec: &str) -> Option<(String, String)> {
    let name = pypi_name(spec);
    let rest = spec[name.len()..].trim();
    let (extras, range) = if rest.starts_with('[') { rest.split_at(rest.find(']')? + 1) } else { ("", rest) };
    let range = match range.trim().strip_prefix('@') {
        Some("latest") => String::new(),
        Some(version) => format!("=={version}"),
        None => range.trim().to_owned(),
    };
    let valid = is_plain_name(name)
        && is_range(extras.trim_matches(['[', ']']))
        && is_range(&range)
        && (range.is_empty() || range.starts_with(['=', '<', '>', '~', '!']));
    let name = normalize_pypi_name(name);
    valid.then(|| (name.clone(), format!("{name}{extras}{range}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<PackageCommand, String> {
        let mut words = line.split(' ').map(str::to_owned);
        let server = Server { command: words.next(), args: words.collect(), ..Server::default() };
        PackageCommand::from_server(&server).map(Option::unwrap)
    }

    #[test]
    fn npx_separates_its_own_flags_from_the_servers() {
        let command = parse("npx -y @scope/tool@1.2.3 -y ${DIR}").unwrap();
        assert_eq!((&*command.name, &*command.spec), ("@scope/tool", "@scope/tool@1.2.3"));
        assert_eq!(command.args, ["-y", "${DIR}"]);

        let command = parse("npx --package=tools -p helper serve").unwrap();
        assert_eq!((&*command.spec, command.program.as_deref()), ("tools@latest", Some("serve")));
        assert_eq!(command.with, ["helper@latest"]);
    }

    #[test]
    fn uvx_versions_extras_and_programs_are_understood() {
        let command = parse("uvx Mcp_Time@1.0 --zone UTC").unwrap();
        assert_eq!((&*command.spec, command.program.as_deref()), ("mcp-time==1.0", Some("Mcp_Time")));

        let command = parse("uv tool run --python 3.12 --from a[cli]>=2 --with b serve").unwrap();
        assert_eq!((&*command.spec, command.python.as_deref()), ("a[cli]>=2", Some("3.12")));
        assert_eq!((command.with, command.program), (vec!["b".to_owned()], Some("serve".to_owned())));
    }

    #[test]
    fn what_cannot_be_pinned_is_refused() {
        for line in [
            "npx -y",
            "npx --registry=http://x pkg",
            "npx -c anything",
            "npx ./local",
            "npx user/repo",
            "npx pkg@npm:other",
            "npx pkg@..",
            "npx pkg.tgz",
            "npx ${PACKAGE}",
            "uvx --from git+https://host/repo tool",
            "uvx --from pkg ../../bin/sh",
            "uvx pkg\n--index-url=x",
            "uvx --python /tmp/python pkg",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
