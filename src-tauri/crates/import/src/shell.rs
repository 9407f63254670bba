//! Takes `sh -c` away from around a package runner, so that its package can be pinned. No shell is run.

use plugyard_manifest::{escape, program_name, template};
use plugyard_messages::message;
use regex_lite::Captures;

use crate::draft::Draft;
use crate::pattern;

const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "ksh"];
const RUNNERS: [&str; 10] = ["npx", "npm", "uvx", "uv", "bunx", "bun", "pnpx", "pnpm", "yarn", "pipx"];

/// A script that only prepares for one runner and starts it.
#[derive(Debug, PartialEq)]
struct Script {
    /// Where `cd` leads.
    folder: Option<String>,
    /// The command, after any `NAME=value` words.
    words: Vec<String>,
}

impl Draft<'_> {
    /// Returns whether it took a shell away. A script that does more than start a runner keeps its shell.
    pub(crate) fn unwrap_shell(&mut self, words: &mut Vec<String>) -> bool {
        let [shell, options @ .., last_option, text] = words.as_slice() else { return false };
        let shell = program_name(shell);
        let runs_text = SHELLS.contains(&shell.as_str())
            && pattern!("^-[lieu]*c[lieu]*$").is_match(last_option)
            && options.iter().all(|option| pattern!("^(?:-[lieu]+|--login)$").is_match(option));
        let Some(script) = Script::parse(text).filter(|_| runs_text) else { return false };
        if script.folder.is_some() && self.manifest.server.cwd.is_some() {
            return false;
        }
        if let Some(folder) = script.folder {
            self.manifest.server.cwd = Some(self.fill_in_shell_word(&folder));
        }
        *words = script.words.iter().map(|word| self.fill_in_shell_word(word)).collect();
        self.note(message!(import_note_pinned(program = shell)));
        true
    }

    /// Does what the shell would have done with `~` and with `$NAME`.
    fn fill_in_shell_word(&mut self, word: &str) -> String {
        let home = escape(&self.around.home.to_string_lossy());
        let fill = |found: &Captures| match found.get(1).or(found.get(2)) {
            Some(name) => self.shell_variable(name.as_str()),
            None => found[0].replacen('~', &home, 1),
        };
        pattern!(r"\$\$\{(\w+)\}|\$(\w+)|^(?:\w+=)?~(?:/|$)").replace_all(word, fill).into_owned()
    }

    /// The entry's own value becomes a setting, so that a secret is not copied into the arguments.
    fn shell_variable(&mut self, name: &str) -> String {
        let Some(own) = self.manifest.server.env.get(name).cloned() else {
            return self.translate(&format!("${{{name}}}"));
        };
        let Some(value) = template::literal(&own) else { return own };
        self.manifest.config.retain(|setting| setting.name != name);
        self.from_environment.retain(|known| known != name);
        let reference = self.declare_own_variable(name, value);
        self.manifest.server.env.insert(name.to_owned(), reference.clone());
        reference
    }
}

impl Script {
    /// `text` is a template, in which the shell's own `${NAME}` is spelled `$${NAME}`.
    fn parse(text: &str) -> Option<Self> {
        let text = pattern!(r"\s+2>\s*/dev/null\s*$").replace(text.trim(), "");
        let mut commands = split_commands(&text)?;
        let mut run = commands.pop()?;
        let (mut folder, mut words) = (None, Vec::new());
        for command in commands {
            match command.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
                ["cd", path] if folder.is_none() && !path.starts_with('-') => {
                    folder = Some((*path).to_owned())
                }
                ["export", given @ ..] if given.iter().all(|word| assigned_name(word).is_some()) => {
                    words.extend_from_slice(&command[1..]);
                }
                // nvm.sh only puts npx on PATH, where Plugyard looks by itself.
                ["source" | ".", file] if file.ends_with("/nvm.sh") => {}
                _ => return None,
            }
        }
        let is_prefix =
            |word: &String| assigned_name(word).is_some() || ["exec", "env"].contains(&word.as_str());
        let start = run.iter().position(|word| !is_prefix(word))?;
        words.extend(run.drain(..start).filter(|word| assigned_name(word).is_some()));
        // What a variable holds would depend on the order of the script's steps.
        let reads_own_variable = words.iter().filter_map(|word| assigned_name(word)).any(|name| {
            name != "PATH"
                && [format!("${name}"), format!("${{{name}}}")].iter().any(|used| text.contains(used))
        });
        let is_runner = RUNNERS.contains(&program_name(&run[0]).as_str());
        words.extend(run);
        (is_runner && !reads_own_variable).then_some(Self { folder, words })
    }
}

fn assigned_name(word: &str) -> Option<&str> {
    word.split_once('=')
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty() && template::is_variable_name(name))
}

/// The words of each command between `&&` and `;`. `None` if the shell would do anything else with the text.
fn split_commands(text: &str) -> Option<Vec<Vec<String>>> {
    let piece = pattern!(concat!(
        r"^(?:(&&|;|\n)",
        r"|\$\$\{\w+\}|\$\{[^{}\s]+\}|\$[A-Za-z_]\w*",
        r"|'[^'$~]*'",
        r#"|"(?:[^"$`\\~]|\\"|\$\$\{\w+\}|\$\{[^{}\s]+\}|\$[A-Za-z_]\w*)*""#,
        r"|[\w \t@%+=:,./~^\[\]-]+|\\[ \n])"
    ));
    let (mut commands, mut start, mut end) = (Vec::new(), 0, 0);
    while end < text.len() {
        let found = piece.captures(&text[end..])?;
        if found.get(1).is_some() {
            commands.push(shlex::split(&text[start..end])?);
            start = end + found[0].len();
        }
        end += found[0].len();
    }
    commands.push(shlex::split(&text[start..])?);
    commands.retain(|words| !words.is_empty());
    Some(commands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_only_starts_a_runner_is_understood() {
        let script = Script::parse("cd '/a b' && export A=1; B=2 exec npx -y tool \"$C\" 'x;y' 2>/dev/null");
        let words = ["A=1", "B=2", "npx", "-y", "tool", "$C", "x;y"].map(str::to_owned).into();
        assert_eq!(script, Some(Script { folder: Some("/a b".to_owned()), words }));
    }

    #[test]
    fn any_other_script_keeps_its_shell() {
        for text in [
            "",
            "node server.js",
            "npx tool | tee log",
            "npx tool &",
            "npx tool *.md",
            "npx tool '$A'",
            "npx tool \"$(cat token)\"",
            "A=1 npx tool $A",
            "source .env && npx tool",
            "npx tool; npx other",
        ] {
            assert_eq!(Script::parse(text), None, "{text}");
        }
    }
}
