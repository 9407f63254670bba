//! What a server's source code names that its entry does not: dot files, variables, ports and files beside itself.
//!
//! The code is only searched as text. What is found is the code's own claim, so the caller decides what it earns.

use std::collections::BTreeSet;

use crate::{pattern, secrets};

/// A dot name this soon after a word for the home folder is taken to be in it.
const NEAR_HOME_BYTES: usize = 200;
const STATEMENT_BYTES: usize = 200;
/// Libraries find these places by themselves, so a server that uses one need not name its place.
const LIBRARY_PLACES: [(&str, &str); 14] = [
    ("kubectl", ".kube"),
    ("kubernetes", ".kube"),
    ("KUBECONFIG", ".kube"),
    ("boto3", ".aws"),
    ("AWS_PROFILE", ".aws"),
    ("fromNodeProviderChain", ".aws"),
    ("gcloud", ".config/gcloud"),
    ("GOOGLE_APPLICATION_CREDENTIALS", ".config/gcloud"),
    ("DefaultAzureCredential", ".azure"),
    ("AzureCliCredential", ".azure"),
    ("paramiko", ".ssh"),
    ("ssh2", ".ssh"),
    ("playwright", ".cache/ms-playwright"),
    ("puppeteer", ".cache/puppeteer"),
];

#[derive(Debug, Default)]
pub struct Clues {
    /// Places below the home folder, such as `.mail-mcp` or `.config/notes`.
    pub in_home: BTreeSet<String>,
    /// The same, for a dot name that may as well be meant for a project.
    pub dot_names: BTreeSet<String>,
    pub variables: BTreeSet<String>,
    pub ports: BTreeSet<u16>,
    /// Data files and folders that it finds from its own file's path, in the notation of that path.
    pub saved_beside_code: BTreeSet<String>,
}

impl Clues {
    /// Adds what one file names. `path` is separated by `/`.
    pub fn read(&mut self, path: &str, text: &str) {
        let (mut ports, mut saved) = (Vec::new(), Vec::new());
        let (mut last_home, mut writes, mut serves_mcp) = (None, false, false);
        for (start, word) in words(text) {
            let before = &text.as_bytes()[..start];
            let after = || statement(text, start + word.len());
            match word {
                "home" | "homedir" | "homeDir" | "home_dir" | "expanduser" | "HOME" | "HOME_DIR"
                | "USERPROFILE" => last_home = Some(start),
                "__dirname" | "__file__" => saved.extend(beside(path, before, word, after())),
                "meta" if before.ends_with(b"import.") => saved.extend(beside(path, before, word, after())),
                "writeFile" | "writeFileSync" | "appendFile" | "appendFileSync" | "createWriteStream"
                | "Database" | "write_text" | "write_bytes" | "dump" | "sqlite3" | "FileHandler"
                | "write" => writes = true,
                "listen"
                | "bind"
                | "create_server"
                | "start_server"
                | "run_local_server"
                | "serve"
                | "HTTPServer"
                | "ThreadingHTTPServer"
                | "TCPServer"
                | "WebSocketServer"
                | "Server" => {
                    ports.extend(port_argument(word, text.get(start + word.len()..).unwrap_or_default()))
                }
                "StreamableHTTPServerTransport" | "SSEServerTransport" | "uvicorn" => serves_mcp = true,
                _ => {}
            }
            if is_variable(before, word) {
                self.variables.insert(word.to_owned());
            }
            if matches!(before, [.., b'"' | b'\'' | b'`' | b'/' | b'\\', b'.']) {
                let is_in_home =
                    before.ends_with(b"~/.") || last_home.is_some_and(|home| start - home < NEAR_HOME_BYTES);
                let found = if is_in_home { &mut self.in_home } else { &mut self.dot_names };
                found.extend(dot_place(statement(text, start - 1)));
            } else if word.len() >= 4
                && let Some((_, place)) = LIBRARY_PLACES.iter().find(|(library, _)| *library == word)
            {
                self.in_home.insert((*place).to_owned());
            }
        }
        // Such a port is for another way to run it, in place of its standard streams.
        if !serves_mcp {
            ports.dedup();
            self.ports.extend(ports.into_iter().take(8).filter_map(|argument| port_value(argument, text, 2)));
        }
        if writes {
            self.saved_beside_code.extend(saved);
        }
    }
}

/// Whether a variable of the user's may be a secret, by its name or its value.
pub fn looks_secret(name: &str, value: &str) -> bool {
    secrets::names_a_secret(name)
        || secrets::words(name).iter().any(|word| ["SESSION", "WEBHOOK", "MNEMONIC"].contains(&word.as_str()))
        || secrets::find(value, Some(name)).iter().any(|found| found.is_secret)
}

/// The files and modules that a script loads or starts from its own folder, as paths that may lack an ending.
pub fn loaded_files(text: &str) -> Vec<String> {
    let named =
        pattern!(r#"["'](\.\.?/[\w./-]+)["']|(?:[})"]|\$\w+|\s\.)/([\w./-]+\.(?:[cm]?[jt]s|py|sh))\b"#);
    let named = named
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()));
    let modules = pattern!(r"(?m)^\s*(?:from|import) +(\.*)([\w.]+)").captures_iter(text);
    named
        .chain(
            modules.map(|found| "../".repeat(found[1].len().saturating_sub(1)) + &found[2].replace('.', "/")),
        )
        .collect()
}

/// Each run of letters, digits and `_`, with where it starts. A bundle has many megabytes, so this is no pattern.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let is_part = |byte: u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
    std::iter::from_fn(move || {
        while end < bytes.len() && !is_part(bytes[end]) {
            end += 1;
        }
        let start = end;
        while end < bytes.len() && is_part(bytes[end]) {
            end += 1;
        }
        (start < end).then(|| (start, &text[start..end]))
    })
}

fn window(text: &str) -> &str {
    &text[..text.floor_char_boundary(STATEMENT_BYTES)]
}

fn statement(text: &str, start: usize) -> &str {
    window(&text[start..]).split([';', '\n']).next().unwrap_or_default()
}

/// As in `process.env.NAME`, `environ["NAME"]`, `$NAME`, or a name of several words anywhere.
fn is_variable(before: &[u8], word: &str) -> bool {
    word.len() > 1
        && word.as_bytes()[0].is_ascii_uppercase()
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
        && (word.contains('_')
            || matches!(before, [.., b'$'] | [.., b'$', b'{'] | [.., b'(' | b'[', b'"' | b'\''])
            || before.ends_with(b"env."))
}

/// `text` starts at the dot. A folder that many programs share counts only with the name that follows it.
fn dot_place(text: &str) -> Option<String> {
    let joined = pattern!(r#"["'`]\s*\)?\s*[,/]\s*["'`]|\\+"#).replace_all(text, "/");
    let place = pattern!(r"^\.(?:config/|cache/|local/(?:share|state)/)?\w[\w.-]*").find(&joined)?.as_str();
    (![".config", ".cache", ".local"].contains(&place)).then(|| place.trim_end_matches('.').to_owned())
}

/// The data file or folder that a statement such as `path.join(__dirname, "memory.json")` names.
fn beside(path: &str, before: &[u8], anchor: &str, after: &str) -> Option<String> {
    let mut parts: Vec<_> = path.split('/').collect();
    let line_start = before.iter().rev().take(80).take_while(|byte| **byte != b'\n').count();
    let line = String::from_utf8_lossy(&before[before.len() - line_start..]);
    let wrapped = line.matches("dirname(").count();
    // In `new URL("./memory.json", import.meta.url)` the name comes first.
    let in_url = pattern!(r#"URL\((["'`][^"'`]+["'`]),\s*import\.$"#).captures(&line);
    let after = in_url.as_ref().and_then(|found| found.get(1)).map_or(after, |name| name.as_str());
    let steps_up = if anchor == "__file__" { wrapped + after.matches(".parent").count() } else { 1 };
    parts.truncate(parts.len().checked_sub(steps_up.max(1))?);
    let literals = pattern!(r#"["'`]([\w./-]+)["'`]|^\}([\w./-]+)`"#).captures_iter(after);
    let literals = literals.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let data = pattern!(
        r"\.(?:jsonl?|db|sqlite3?|log|txt|csv|pickle)$|^\.?(?:data|logs?|storage|store|cache|state)$"
    );
    let mut is_data = false;
    for part in literals.flat_map(|literal| literal.split('/')).filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
        is_data = data.is_match(part) && part != "package.json";
        if is_data && part.contains('.') {
            break;
        }
    }
    is_data.then(|| parts.join("/"))
}

/// The number or the name that a call of `function` gives as its port. `rest` starts after that word.
fn port_argument<'a>(function: &str, rest: &'a str) -> Option<&'a str> {
    let call = window(rest.strip_prefix('(')?).split(')').next()?;
    let named = || pattern!(r"\bport\s*[:=]\s*(?:\w+\.)*(\w+)|\b(port)\s*[,}]").captures(call);
    let after_host = || pattern!(r#"(?:["'][\w.]*["']|(?i:host))\s*,\s*(?:\w+\.)*(\w+)"#).captures(call);
    let found = match function {
        "listen" => named().or_else(|| pattern!(r"^\s*(?:\w+\.)*(\w+)").captures(call)),
        // JavaScript's `bind` has nothing to do with sockets.
        "bind" => after_host().filter(|_| call.starts_with('(')),
        "Server" => named(),
        _ => named().or_else(after_host),
    }?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// A number, or the number that the same file gives to a name such as `PORT`, through at most `steps` names.
fn port_value(argument: &str, text: &str, steps: u8) -> Option<u16> {
    if let Ok(port) = argument.parse() {
        return Some(port).filter(|port| *port >= 1024);
    }
    if steps == 0 || !argument.to_lowercase().contains("port") {
        return None;
    }
    let is_whole =
        |start: usize| !text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let uses = text.match_indices(argument).filter(|(start, _)| is_whole(*start)).take(30);
    let assignment =
        pattern!(r"^(?::\s*|\s*(?::\s*\w+\s*)?=(?:[^={][^{]*?)??)\b(\d{4,5})\b|^\s*=\s*(?:\w+\.)*(\w+)");
    uses.filter_map(|(start, _)| assignment.captures(statement(text, start + argument.len())))
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
        .find_map(|value| port_value(value, text, steps - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Clues {
        let mut clues = Clues::default();
        clues.read("node_modules/notes/dist/index.js", text);
        clues
    }

    fn listed(set: BTreeSet<String>) -> String {
        Vec::from_iter(set).join(" ")
    }

    #[test]
    fn places_in_the_home_folder_are_found_in_each_spelling() {
        for (code, places) in [
            (r#"expanduser("~/.mail-mcp/credentials.json")"#, ".mail-mcp"),
            ("path.join(os.homedir(), '.config', 'notes', 'token')", ".config/notes"),
            (r#"Path.home() / ".local" / "share" / "notes""#, ".local/share/notes"),
            (r#". "$HOME/.notes.env""#, ".notes.env"),
            ("join(homedir(), '.config')", ""),
            ("join(homedir(), '.config/../.ssh')", ".ssh"),
            ("join(project, '.notes')", ""),
            ("import boto3", ".aws"),
        ] {
            assert_eq!(listed(read(code).in_home), places, "{code}");
        }
    }

    #[test]
    fn only_a_port_that_it_listens_on_is_found() {
        for (code, port) in [
            ("server.listen(3123, '127.0.0.1')", Some(3123)),
            ("const PORT = process.env.PORT || 8765;\nnew WebSocketServer({ port: PORT })", Some(8765)),
            (r#"socket.create_server(("127.0.0.1", 4100))"#, Some(4100)),
            (
                "c = { wsPort: 9009 };\nfunction open(port = c.wsPort) { new WebSocketServer({ port }) }",
                Some(9009),
            ),
            ("sock.listen(5); wait.bind('a', 5000); fetch('http://localhost:9000')", None),
            ("new SSEServerTransport(); app.listen(3000)", None),
        ] {
            assert_eq!(read(code).ports.first().copied(), port, "{code}");
        }
    }

    #[test]
    fn a_data_file_beside_the_code_counts_if_the_code_writes() {
        for (code, saved) in [
            ("join(dirname(fileURLToPath(import.meta.url)), 'memory.jsonl'); writeFile", "dist/memory.jsonl"),
            ("join(__dirname, '..', 'data'); writeFile", "data"),
            ("new URL('./graph.json', import.meta.url); writeFile", "dist/graph.json"),
            (r#"Path(__file__).parent.parent / "notes.db"; sqlite3"#, "notes.db"),
            ("join(__dirname, '../package.json'); writeFile", ""),
            ("readFile(join(__dirname, 'words.json'))", ""),
        ] {
            assert_eq!(
                listed(read(code).saved_beside_code).replace("node_modules/notes/", ""),
                saved,
                "{code}"
            );
        }
    }
}
