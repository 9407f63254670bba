//! Shell completion. The shell asks this program at each Tab, so it knows the user's own plugins.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, Command};
use clap_complete::engine::{ArgValueCandidates, ArgValueCompleter, PathCompleter, ValueCompleter};
use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, CompletionCandidate};
use plugyard_api::methods::{self, Method};
use plugyard_api::{Connector, Empty, Error, Home, Result};

use crate::terminal::Terminal;

/// Set by the script, to ask for candidates rather than run a command.
const VARIABLE: &str = "PLUGYARD_COMPLETE";

/// Answers and exits, if it is the shell that asks.
pub fn answer_shell() {
    CompleteEnv::with_factory(|| with_candidates(crate::arguments::command(), "")).var(VARIABLE).complete();
}

pub fn print_script(terminal: Terminal, shell: &str) -> Result<ExitCode> {
    let (shells, mut script) = (Shells::builtins(), Vec::new());
    let completer = shells.completer(shell).ok_or_else(|| Error::internal("an unknown shell"))?;
    completer.write_registration(VARIABLE, "plugyard", "plugyard", "plugyard", &mut script)?;
    let script = String::from_utf8_lossy(&script);
    terminal.show(&serde_json::json!({"shell": shell, "script": script}), |_| script.trim_start().to_owned())
}

/// `path` is the words that lead to `command`.
fn with_candidates(command: Command, path: &str) -> Command {
    command.mut_args(|argument| complete(argument, path)).mut_subcommands(|command| {
        let path = format!("{path} {}", command.get_name());
        with_candidates(command, path.trim_start())
    })
}

fn complete(argument: Arg, path: &str) -> Arg {
    let plugins = || ask::<methods::ListPlugins, _>(|plugin| plugin.name);
    let profiles = || ask::<methods::ListProfiles, _>(|view| view.profile.name);
    let clients = || ask::<methods::ListClients, _>(|client| client.id);
    let names: fn() -> Vec<CompletionCandidate> = match (path, argument.get_id().as_str()) {
        ("install" | "review", "source") => return argument.add(ArgValueCompleter::new(sources)),
        ("apply", "source")
        | ("update", "from")
        | ("trust add" | "catalog add", "key")
        | (_, "file" | "new_key") => {
            return argument.add(ArgValueCompleter::new(PathCompleter::any()));
        }
        (_, "profile") | ("profile show" | "profile set" | "profile remove", "name") => profiles,
        (_, "client" | "id") => clients,
        (_, "plugin") | ("verify", "target") => plugins,
        // Below a subcommand, or as an option, a name is something else or a new one.
        (_, "name") if argument.is_positional() && !path.contains(' ') => plugins,
        _ => return argument,
    };
    argument.add(ArgValueCandidates::new(names))
}

fn sources(typed: &OsStr) -> Vec<CompletionCandidate> {
    let mut found = ask::<methods::ListCatalog, _>(|entry| entry.name);
    found.retain(|name| name.get_value().as_encoded_bytes().starts_with(typed.as_encoded_bytes()));
    found.extend(PathCompleter::any().complete(typed));
    found
}

/// A failure gives no candidates, since an error would land in the middle of the user's line.
fn ask<M: Method<Params = Empty, Reply = Vec<T>>, T>(name: fn(T) -> String) -> Vec<CompletionCandidate> {
    let listed = || -> Result<Vec<T>> {
        let home = std::env::args_os().skip_while(|word| word != "--home").nth(1).map(PathBuf::from);
        // Half a path, or one that the shell has yet to expand, must not become a new home.
        if home.as_ref().is_some_and(|home| !home.is_dir()) {
            return Ok(Vec::new());
        }
        let connector = Connector::new(Home::open(home)?, std::env::current_exe()?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { connector.client().await?.call::<M>(&Empty {}).await })
    };
    listed().unwrap_or_default().into_iter().map(name).map(CompletionCandidate::new).collect()
}
