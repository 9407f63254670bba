//! Reads the options of `npx` and `uvx` as those programs do.

use plugyard_messages::{Message, message};

use super::{Ecosystem, PackageCommand, RunnerOptions, is_plain_name, pypi_name};

/// An option that is in neither list is refused: it might change what gets installed, unseen.
struct Runner {
    name: &'static str,
    switches: &'static [&'static str],
    valued: &'static [&'static str],
}

/// The options that [`npx`] and [`uvx`] do not look at change only what the runner prints or caches.
const NPX: Runner = Runner {
    name: "npx",
    switches: &[
        "-y",
        "--yes",
        "-q",
        "--quiet",
        "-s",
        "--silent",
        "--prefer-online",
        "--prefer-offline",
        "--ignore-scripts",
        "--ignore-existing",
        "--no-audit",
        "--no-fund",
        "--no-progress",
        "--no-update-notifier",
    ],
    valued: &["-p", "--package", "--node-options", "--loglevel", "--cache"],
};
const UVX: Runner = Runner {
    name: "uvx",
    switches: &[
        "-q",
        "-qq",
        "--quiet",
        "-v",
        "--verbose",
        "--isolated",
        "--refresh",
        "--reinstall",
        "-U",
        "--upgrade",
        "-n",
        "--no-cache",
        "--no-progress",
        "--no-env-file",
        "--compile-bytecode",
        "--native-tls",
        "--system-certs",
    ],
    valued: &[
        "--from",
        "--with",
        "-w",
        "--python",
        "-p",
        "--directory",
        "--prerelease",
        "--refresh-package",
        "--cache-dir",
        "--link-mode",
        "--color",
    ],
};

struct Arguments<'a> {
    /// A switch has an empty value.
    options: Vec<(&'a str, &'a str)>,
    target: &'a str,
    rest: Vec<String>,
}

impl Runner {
    /// All that follows the first word which is no option is the server's, `--` included.
    fn parse<'a>(&self, args: &[&'a str]) -> Result<Arguments<'a>, Message> {
        let mut options = Vec::new();
        let mut args = args.iter().copied();
        while let Some(argument) = args.next() {
            let (flag, attached) = argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
            if !argument.starts_with('-') {
                return Ok(Arguments { options, target: argument, rest: args.map(str::to_owned).collect() });
            } else if self.valued.contains(&flag) {
                let value = attached
                    .or_else(|| args.next())
                    .ok_or_else(|| message!(manifest_flag_needs_value(flag)))?;
                options.push((flag, value));
            } else if flag == "--" || self.switches.contains(&flag) {
                options.push((flag, ""));
            } else {
                return Err(message!(manifest_flag_not_pinned(runner = self.name, flag)));
            }
        }
        Err(message!(manifest_needs_package(runner = self.name)))
    }
}

impl<'a> Arguments<'a> {
    fn values(&self, flags: &[&str]) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(flag, _)| flags.contains(flag)).map(|(_, value)| *value)
    }

    fn last(&self, flags: &[&str]) -> Option<&'a str> {
        self.values(flags).last()
    }
}

pub fn npx(args: &[&str]) -> Result<PackageCommand, Message> {
    let parsed = NPX.parse(args)?;
    let packages: Vec<_> = parsed.values(&["-p", "--package"]).collect();
    let mut command = PackageCommand::new(Ecosystem::Npm, packages.first().unwrap_or(&parsed.target))?;
    if let [_, others @ ..] = packages.as_slice() {
        command.program = Some(plain_program(parsed.target)?);
        command.with = specs(Ecosystem::Npm, others.iter().copied())?;
    }
    command.options.node_options = parsed.last(&["--node-options"]).map(str::to_owned);
    Ok(PackageCommand { args: parsed.rest, ..command })
}

/// Unlike `npx`, `npm exec` takes the first `--` for its own even after the package.
pub fn npm_exec(args: &[&str]) -> Result<PackageCommand, Message> {
    let mut args = args.to_vec();
    if let Some(index) = args.iter().position(|word| *word == "--") {
        args.remove(index);
    }
    npx(&args)
}

pub fn uvx(args: &[&str]) -> Result<PackageCommand, Message> {
    let parsed = UVX.parse(args)?;
    let from = parsed.last(&["--from"]);
    let command = PackageCommand::new(Ecosystem::Pypi, from.unwrap_or(parsed.target))?;
    let program = match from {
        Some(_) => Some(parsed.target),
        None => command.source.is_none().then(|| pypi_name(parsed.target)),
    };
    let python = parsed.last(&["--python", "-p"]).map(|version| version.trim_start_matches("python"));
    if python.is_some_and(|version| !version.split('.').all(|number| number.parse::<u8>().is_ok())) {
        return Err(message!(manifest_bad_python));
    }
    let prerelease = parsed.last(&["--prerelease"]);
    if prerelease.is_some_and(|strategy| strategy != "allow") {
        return Err(message!(manifest_bad_prerelease));
    }
    Ok(PackageCommand {
        program: program.map(plain_program).transpose()?,
        with: specs(Ecosystem::Pypi, parsed.values(&["--with", "-w"]).flat_map(split_requirements))?,
        python: python.map(str::to_owned),
        options: RunnerOptions {
            directory: parsed.last(&["--directory"]).map(str::to_owned),
            system_certs: parsed.last(&["--system-certs", "--native-tls"]).is_some(),
            prereleases: prerelease.is_some(),
            node_options: None,
        },
        args: parsed.rest,
        ..command
    })
}

/// `a[x,y]>=1,<2,b` is two requirements: a comma inside brackets, or before a comparison, starts none.
pub fn split_requirements(list: &str) -> Vec<&str> {
    let (mut requirements, mut start, mut in_extras) = (Vec::new(), 0, false);
    for (index, character) in list.char_indices() {
        match character {
            '[' | ']' => in_extras = character == '[',
            ',' if !in_extras && !list[index + 1..].trim_start().starts_with(['!', '=', '<', '>', '~']) => {
                requirements.push(list[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    requirements.push(list[start..].trim());
    requirements.retain(|requirement| !requirement.is_empty());
    requirements
}

fn specs<'a>(ecosystem: Ecosystem, specs: impl Iterator<Item = &'a str>) -> Result<Vec<String>, Message> {
    let from_registry = |package: PackageCommand| match package.source {
        None => Ok(package.spec),
        Some(_) => Err(message!(manifest_second_address)),
    };
    specs.map(|spec| PackageCommand::new(ecosystem, spec).and_then(from_registry)).collect()
}

fn plain_program(name: &str) -> Result<String, Message> {
    if is_plain_name(name) { Ok(name.to_owned()) } else { Err(message!(manifest_bad_program(name))) }
}
