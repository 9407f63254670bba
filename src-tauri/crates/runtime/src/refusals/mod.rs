//! Tells the model and the user what a sandbox refused during a call, and turns that into questions.
//!
//! No note names a command: a model with a shell would run it.

mod mentions;
mod requests;
mod standing;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use plugyard_api::{ActivityKind, BlockedKind, BlockedRequest};
use plugyard_manifest::visible;
use plugyard_sandbox::{Access, Observer, Ports, Refusal, Relevance};
use plugyard_state::activity::ActivityLog;
use plugyard_state::logs::LogWriter;
use plugyard_state::mcp;
use plugyard_state::store::Installed;
use plugyard_state::sync::lock;
use serde_json::Value;
use tokio::time::Instant;

use self::standing::{Standing, gone_sentence};
use crate::blocked::Blocked;
use crate::egress;
use crate::session::CallError;
pub use mentions::paths_in_arguments;

const MAX_NAMED: usize = 5;
/// From here up a port is picked by the system, and is mostly for the plugin's own use.
const FIRST_RANDOM_PORT: u16 = 32_768;

/// Of one process. The default is for one that is not confined, and never has anything to say.
#[derive(Clone, Default)]
pub struct Refusals(Option<Arc<Sources>>);

pub struct Sources {
    pub blocked: Blocked,
    pub activity: ActivityLog,
    pub hosts: egress::Refusals,
    pub observer: Observer,
    pub ports: Option<Ports>,
    /// The project that the process was started for.
    pub project: Option<PathBuf>,
    /// The granted paths that were gone when it started.
    pub gone: Vec<PathBuf>,
    pub is_trial: bool,
    pub log: LogWriter,
    pub started: SystemTime,
    /// Files that were refused before this time have been reported.
    pub reported_until: Mutex<Instant>,
    /// The ports that need no more mention.
    pub known_ports: Mutex<BTreeSet<u16>>,
}

/// What was refused or put elsewhere while one call ran.
#[derive(Default)]
pub struct Found {
    hosts: Vec<egress::Refused>,
    files: Vec<Refusal>,
    ports: Vec<u16>,
    /// Each path as the plugin knows it, with where the user finds the file.
    elsewhere: Vec<(PathBuf, PathBuf)>,
    failed: bool,
}

#[derive(Default)]
pub struct Explanation {
    pub sentences: Vec<String>,
    /// The plugin may touch something that was not there yet when its sandbox was made.
    pub needs_new_sandbox: bool,
}

pub type Outcome = Result<Value, CallError>;

impl Refusals {
    pub fn new(sources: Sources) -> Self {
        Self(Some(Arc::new(sources)))
    }

    pub fn is_confined(&self) -> bool {
        self.0.is_some()
    }

    /// Files that were refused since the call before, or as the process started, count too. Calls that overlap are
    /// all told. `None` is the usual, quick answer.
    pub fn during(
        &self,
        started: Instant,
        arguments: &[PathBuf],
        outcome: &Outcome,
        home: &Path,
    ) -> Option<Found> {
        let sources = self.0.as_ref()?;
        let (hosts, files, closed) =
            (sources.hosts.each_since(started), sources.files_since(started), sources.new_ports());
        let has_error = !outcome.as_ref().is_ok_and(|result| result["isError"] != true);
        let is_quiet = hosts.is_empty() && files.is_empty() && closed.is_empty() && arguments.is_empty();
        if is_quiet && !has_error && !sources.observer.has_written_privately() {
            return None;
        }
        let text = match outcome {
            Ok(result) => mentions::text_of(result),
            Err(CallError::Refused(refusal)) => {
                refusal.message.chars().take(mentions::MAX_TEXT_BYTES).collect()
            }
            Err(CallError::Unavailable(_)) => String::new(),
        };
        let is_named = |port: &u16| [":", "%3A"].iter().any(|colon| text.contains(&format!("{colon}{port}")));
        let ports = closed.into_iter().filter(|port| *port < FIRST_RANDOM_PORT || is_named(port)).collect();
        let mut found = Found { hosts, files, ports, failed: has_error, elsewhere: Vec::new() };
        sources.add_mentioned(&mut found, arguments, &text, home);
        let failed = found.failed;
        found.files.retain(|refusal| match refusal.relevance {
            Relevance::Always => true,
            Relevance::IfFailed => failed,
            Relevance::IfNamed => arguments.iter().any(|path| sources.may_name(path, &refusal.path)),
        });
        found.files = requests::distinct(found.files, arguments);
        // A write to one of the user's dot files or temporary files goes to the plugin's own copy.
        for refusal in found.files.iter().filter(|refusal| refusal.access == Access::Write) {
            let kept = sources.observer.kept_at(&refusal.path).map(|kept| (refusal.path.clone(), kept));
            found.elsewhere.extend(kept.filter(|kept| !found.elsewhere.contains(kept)));
        }
        let is_empty = found.hosts.is_empty()
            && found.files.is_empty()
            && found.ports.is_empty()
            && found.elsewhere.is_empty();
        (!is_empty).then_some(found)
    }

    /// For a start that has failed, or was only a trial. Returns what was refused, as a list for a sentence.
    pub fn record_start(&self, plugin: &Installed) -> Option<String> {
        let sources = self.0.as_ref()?;
        let mut files = requests::distinct(sources.files_since(Instant::now()), &[]);
        files.retain(|refusal| refusal.relevance == Relevance::Always);
        let mut asked = Vec::new();
        for refusal in files {
            if let Standing::Askable(mut request, place) =
                sources.standing(plugin, refusal, sources.project.as_deref())
            {
                // A trial's project is gone afterwards.
                request.project.take_if(|_| sources.is_trial);
                sources.record(&request, &place);
                asked.push(place);
            }
        }
        listed(asked)
    }

    /// Whether a granted path that was gone at the start is there now.
    pub fn has_grant_returned(&self) -> bool {
        self.0.iter().flat_map(|sources| &sources.gone).any(|path| path.exists())
    }

    /// For a start that has failed.
    pub fn gone_sentences(&self, plugin: &Installed) -> Vec<String> {
        let gone = self.0.iter().flat_map(|sources| &sources.gone);
        gone.take(MAX_NAMED).map(|path| gone_sentence(plugin.name(), path)).collect()
    }

    pub fn hosts_since(&self, start: Instant) -> Option<String> {
        self.0.as_ref()?.hosts.since(start)
    }

    /// Records the questions. `project` is the one that the caller has open.
    pub fn explain(&self, plugin: &Installed, found: Found, project: Option<&Path>) -> Explanation {
        let Some(sources) = &self.0 else { return Explanation::default() };
        let (name, mut explanation) = (plugin.name(), Explanation::default());
        // Once the user has said never, a call that works anyway needs no reminder.
        let is_worth_saying = |request: &BlockedRequest| {
            found.failed || request.kind == BlockedKind::Write || !sources.blocked.is_declined(request)
        };
        let hosts = found
            .hosts
            .iter()
            .filter(|refused| is_worth_saying(&egress::request_for(name, &refused.destination, false)));
        let hosts = listed(hosts.map(|refused| refused.shown.clone()).collect());
        let (mut askable, mut fixed, mut late) =
            (Vec::from_iter(hosts.map(|hosts| format!("connecting to {hosts}"))), Vec::new(), Vec::new());
        for refusal in found.files {
            match sources.standing(plugin, refusal, project) {
                Standing::Askable(request, place) => {
                    sources.record(&request, &place);
                    askable.extend(is_worth_saying(&request).then_some(place));
                }
                Standing::Fixed(place) => fixed.push(place),
                Standing::Late(place) => late.push(place),
                Standing::Gone(path) => {
                    let sentence = gone_sentence(name, &path);
                    if !explanation.sentences.contains(&sentence) {
                        explanation.sentences.push(sentence);
                    }
                }
                Standing::Unmentioned => {}
            }
        }
        for port in found.ports {
            lock(&sources.known_ports).insert(port);
            let target = if port < FIRST_RANDOM_PORT { port.to_string() } else { "*".to_owned() };
            let project = project.map(|project| project.display().to_string());
            let request = BlockedRequest { project, ..BlockedRequest::new(name, BlockedKind::Port, target) };
            let action = format!("accepting connections on port {port}");
            sources.record(&request, &action);
            askable.extend(is_worth_saying(&request).then_some(action));
        }

        explanation.needs_new_sandbox = !late.is_empty();
        let next_steps = [
            (askable, "The user can allow that in Plugyard."),
            (fixed, "No permission allows that."),
            (late, "That is open to it from the next call on, so try again."),
        ];
        for (actions, next_step) in next_steps {
            let sentence = listed(actions)
                .map(|actions| format!("Plugyard blocked `{name}` from {actions}. {next_step}"));
            explanation.sentences.extend(sentence);
        }
        explanation.sentences.extend(found.elsewhere.iter().take(MAX_NAMED).map(|(path, kept)| {
            let (path, kept) = (path.display(), kept.display());
            visible(&format!(
                "Plugyard keeps the files of `{name}` apart, so {path} is at {kept} on this computer."
            ))
        }));
        explanation
    }
}

impl Sources {
    fn files_since(&self, start: Instant) -> Vec<Refusal> {
        let reported_until = std::mem::replace(&mut *lock(&self.reported_until), Instant::now());
        self.observer.refusals_since(start.min(reported_until).into_std())
    }

    /// Without a project, a server may take a relative path from its client's roots.
    fn may_name(&self, argument: &Path, folder: &Path) -> bool {
        let is_parent = |project: &PathBuf| argument == Path::new("..") && project.parent() == Some(folder);
        argument == folder || (argument.is_relative() && self.project.as_ref().is_none_or(is_parent))
    }

    fn new_ports(&self) -> Vec<u16> {
        let mut closed = self.ports.as_ref().map(Ports::closed).unwrap_or_default();
        closed.retain(|port| !lock(&self.known_ports).contains(port));
        closed
    }

    /// This also works where no file operation is seen.
    fn add_mentioned(&self, found: &mut Found, arguments: &[PathBuf], text: &str, home: &Path) {
        let misses_a_file = (found.failed || !arguments.is_empty()) && mentions::says_file_is_missing(text);
        let has_written = self.observer.has_written_privately();
        if !misses_a_file && !has_written {
            return;
        }
        let in_text = mentions::paths_in_text(text, home);
        if misses_a_file {
            // A long result that merely holds those words is no complaint about the paths in it.
            let meant =
                arguments.iter().filter(|path| found.failed || in_text.contains(path) || text.len() < 500);
            let unseen: Vec<_> = meant
                .filter(|path| path.is_absolute())
                .filter_map(|path| self.observer.unseen(path))
                .collect();
            found.files.extend(unseen);
        }
        for path in arguments.iter().chain(&in_text).filter(|_| has_written) {
            let kept = self.observer.kept_at(path).map(|kept| (path.clone(), kept));
            found.elsewhere.extend(kept.filter(|kept| !found.elsewhere.contains(kept)));
        }
    }

    fn record(&self, request: &BlockedRequest, action: &str) {
        if self.blocked.record(request) {
            let sentence = format!("Blocked it from {action}.");
            self.log.note(&sentence);
            self.activity.note(ActivityKind::Refusal, Some(&request.plugin), &sentence);
        }
    }
}

fn listed(mut items: Vec<String>) -> Option<String> {
    items.dedup();
    let more = items.len().saturating_sub(MAX_NAMED);
    items.truncate(MAX_NAMED);
    items.extend((more > 0).then(|| format!("and {more} more")));
    (!items.is_empty()).then(|| items.join(", "))
}

/// Also to a result that reports success, since the plugin may not have noticed.
pub fn add_note(outcome: &mut Outcome, method: &str, note: &str) {
    match outcome {
        Ok(result) if method == mcp::method::CALL_TOOL && !mcp::needs_input(result) => {
            mcp::append_text(result, note)
        }
        Ok(_) => {}
        Err(CallError::Refused(refusal)) => refusal.message = format!("{}\n{note}", refusal.message).into(),
        Err(CallError::Unavailable(error)) => error.message = format!("{} {note}", error.message),
    }
}
