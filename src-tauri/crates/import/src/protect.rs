//! Takes the secrets out of a draft, and turns placeholders into settings to fill in.

use std::path::Path;

use plugyard_manifest::{PackageCommand, Setting, SettingType, template};

use crate::draft::{Draft, required, setting_name};
use crate::pattern;
use crate::placement::is_script;
use crate::secrets::{self, Found};

/// A README that lists this many secrets means "one of these".
const ALTERNATIVE_SECRETS: usize = 3;

impl Draft<'_> {
    pub(crate) fn protect(&mut self) {
        self.move_container_secrets();
        let declared_before = self.manifest.config.len();
        for (name, text) in self.manifest.server.env.clone() {
            let protected = self.protect_variable(&name, text);
            self.manifest.server.env.insert(name, protected);
        }
        self.make_alternatives_optional(declared_before);

        let mut args = self.manifest.server.args.clone();
        for index in self.first_own_argument()..args.len() {
            let flag = index.checked_sub(1).map(|before| args[before].clone());
            let flag = flag.filter(|flag| flag.starts_with('-') && !flag.contains('='));
            args[index] = self.protect_argument(flag.as_deref(), args[index].clone());
            // A flag goes with its value.
            if let (Some(flag), Some(name)) = (flag, template::whole_variable(&args[index]))
                && flag != "--"
                && !flag.contains(['}', '$'])
                && args[index].ends_with("?}")
            {
                args[index - 1] = format!("${{{name}?{flag}}}");
            }
        }
        self.manifest.server.args = args;

        for (name, text) in self.manifest.server.headers.clone() {
            let protected = self.protect_argument(Some(&name), text);
            self.manifest.server.headers.insert(name, protected);
        }
        if let Some(url) = self.manifest.server.url.clone() {
            self.manifest.server.url = Some(self.replace_all(secrets::find(&url, None), url));
        }
    }

    /// The index of the server's first own argument. Those before it name its package, which may look like a secret.
    pub(crate) fn first_own_argument(&self) -> usize {
        let package = PackageCommand::from_server(&self.manifest.server).ok().flatten();
        package.map_or(0, |package| self.manifest.server.args.len() - package.args.len())
    }

    /// `-e KEY=value` becomes `-e KEY`, which keeps the value out of the list of processes.
    fn move_container_secrets(&mut self) {
        if !self.is_container() {
            return;
        }
        for index in 1..self.manifest.server.args.len() {
            let server = &mut self.manifest.server;
            if !["-e", "--env"].contains(&template::as_flag(&server.args[index - 1])) {
                continue;
            }
            let argument = server.args[index].clone();
            match argument.split_once('=') {
                Some((name, value)) if !secrets::find(value, Some(name)).is_empty() => {
                    server.env.insert(name.to_owned(), value.to_owned());
                    (server.args[index - 1], server.args[index]) = ("-e".to_owned(), name.to_owned());
                }
                None if template::is_variable_name(&argument) && !server.env.contains_key(&argument) => {
                    self.declare_variable(&argument, Some(""));
                }
                _ => {}
            }
        }
    }

    /// A variable with a secret anywhere in it is one secret, as its server's manual would have it.
    fn protect_variable(&mut self, name: &str, text: String) -> String {
        let found = secrets::find(&text, Some(name));
        let Some(value) = template::literal(&text) else { return self.replace_all(found, text) };
        let mut found_secrets = found.iter().filter(|found| found.is_secret).peekable();
        if found_secrets.peek().is_some() {
            let is_real =
                found_secrets.any(|found| !self.is_unfilled(&found.name, &text[found.range.clone()]));
            return self.secret(name, is_real.then_some(value));
        }
        if value.is_empty() && secrets::names_a_credential(name) {
            let name =
                self.declare_new(Setting { name: name.to_owned(), secret: true, ..Setting::default() });
            return self.reference(&name);
        }
        if self.is_example(&value) { self.ask_for(name, &value) } else { text }
    }

    fn protect_argument(&mut self, flag: Option<&str>, text: String) -> String {
        let mut found = secrets::find(&text, flag);
        let is_web = pattern!(r"(?:^|=)(?:https?|wss?)://").is_match(&text);
        let start = pattern!(r"^-{0,2}[A-Za-z][\w.-]*=").find(&text).map_or(0, |name| name.end());
        let name = if start > 0 { Some(&text[..start]) } else { flag.filter(|flag| flag.len() > 2) };
        let Some(value) = template::literal(&text[start..]) else { return self.replace_all(found, text) };

        if found.is_empty() && !is_web && self.is_example(&value) {
            let path_or_words = if secrets::is_path(&value) { "LOCATION" } else { &value };
            return format!("{}{}", &text[..start], self.ask_for(name.unwrap_or(path_or_words), &value));
        }
        // Of a web address the host stays in sight. A database's is proposed as a permission.
        if let ([only], false) = (found.as_mut_slice(), is_web || value.contains(char::is_whitespace)) {
            let is_real = !self.is_unfilled(&only.name, &text[only.range.clone()]);
            if value.contains("://") {
                let secret = self.secret(name.unwrap_or("DATABASE_URL"), is_real.then_some(value));
                return format!("{}{secret}", &text[..start]);
            }
            if only.name == "KEY" && !value.starts_with('{') {
                *only = Found {
                    range: start..text.len(),
                    name: name.unwrap_or("KEY").to_owned(),
                    is_secret: true,
                };
            }
        }
        self.replace_all(found, text)
    }

    fn replace_all(&mut self, found: Vec<Found>, text: String) -> String {
        let (mut protected, mut end) = (String::new(), 0);
        for Found { range, name, is_secret } in found {
            let part = &text[range.clone()];
            let replacement = match template::literal(part) {
                Some(value) if !is_secret => self.ask_for(&name, &value),
                Some(value) => {
                    self.secret(&name, Some(value).filter(|value| !self.is_unfilled(&name, value)))
                }
                None => {
                    for (name, _) in template::variables(part) {
                        if self
                            .manifest
                            .setting(name)
                            .is_some_and(|setting| setting.kind == SettingType::String)
                        {
                            self.make_secret(name);
                        }
                    }
                    continue;
                }
            };
            protected += &text[end..range.start];
            protected += &replacement;
            end = range.end;
        }
        protected + &text[end..]
    }

    fn secret(&mut self, name: &str, key: Option<String>) -> String {
        let known = self
            .secrets
            .iter()
            .find(|(known, value)| Some(*value) == key.as_ref() && **known == plain_name(name));
        if let Some((known, _)) = known {
            return self.reference(known);
        }
        let name = self.declare_new(Setting { secret: true, ..required(plain_name(name)) });
        self.secrets.extend(key.map(|key| (name.clone(), key)));
        self.reference(&name)
    }

    fn ask_for(&mut self, name: &str, example: &str) -> String {
        if secrets::names_a_credential(example) && !secrets::is_path(example) {
            return self.secret(name, None);
        }
        let is_path = secrets::is_path(example)
            || secrets::words(example)
                .iter()
                .any(|word| ["PATH", "FOLDER", "DIRECTORY"].contains(&word.as_str()));
        let name = self.declare_new(Setting {
            description: Some(format!("In place of {example}")),
            kind: if is_path { SettingType::Path } else { SettingType::String },
            ..required(plain_name(name))
        });
        self.reference(&name)
    }

    fn is_example(&self, value: &str) -> bool {
        let exists =
            || self.locate(&template::escape(value), None).is_some_and(|path| self.on_disk(&path).is_some());
        // A sentence may well say "your".
        let is_placeholder = value.split_whitespace().count() <= 6 && secrets::is_placeholder(value);
        (is_placeholder || self.is_example_home(value)) && !exists()
    }

    /// Whether `value` is a path such as `/Users/username/Desktop`. Missing code is reported instead, and a container has homes of its own.
    fn is_example_home(&self, value: &str) -> bool {
        let made_up = pattern!(
            r"(?i)(?:^|=)(?:[a-z]:)?[/\\]+(?:Users|home)[/\\]+(?:user[_-]?name|your[_-]?\w*|you|me|name|example)(?:[/\\:,]|$)"
        );
        let is_data =
            !is_script(value) && !self.is_container() && !value.get(2..).unwrap_or_default().contains(':');
        let path = made_up.find(value).map_or(value, |found| found.as_str().trim_start_matches('='));
        (is_data || made_up.is_match(value)) && self.is_in_absent_home(path.trim_end_matches([':', ',']))
    }

    /// Whether `path` is in the home folder of somebody who has none on this computer.
    pub(crate) fn is_in_absent_home(&self, path: &str) -> bool {
        let home = pattern!(r"^(?:[A-Za-z]:)?[/\\]+(?:Users|home)[/\\]+[^/\\]+").find(path);
        home.is_some_and(|home| self.on_disk(Path::new(home.as_str())).is_none())
    }

    fn make_alternatives_optional(&mut self, first: usize) {
        let mut unfilled: Vec<_> = self.manifest.config[first..]
            .iter_mut()
            .filter(|setting| {
                setting.secret
                    && setting.name.ends_with("_API_KEY")
                    && !self.secrets.contains_key(&setting.name)
            })
            .collect();
        if unfilled.len() >= ALTERNATIVE_SECRETS {
            unfilled.iter_mut().for_each(|setting| setting.required = false);
        }
    }
}

/// `<your-api-key-here>` and `--api-key` are both `API_KEY`. A variable keeps its own name.
fn plain_name(name: &str) -> String {
    if template::is_variable_name(name) && !secrets::is_placeholder(name) {
        return setting_name(name);
    }
    let mut words = secrets::words(name);
    words.retain(|word| !["YOUR", "HERE", "X"].contains(&word.as_str()));
    setting_name(&words.join("_"))
}
