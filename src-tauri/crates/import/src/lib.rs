//! Other tools' formats, each read into an ordinary manifest, and the signatures of their bundles. No I/O.
//!
//! A reader turns one server into a `Draft`. Finishing the draft is the same for all of them: it
//! takes secrets out, proposes permissions, and checks the result as any manifest is checked.

mod addresses;
mod bundle_signature;
mod clues;
mod command;
mod command_line;
mod config;
mod draft;
mod entry;
mod links;
mod mcpb;
mod naming;
mod package;
mod placement;
mod proposals;
mod protect;
mod registry;
mod rnix;
mod scope;
mod secrets;
mod shell;
#[cfg(test)]
mod tests;
mod user_config;
mod uv;
mod variables;

use std::collections::BTreeMap;
use std::path::Path;

use plugyard_manifest::document::{Node, Rules, Value};
use plugyard_manifest::{Manifest, Problem, ProblemKind, ReadManifest, Warning, decode, program_name};
use plugyard_messages::{Message, message};

pub use bundle_signature::{SignedBundle, verify_bundle};
pub use clues::{Clues, loaded_files, looks_secret};
pub use naming::host_name;
pub use package::import_package;
pub use scope::Scope;
pub use secrets::{HIDDEN, holds_secret, redact, redact_json};

/// Claude Code keeps its whole state in the file that names its servers.
pub const MAX_CONFIG_BYTES: usize = 32 * 1024 * 1024;

/// Files that a reader may look at. Paths are separated by `/`.
pub trait Tree {
    fn kind(&self, path: &str) -> Option<PathKind>;
    fn read(&self, path: &str) -> Option<Vec<u8>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub home: &'a Path,
    /// Where code that is named by a relative path is. A user's own configuration has no such folder.
    pub project: Option<&'a Path>,
    pub scope: Scope,
    /// This computer's files, by absolute path.
    pub disk: &'a dyn Tree,
    /// The files that `${PLUGIN_ROOT}` would hold, by relative path.
    pub package: Option<&'a dyn Tree>,
    /// Given only for the user's own configuration, whose client would have read these variables.
    pub environment: Option<&'a BTreeMap<String, String>>,
}

impl Surroundings<'_> {
    /// Whether the entries are ones that the user's own clients run today.
    fn is_adopted(&self) -> bool {
        self.environment.is_some()
    }
}

#[derive(Default)]
pub struct Import {
    pub servers: Vec<ImportedServer>,
    pub skipped: Vec<Skip>,
}

pub struct Skip {
    pub name: String,
    pub reason: Message,
    /// The entry already leads to Plugyard.
    pub is_plugyard: bool,
}

pub struct ImportedServer {
    /// The server's name as its file spells it.
    pub name: String,
    /// The name without a registry's namespace.
    pub short_name: String,
    /// The keys that lead to the entry in a client's configuration.
    pub path: Vec<String>,
    pub enabled: bool,
    /// Its install options, safest first. There is at least one.
    pub options: Vec<InstallOption>,
}

pub struct InstallOption {
    pub id: String,
    pub label: Message,
    pub target: Target,
}

pub enum Target {
    Manifest(Box<Derived>),
    /// An MCPB bundle, which holds the manifest.
    Bundle {
        url: String,
        sha256: String,
    },
}

#[derive(Clone)]
pub struct Derived {
    /// The manifest, which holds no secret.
    pub read: ReadManifest,
    /// The secrets that were taken out of the manifest, by setting.
    pub secrets: BTreeMap<String, String>,
    /// One of the user's clients runs it today.
    pub is_adopted: bool,
    /// The server needs the package's files.
    pub uses_root: bool,
    /// The local project that it runs in place.
    pub linked: Option<String>,
    /// Why the server cannot run on this computer.
    pub unavailable: Option<Message>,
    pub notes: Vec<Warning>,
}

impl Import {
    fn skip(&mut self, name: &str, reason: Message) {
        self.skipped.push(Skip { name: redact(name), reason: reason.map_text(&redact), is_plugyard: false });
    }

    fn add(
        &mut self,
        name: &str,
        path: Vec<String>,
        enabled: bool,
        options: Result<Vec<InstallOption>, Message>,
    ) {
        let options = match options {
            Ok(options) => options,
            Err(cause) => return self.skip(name, message!(import_refused(cause))),
        };
        let short_name = match &options[0].target {
            Target::Manifest(derived) if derived.runs_plugyard() => {
                let reason = message!(import_is_plugyard);
                return self.skipped.push(Skip { name: redact(name), reason, is_plugyard: true });
            }
            Target::Manifest(derived) => derived.read.manifest.name.clone(),
            Target::Bundle { .. } => registry::short_name(name),
        };
        self.servers.push(ImportedServer { name: name.to_owned(), short_name, path, enabled, options });
    }

    fn of_one(name: &str, options: Result<Vec<InstallOption>, Message>) -> Self {
        let mut import = Self::default();
        import.add(name, Vec::new(), true, options);
        import
    }
}

impl Derived {
    fn runs_plugyard(&self) -> bool {
        let server = &self.read.manifest.server;
        server.command.as_deref().is_some_and(|command| program_name(command) == "plugyard")
            && server.args.iter().any(|word| word == "connect")
    }
}

impl ImportedServer {
    /// The manifest of its safest install option, unless that is still to be downloaded.
    pub fn preferred(&self) -> Option<&Derived> {
        if let Target::Manifest(derived) = &self.options.first()?.target { Some(derived) } else { None }
    }
}

impl InstallOption {
    fn new(id: &str, label: Message, derived: Derived) -> Self {
        Self { id: id.to_owned(), label, target: Target::Manifest(Box::new(derived)) }
    }

    fn only(derived: Derived) -> Vec<Self> {
        vec![Self::new("local", message!(import_option_as_written), derived)]
    }
}

/// `None` when the file is in no other tool's format, and so is a manifest of Plugyard's own or nothing.
pub fn import_file(name: &str, bytes: &[u8], around: Surroundings<'_>) -> Result<Option<Import>, Problem> {
    const SECTION_NAMES: [&str; 5] =
        ["mcpServers", "mcp_servers", "context_servers", "mcp_config", "\"servers\""];
    match parse(name, bytes) {
        Ok(root) => Ok(recognise(&root, around)),
        Err(problem)
            if decode(bytes).is_ok_and(|text| SECTION_NAMES.iter().any(|key| text.contains(key))) =>
        {
            Err(problem)
        }
        Err(_) => Ok(None),
    }
}

/// The servers in a client's own file, which holds much else, and may hold none.
pub fn import_config(name: &str, bytes: &[u8], around: Surroundings<'_>) -> Result<Import, Problem> {
    // A project's file is also in its clones and worktrees, so an adopted entry follows its client.
    let scope = if Scope::of_file(Path::new(name)) == Scope::NoProject {
        Scope::NoProject
    } else {
        Scope::AnyProject
    };
    Ok(config::read_sections(&parse(name, bytes)?, Surroundings { scope, ..around }).unwrap_or_default())
}

/// Whether `text` is content rather than the name of a source.
pub fn is_pasted(text: &str) -> bool {
    text.contains('\n')
        || text.starts_with(['{', '"', '`'])
        || links::is_link(text)
        || command_line::is_command_line(text)
}

/// Reads a snippet, a command line, an install link or a server's address.
pub fn import_text(text: &str, around: Surroundings<'_>) -> Result<Option<Import>, Problem> {
    let in_text = |problem: Problem| problem.in_source(message!(import_pasted_text));
    let text = without_fence(text).trim_matches('`').trim();
    let command = pattern!(r"^(?:#.*\n\s*)*").replace(text, "");
    let read = if links::is_link(text) {
        links::read(text, around)
    } else if command_line::is_command_line(&command) || addresses::is_address(text) {
        command_line::read(&command, around)
    } else {
        return import_file("pasted", text.as_bytes(), around).map_err(in_text);
    };
    read.map(Some).map_err(|cause| in_text(Problem::invalid(cause.map_text(&redact))))
}

/// The same manifest, with a secret setting in place of each secret that is written in it.
pub fn without_secrets(manifest: Manifest, around: Surroundings<'_>) -> Manifest {
    let mut draft = draft::Draft::new("", around);
    draft.manifest = manifest;
    draft.protect();
    draft.manifest
}

/// A manifest that an import made earlier, read as its entry would be read now.
pub fn import_manifest(manifest: Manifest, around: Surroundings<'_>) -> Result<Derived, Message> {
    let mut draft = draft::Draft::new("", around);
    draft.manifest = manifest;
    let derived = draft.finish().map_err(|cause| cause.map_text(&redact))?;
    if derived.runs_plugyard() { Err(message!(import_starts_plugyard)) } else { Ok(derived) }
}

fn recognise(root: &Node, around: Surroundings<'_>) -> Option<Import> {
    if mcpb::is_manifest(root) {
        return Some(mcpb::read(root, around));
    }
    if let Some(import) = registry::read(root, around) {
        return Some(import);
    }
    if root.child("server").is_some_and(|server| server.is_map()) && root.text("name").is_some()
        || root.child("manifest_version").is_some()
    {
        return None;
    }
    if package::is_manifest(root) {
        return Some(package::read(root, around));
    }
    rnix::read_agent(root, around)
        .or_else(|| config::read_sections(root, around))
        .or_else(|| config::read_bare(root, around))
}

/// Tells the syntax by the content: a name says little about a file that was downloaded or pasted.
fn parse(name: &str, bytes: &[u8]) -> Result<Node, Problem> {
    let attempt = || {
        if bytes.len() > MAX_CONFIG_BYTES {
            return Err(Problem::new(ProblemKind::OverLimit, message!(import_too_large)));
        }
        let text = decode(bytes)?;
        let text = without_fence(&text);
        let start = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"));
        let rules = Rules::foreign(text.len());
        let as_json = |text: &str| Node::parse(".json", text, rules);
        let parsed = match start.unwrap_or_default().chars().next() {
            Some('{' | '/') => {
                as_json(text).or_else(|problem| Node::parse(name, text, rules).or(Err(problem)))
            }
            // A README often leaves out the outer braces.
            Some('"') => as_json(&format!("{{{text}\n}}"))
                .or_else(|problem| Node::parse(".yaml", text, rules).or(Err(problem))),
            _ if !name.contains('.') && pattern!(r#"(?m)^\[\[?[\w."-]+\]\]?\s*$"#).is_match(text) => {
                Node::parse(".toml", text, rules)
            }
            _ => Node::parse(name, text, rules).or_else(|problem| {
                let others = [".json", ".toml", ".yaml"]
                    .into_iter()
                    .filter_map(|syntax| Node::parse(syntax, text, rules).ok());
                others.into_iter().find(|root| !matches!(root.value, Value::Scalar(_))).ok_or(problem)
            }),
        };
        parsed.map_err(|problem| plugyard_manifest::with_likely_cause(problem, text))
    };
    attempt().map_err(|mut problem| {
        problem.message = problem.message.map_text(&redact);
        problem.in_file(name)
    })
}

/// What is between Markdown's ``` lines, if the text starts with one.
fn without_fence(text: &str) -> &str {
    let inside = text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    inside.map_or(text, |(_, rest)| rest.rsplit_once("```").map_or(rest, |(code, _)| code))
}

/// A regular expression that is compiled at its first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is a valid constant")
        });
        &*COMPILED
    }};
}
use pattern;
