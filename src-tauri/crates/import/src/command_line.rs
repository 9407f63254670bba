//! A pasted command line: a server's own, or a client's `mcp add`. It is split as a shell would, and never run by one.

use url::{Host, Url};

use crate::draft::Draft;
use crate::{GENERIC_LABELS, Import, Surroundings, config, entry, parse, pattern};
use plugyard_manifest::program_name;
use plugyard_manifest::{PackageCommand, Server, Transport, telling_name};

pub fn is_command_line(text: &str) -> bool {
    pattern!(
        r#"^(?:[$>] +)?(?:(?:env +)?\w+=(?:"[^"]*"|'[^']*'|\S)* +\\?\s*)*(?:\S*/)?(?:npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python3?|docker|podman|dnx|dotnet|java|go|php|ruby|cmd|bash|zsh|sh|claude|codex|gemini|code|code-insiders|cursor) +[^\s=:]|^[~.]?/\S+ +--?\w"#
    )
    .is_match(text)
}

pub fn is_address(text: &str) -> bool {
    pattern!(r"^(?:https?|wss?)://\S+$").is_match(text)
}

pub fn read(text: &str, around: Surroundings<'_>) -> Result<Import, String> {
    let line = text.trim_start_matches(['$', '>', ' ']).replace("\\\r\n", " ").replace("\\\n", " ");
    // Only a Unix shell reads a backslash as an escape.
    let line = if pattern!(r#"(?:^|[\s=])[A-Za-z]:\\\w"#).is_match(&line) {
        line.replace('\\', "\\\\")
    } else {
        line
    };
    let words = if is_address(text) { Some(vec![text.to_owned()]) } else { shlex::split(&line) };
    let words = words.ok_or("a quote in the command is never closed")?;
    if line.trim().contains('\n') && !line.contains(['\'', '"'])
        || words.iter().any(|word| ["&&", "||", "|", ";", ">"].contains(&word.as_str()))
    {
        return Err(
            "this is several commands, and Plugyard uses no shell; paste the one that starts the server"
                .to_owned(),
        );
    }
    let from_home =
        |word: String| match word.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => format!("{}{rest}", around.home.display()),
            None => word,
        };
    let words: Vec<_> = words.into_iter().map(from_home).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words.as_slice() {
        [_, "--add-mcp", json] => read_json(None, json, around),
        [_, "mcp", "add-json", rest @ ..] => match Added::parse(rest)?.positional.as_slice() {
            [name, json] => read_json(Some(name), json, around),
            _ => Err("`mcp add-json` needs a name and an entry".to_owned()),
        },
        ["claude" | "codex" | "gemini", "mcp", "add", rest @ ..] => {
            let mut added = Added::parse(rest)?;
            if added.positional.len() < 2 {
                return Err("`mcp add` needs a name, and a command or a URL".to_owned());
            }
            let name = added.positional.remove(0);
            Ok(added.import(name, around))
        }
        [client, ..] if ["claude", "codex", "gemini", "code", "cursor"].contains(client) => {
            Err(format!("this `{client}` command adds no MCP server"))
        }
        _ => Ok(Added { positional: words.clone(), ..Added::default() }.import(&name_for(&words), around)),
    }
}

pub fn read_json(name: Option<&str>, json: &str, around: Surroundings<'_>) -> Result<Import, String> {
    let root = parse("its entry.json", json.as_bytes())
        .map_err(|problem| format!("its entry is damaged: {}", problem.message))?;
    let wrapped = (!entry::is_entry(&root))
        .then(|| config::read_sections(&root, around).or_else(|| config::read_bare(&root, around)));
    Ok(wrapped.flatten().unwrap_or_else(|| config::read_one(name.or(root.text("name")), &root, around)))
}

/// What follows `mcp add`.
#[derive(Default)]
pub struct Added<'a> {
    pub positional: Vec<&'a str>,
    pub env: Vec<(&'a str, &'a str)>,
    pub headers: Vec<(&'a str, &'a str)>,
    pub transport: Option<Transport>,
    pub bearer_variable: Option<&'a str>,
}

impl<'a> Added<'a> {
    fn parse(words: &[&'a str]) -> Result<Self, String> {
        let mut added = Self::default();
        let mut url = None;
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            if word == "--" {
                added.positional.extend(words);
                break;
            }
            let (flag, attached) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value =
                || attached.or_else(|| words.next()).ok_or_else(|| format!("`{flag}` needs a value"));
            match flag {
                "-e" | "--env" if !added.runs_container() => {
                    added.env.extend(value()?.split_once('='));
                    while let Some(more) = words.next_if(|next| pattern!(r"^\w+=").is_match(next)) {
                        added.env.extend(more.split_once('='));
                    }
                }
                "-H" | "--header" => {
                    let first = value()?;
                    let others =
                        std::iter::from_fn(|| words.next_if(|next| pattern!(r"^[\w-]+: ").is_match(next)));
                    let pairs = [first].into_iter().chain(others).filter_map(|header| header.split_once(':'));
                    added.headers.extend(pairs.map(|(name, value)| (name.trim(), value.trim())));
                }
                "-t" | "--transport" if added.positional.get(1).is_none_or(|second| is_address(second)) => {
                    added.transport = entry::named_transport(value()?)
                }
                "--url" if added.positional.len() < 2 => url = Some(value()?),
                "--bearer-token-env-var" => added.bearer_variable = Some(value()?),
                "-s" | "--scope" | "--timeout" | "--description" | "--client-id" | "--callback-port" => {
                    _ = value()?
                }
                "--trust" => {}
                // After the program, any other flag is its own.
                _ if word.starts_with('-')
                    && added.positional.get(1).is_none_or(|second| is_address(second)) =>
                {
                    return Err(format!(
                        "`{flag}` is not a flag of `mcp add` that Plugyard knows; remove it"
                    ));
                }
                _ => added.positional.push(word),
            }
        }
        added.positional.extend(url);
        Ok(added)
    }

    fn runs_container(&self) -> bool {
        self.positional.get(1).is_some_and(|program| ["docker", "podman"].contains(program))
    }

    pub fn import(self, name: &str, around: Surroundings<'_>) -> Import {
        let mut draft = Draft::new(name, around);
        match self.positional.as_slice() {
            [url] if is_address(url) => {
                let bearer = self.bearer_variable.map(|variable| format!("Bearer ${{{variable}}}"));
                let headers =
                    self.headers.into_iter().chain(bearer.as_deref().map(|value| ("Authorization", value)));
                let transport = self.transport.filter(|transport| *transport != Transport::Stdio);
                entry::set_remote(&mut draft, url, transport.unwrap_or(Transport::Http), headers.collect());
            }
            words => entry::set_process(&mut draft, words, self.env),
        }
        Import::of_one(name, entry::ways(draft))
    }
}

/// For a server that came without a name: its package's, image's, host's or program's.
pub fn name_for(words: &[&str]) -> String {
    let words: Vec<_> = words
        .iter()
        .flat_map(|word| word.split(' '))
        .skip_while(|word| *word == "env" || pattern!(r"^\w+=").is_match(word))
        .collect();
    if let Some(url) =
        words.iter().take(4).find(|word| is_address(word)).and_then(|word| Url::parse(word).ok())
        && (is_address(words[0]) || words.iter().any(|word| word.starts_with("mcp-remote")))
    {
        return host_name(&url);
    }
    let runner = match words.first().map(|first| program_name(first)).as_deref() {
        Some("bunx" | "pnpx" | "pnpm" | "yarn") => Some("npx".to_owned()),
        Some("pipx") => Some("uvx".to_owned()),
        other => other.map(str::to_owned),
    };
    let is_verb =
        |word: &&&str| ["pnpm", "yarn", "pipx"].contains(&words[0]) && ["dlx", "run"].contains(word);
    let server = Server {
        command: runner,
        args: words.iter().skip(1).skip_while(is_verb).map(|word| (*word).to_owned()).collect(),
        ..Server::default()
    };
    if let Ok(Some(package)) = PackageCommand::from_server(&server) {
        return telling_name(&package.name).to_owned();
    }
    if let Ok(Some(container)) = plugyard_manifest::ContainerCommand::from_server(&server) {
        return program_name(&container.image).split([':', '@']).next().unwrap_or_default().to_owned();
    }
    let generic = ["index", "main", "server", "dist", "build", "src", "run", "dlx", "", "."];
    let target = words.iter().skip(1).find(|word| !word.starts_with('-') && !generic.contains(word));
    let parts = target
        .into_iter()
        .flat_map(|path| path.rsplit(['/', '\\']))
        .filter_map(|part| part.split(['.', '@']).next());
    let telling = parts.into_iter().find(|part| !generic.contains(part) && !crate::holds_secret(part));
    telling.map_or(server.command.unwrap_or_default(), str::to_owned)
}

/// `mcp.linear.app` is known as `linear`.
pub fn host_name(url: &Url) -> String {
    let label = match url.host() {
        Some(Host::Domain(domain)) => domain.split('.').find(|label| !GENERIC_LABELS.contains(label)),
        _ => None,
    };
    label.unwrap_or("remote").to_owned()
}
