//! A `server.json`'s packages, as the commands that run them.

use super::{inputs, local_port};
use crate::draft::Draft;
use crate::{InstallOption, Target, entry, pattern};
use plugyard_manifest::document::Node;
use plugyard_manifest::{Platform, Transport, WarningCode, escape, template};

/// The runner's own options that take a value. Publishers often list the server's arguments beside them.
const RUNNER_OPTIONS: [&str; 5] = ["--from", "--with", "--python", "--package", "-p"];

pub fn read(mut draft: Draft<'_>, package: &Node) -> Result<InstallOption, String> {
    let kind = package.text("registryType|registry_type|registry_name").unwrap_or_default().to_lowercase();
    let id = package.text("identifier|name").ok_or("one of its packages has no `identifier`")?.trim();
    let transport =
        package.child("transport").and_then(|transport| transport.text("type").or(transport.scalar()));
    let word = transport.unwrap_or("stdio");
    let transport = match entry::named_transport(word) {
        Some(Transport::Stdio) => None,
        Some(served @ (Transport::Http | Transport::Sse)) if ["npm", "pypi"].contains(&kind.as_str()) => {
            Some(served)
        }
        _ => {
            return Err(format!(
                "its {kind} package listens on a local port ({word}), which Plugyard supports for npm and PyPI only"
            ));
        }
    };
    if kind == "mcpb" {
        return bundle(id, package);
    }
    let mut version = package.text("version").filter(|version| *version != "latest");
    if let Some(unfilled) = version.take_if(|version| !pattern!(r"^v?\d[\w.+!-]*$").is_match(version)) {
        draft.warn(WarningCode::Imported, format!("`{unfilled}` is not a version, so the latest is taken."));
    }
    let versioned = |separator: &str| {
        escape(&version.map_or(id.to_owned(), |version| format!("{id}{separator}{version}")))
    };
    let mut arguments = |keys, is_for_runner| {
        package
            .items_of(keys)
            .iter()
            .flat_map(|input| inputs::argument(&mut draft, input, is_for_runner))
            .collect::<Vec<_>>()
    };
    let (before, after) = (
        arguments("runtimeArguments|runtime_arguments", true),
        arguments("packageArguments|package_arguments", false),
    );
    for variable in package.items_of("environmentVariables|environment_variables") {
        let name = variable.text("name").ok_or("one of its environment variables has no `name`")?;
        let value = inputs::value(&mut draft, variable, name);
        draft.manifest.server.env.insert(name.to_owned(), value);
    }

    let (way, label, mut words) = match kind.as_str() {
        "npm" => ("npm", "from npm", run_package("npx", id, versioned("@"), before)),
        "pypi" => ("pypi", "from PyPI", run_package("uvx", id, versioned("=="), before)),
        "oci" | "docker" => {
            ("oci", "in your own docker", run_image(&mut draft, package, id, version, before))
        }
        "nuget" => ("nuget", "through your own dnx", run_tool(&mut draft, versioned("@"), before)),
        _ => return Err(format!("its package is of the type `{kind}`, which Plugyard cannot install")),
    };
    let registry = package.text("registryBaseUrl|registry_base_url");
    if let Some(other) = registry
        .filter(|url| way != "oci" && !["npmjs", "pypi", "nuget"].iter().any(|usual| url.contains(usual)))
    {
        draft.note(format!(
            "It names the registry {other}. Plugyard uses the one that your package manager is set up with."
        ));
    }
    words.extend(after);
    let server = &mut draft.manifest.server;
    (server.command, server.args) = (Some(words.remove(0)), words);
    let Some(transport) = transport else {
        return Ok(InstallOption::new(way, format!("{id}, {label}"), draft.finish()?));
    };
    local_port::read(&mut draft, package, transport)?;
    Ok(InstallOption::new(&format!("{way}-http"), format!("{id}, {label}, on a local port"), draft.finish()?))
}

fn run_package(runner: &str, id: &str, spec: String, given: Vec<String>) -> Vec<String> {
    let (mut options, mut own) = (Vec::new(), Vec::new());
    let names_it = |word: &str| {
        word.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '=']))
    };
    // Those of a `docker run`, copied from the package beside it.
    let given = if given.iter().any(|word| word == "--rm") { Vec::new() } else { given };
    let mut given = given.into_iter().filter(|word| !["-y", "--yes", runner].contains(&word.as_str()));
    while let Some(word) = given.next() {
        match word.as_str() {
            option if RUNNER_OPTIONS.contains(&option) => {
                options.extend([word].into_iter().chain(given.next()))
            }
            _ if names_it(&word) => {}
            _ => own.push(word),
        }
    }
    // With `--from` or `--package` the first word after the options is the program, not the package.
    let named = options.iter().position(|word| names_it(word));
    let names_address = options.windows(2).any(|pair| pair[0] != "--with" && pair[1].contains("://"));
    let program = own.first().is_none_or(|word| word.starts_with('-'));
    let program = program.then(|| escape(id.rsplit('/').next().unwrap_or(id)));
    let target = match named {
        Some(index) => {
            options[index] = spec;
            program
        }
        None if names_address => program,
        None => Some(spec),
    };
    let yes = (runner == "npx").then(|| "-y".to_owned());
    [runner.to_owned()].into_iter().chain(yes).chain(options).chain(target).chain(own).collect()
}

fn run_image(
    draft: &mut Draft<'_>,
    package: &Node,
    id: &str,
    version: Option<&str>,
    given: Vec<String>,
) -> Vec<String> {
    let mut image = pattern!(r":[$<{].*$").replace(id, "").into_owned();
    if image != id {
        draft.note(format!("`{id}` names no version, so the latest is taken."));
    }
    let name = image.clone();
    if let Some(version) =
        version.filter(|_| !image.rsplit('/').next().is_some_and(|last| last.contains([':', '@'])))
    {
        image = format!("{image}:{version}");
    }
    let host = package
        .text("registryBaseUrl|registry_base_url")
        .and_then(|url| url.split("://").last())
        .map(|host| host.trim_end_matches('/'));
    if let Some(host) = host.filter(|_| !image.split_once('/').is_some_and(|(first, _)| first.contains('.')))
    {
        image = format!("{host}/{image}");
    }
    let mut words = ["docker", "run", "-i", "--rm"].map(str::to_owned).to_vec();
    let is_implied = |word: &String| words.contains(word) || [id, &name, &image].contains(&word.as_str());
    let given: Vec<_> = given.into_iter().filter(|word| !is_implied(word)).collect();
    words.extend(given);
    for variable in draft.manifest.server.env.keys().filter(|name| template::is_variable_name(name)) {
        if !words.iter().any(|word| word.split('=').next() == Some(variable)) {
            words.extend(["-e".to_owned(), variable.clone()]);
        }
    }
    words.push(escape(&image));
    words
}

fn run_tool(draft: &mut Draft<'_>, spec: String, given: Vec<String>) -> Vec<String> {
    // So that it is downloaded once, not at every start.
    for (name, folder) in
        [("DOTNET_CLI_HOME", "${PLUGIN_DATA}"), ("NUGET_PACKAGES", "${PLUGIN_DATA}/packages")]
    {
        draft.manifest.server.env.entry(name.to_owned()).or_insert(folder.to_owned());
    }
    let given = given.into_iter().filter(|word| !["--yes", "-y", "--"].contains(&word.as_str()));
    ["dnx".to_owned(), spec].into_iter().chain(given).chain(["--yes", "--"].map(str::to_owned)).collect()
}

fn bundle(url: &str, package: &Node) -> Result<InstallOption, String> {
    let hash =
        package.text("fileSha256|file_sha256").filter(|hash| pattern!("^[0-9a-fA-F]{64}$").is_match(hash));
    let sha256 = hash.ok_or("its bundle has no valid `fileSha256` to check it by")?.to_lowercase();
    let file = url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    // The format has no key for either, so publishers put them in the file's name.
    let lower = file.to_lowercase();
    let platform = pattern!(r"linux|darwin|macos|windows|win32")
        .find(&lower)
        .and_then(|word| Platform::named(word.as_str()));
    let is_arm =
        pattern!(r"(arm64|aarch64)|amd64|x86_64|x64").captures(&lower).map(|found| found.get(1).is_some());
    if platform.is_some_and(|platform| platform != Platform::current())
        || is_arm.is_some_and(|is_arm| is_arm != cfg!(target_arch = "aarch64"))
    {
        return Err(format!("its bundle {file} is for another kind of computer"));
    }
    Ok(InstallOption {
        id: "mcpb".to_owned(),
        label: format!("The bundle {file}"),
        target: Target::Bundle { url: url.to_owned(), sha256 },
    })
}
