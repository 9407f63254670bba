//! A `server.json`'s packages, as the commands that run them.

use plugyard_manifest::document::Node;
use plugyard_manifest::{Platform, Transport, WarningCode, escape, template};
use plugyard_messages::{Message, message};

use super::{inputs, local_port};
use crate::draft::Draft;
use crate::{InstallOption, Target, entry, pattern};

/// The runner's own options that take a value. Publishers often list the server's arguments beside them.
const RUNNER_OPTIONS: [&str; 5] = ["--from", "--with", "--python", "--package", "-p"];

pub fn read(mut draft: Draft<'_>, package: &Node) -> Result<InstallOption, Message> {
    let kind = package.text("registryType|registry_type|registry_name").unwrap_or_default().to_lowercase();
    let id = package.text("identifier|name").ok_or_else(|| message!(import_package_unnamed))?.trim();
    let transport =
        package.child("transport").and_then(|transport| transport.text("type").or(transport.scalar()));
    let word = transport.unwrap_or("stdio");
    let transport = match entry::named_transport(word) {
        Some(Transport::Stdio) => None,
        Some(served @ (Transport::Http | Transport::Sse)) if ["npm", "pypi"].contains(&kind.as_str()) => {
            Some(served)
        }
        _ => {
            return Err(message!(import_local_port_unsupported(kind, word)));
        }
    };
    if kind == "mcpb" {
        return bundle(id, package);
    }
    let mut version = package.text("version").filter(|version| *version != "latest");
    if let Some(unfilled) = version.take_if(|version| !pattern!(r"^v?\d[\w.+!-]*$").is_match(version)) {
        draft.warn(WarningCode::Imported, message!(import_note_bad_version(unfilled)));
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
        let name = variable.text("name").ok_or_else(|| message!(import_variable_unnamed))?;
        let value = inputs::value(&mut draft, variable, name);
        draft.manifest.server.env.insert(name.to_owned(), value);
    }

    let (option_id, label, mut words) = match kind.as_str() {
        "npm" => ("npm", message!(import_option_npm(id)), run_package("npx", id, versioned("@"), before)),
        "pypi" => ("pypi", message!(import_option_pypi(id)), run_package("uvx", id, versioned("=="), before)),
        "oci" | "docker" => {
            ("oci", message!(import_option_docker(id)), run_image(&mut draft, package, id, version, before))
        }
        "nuget" => ("nuget", message!(import_option_dnx(id)), run_tool(&mut draft, versioned("@"), before)),
        _ => return Err(message!(import_unknown_package_type(kind))),
    };
    let registry = package.text("registryBaseUrl|registry_base_url");
    if let Some(other) = registry.filter(|url| {
        option_id != "oci" && !["npmjs", "pypi", "nuget"].iter().any(|usual| url.contains(usual))
    }) {
        draft.note(message!(import_note_other_registry(other)));
    }
    words.extend(after);
    let server = &mut draft.manifest.server;
    (server.command, server.args) = (Some(words.remove(0)), words);
    let Some(transport) = transport else {
        return Ok(InstallOption::new(option_id, label, draft.finish()?));
    };
    local_port::read(&mut draft, package, transport)?;
    Ok(InstallOption::new(
        &format!("{option_id}-http"),
        message!(import_option_local_port(label)),
        draft.finish()?,
    ))
}

fn run_package(runner: &str, id: &str, spec: String, given: Vec<String>) -> Vec<String> {
    let (mut options, mut own) = (Vec::new(), Vec::new());
    let names_it = |word: &str| {
        word.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '=']))
    };
    // Publishers copy the options of a `docker run` from another of their packages.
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
        draft.note(message!(import_note_no_version(id)));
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
    // These variables have the tool downloaded once, not at every start.
    for (name, folder) in
        [("DOTNET_CLI_HOME", "${PLUGIN_DATA}"), ("NUGET_PACKAGES", "${PLUGIN_DATA}/packages")]
    {
        draft.manifest.server.env.entry(name.to_owned()).or_insert(folder.to_owned());
    }
    let given = given.into_iter().filter(|word| !["--yes", "-y", "--"].contains(&word.as_str()));
    ["dnx".to_owned(), spec].into_iter().chain(given).chain(["--yes", "--"].map(str::to_owned)).collect()
}

fn bundle(url: &str, package: &Node) -> Result<InstallOption, Message> {
    let hash =
        package.text("fileSha256|file_sha256").filter(|hash| pattern!("^[0-9a-fA-F]{64}$").is_match(hash));
    let sha256 = hash.ok_or_else(|| message!(import_bundle_no_hash))?.to_lowercase();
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
        return Err(message!(import_bundle_other_platform(file)));
    }
    Ok(InstallOption {
        id: "mcpb".to_owned(),
        label: message!(import_option_bundle(file)),
        target: Target::Bundle { url: url.to_owned(), sha256 },
    })
}
