//! A pasted command line: a server's own, or a client's `mcp add`. It is split as a shell would, and never run by one.

use plugyard_manifest::Transport;
use plugyard_messages::{Message, message};

use crate::addresses::is_address;
use crate::draft::Draft;
use crate::naming::name_for;
use crate::{Import, Surroundings, config, entry, parse, pattern};

pub fn is_command_line(text: &str) -> bool {
    pattern!(
        r#"^(?:[$>] +)?(?:(?:env +)?\w+=(?:"[^"]*"|'[^']*'|\S)* +\\?\s*)*(?:\S*/)?(?:npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python3?|docker|podman|dnx|dotnet|java|go|php|ruby|cmd|bash|zsh|sh|claude|codex|gemini|code|code-insiders|cursor) +[^\s=:]|^[~.]?/\S+ +--?\w"#
    )
    .is_match(text)
}

pub fn read(text: &str, around: Surroundings<'_>) -> Result<Import, Message> {
    let line = text.trim_start_matches(['$', '>', ' ']).replace("\\\r\n", " ").replace("\\\n", " ");
    // Only a Unix shell reads a backslash as an escape.
    let line = if pattern!(r#"(?:^|[\s=])[A-Za-z]:\\\w"#).is_match(&line) {
        line.replace('\\', "\\\\")
    } else {
        line
    };
    let words = if is_address(text) { Some(vec![text.to_owned()]) } else { shlex::split(&line) };
    let words = words.ok_or_else(|| message!(import_line_unclosed_quote))?;
    if line.trim().contains('\n') && !line.contains(['\'', '"'])
        || words.iter().any(|word| ["&&", "||", "|", ";", ">"].contains(&word.as_str()))
    {
        return Err(message!(import_line_several_commands));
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
            _ => Err(message!(import_line_add_json_incomplete)),
        },
        ["claude" | "codex" | "gemini", "mcp", "add", rest @ ..] => {
            let mut added = Added::parse(rest)?;
            if added.positional.len() < 2 {
                return Err(message!(import_line_add_incomplete));
            }
            let name = added.positional.remove(0);
            Ok(added.import(name, around))
        }
        [client, ..] if ["claude", "codex", "gemini", "code", "cursor"].contains(client) => {
            Err(message!(import_line_adds_nothing(client)))
        }
        _ => Ok(Added { positional: words.clone(), ..Added::default() }.import(&name_for(&words), around)),
    }
}

pub fn read_json(name: Option<&str>, json: &str, around: Surroundings<'_>) -> Result<Import, Message> {
    let root = parse("its entry.json", json.as_bytes())
        .map_err(|problem| message!(import_entry_damaged(cause = problem.message)))?;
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
    fn parse(words: &[&'a str]) -> Result<Self, Message> {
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
                || attached.or_else(|| words.next()).ok_or_else(|| message!(manifest_flag_needs_value(flag)));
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
                    return Err(message!(import_line_unknown_flag(flag)));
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
        Import::of_one(name, entry::install_options(draft))
    }
}
