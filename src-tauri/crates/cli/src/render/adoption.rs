//! The short review of an adoption, and its outcome.

use console::style;
use plugyard_api::{
    AdoptOutcome, AdoptedServer, Aspect, AspectKind, AttentionKind, ClientEdits, Outlook, PluginReview,
    Review, Skipped,
};
use plugyard_manifest::{Launch, Permission, WarningCode, visible};
use serde_json::json;

use super::clients::made_edits;
use super::plan::{changes, origin, quoted};
use super::plugins::skipped;
use super::text::{counted, joined, notes_below, section, with_output, word};

/// The short review leaves these warnings out, since its other lines say the same.
const SAID_ALREADY: [WarningCode; 6] = [
    WarningCode::Unsigned,
    WarningCode::NotPinned,
    WarningCode::Unresolved,
    WarningCode::InstallScriptsOff,
    WarningCode::UndeclaredSetting,
    WarningCode::AnyHost,
];

/// One line for each server, and then exactly what each would run.
pub fn short_review(review: &Review) -> String {
    let width = review.plugins.iter().map(|plugin| plugin.plan.name.len()).max().unwrap_or(0);
    let summary = review.plugins.iter().map(|plugin| {
        let name = &plugin.plan.name;
        let outlook = plugin.outlook.as_ref().map(|outlook| summary(name, outlook)).unwrap_or_default();
        format!("{name:width$}  {outlook}")
    });
    let mut outlooks = review.plugins.iter().filter_map(|plugin| plugin.outlook.as_ref());
    let refusals = outlooks
        .any(|outlook| !outlook.loses.is_empty())
        .then_some("When a server reaches for what it has lost, you are told, and can allow it.\n");
    let ending = format!("`--details` shows the whole review.\nDigest {}\n", review.digest);
    joined([
        section(&format!("{} to adopt", counted(review.plugins.len() as u32, "server", "servers")), summary),
        section("What would run. None of it is signed", review.plugins.iter().flat_map(launch)),
        skipped(&review.skipped),
        refusals.unwrap_or_default().to_owned() + &ending,
    ])
}

fn summary(name: &str, Outlook { keeps, loses, decisions }: &Outlook) -> String {
    let part = |verb: &str, aspects: &[Aspect]| {
        let words: Vec<_> = aspects.iter().map(|aspect| describe(name, aspect)).collect();
        (!words.is_empty()).then(|| format!("{verb} {}", words.join(", ")))
    };
    let parts = [
        part("keeps", keeps).or(Some("keeps its own data".to_owned())),
        part("loses", loses).or(Some("loses nothing".to_owned())),
        part("DECIDE:", decisions),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn describe(name: &str, Aspect { kind, subjects }: &Aspect) -> String {
    let list = subjects.join(", ");
    match kind {
        AspectKind::FullAccess => "full access".to_owned(),
        AspectKind::Container => "its container".to_owned(),
        AspectKind::Project => "the open project".to_owned(),
        AspectKind::ProjectToRead => "reading the open project".to_owned(),
        AspectKind::Path | AspectKind::Host => list,
        AspectKind::PathToRead => format!("reading {list}"),
        AspectKind::AnyHost => "any public host".to_owned(),
        AspectKind::Port if list == "*" => "its ports".to_owned(),
        AspectKind::Port => format!("port {list}"),
        AspectKind::Secret => format!("your {list}"),
        AspectKind::Variable => format!("${}", subjects.join(", $")),
        AspectKind::State => format!("what it saved in {list}"),
        AspectKind::Network => "the network".to_owned(),
        AspectKind::OtherHosts => "other hosts".to_owned(),
        AspectKind::OtherFiles => "your other files".to_owned(),
        AspectKind::Setting => format!("a value for {name}.{}", subjects.join(&format!(", {name}."))),
        AspectKind::Offer => format!("whether it gets {list} (--grant)"),
        AspectKind::Build => "its build from source (--allow-build)".to_owned(),
        AspectKind::InstallScripts => "its install scripts (--allow-scripts)".to_owned(),
        AspectKind::SignIn => "a sign-in".to_owned(),
    }
}

fn launch(plugin: &PluginReview) -> Vec<String> {
    let plan = &plugin.plan;
    let entries = plugin.found_in.iter().map(|entry| {
        let renamed = if entry.name == plan.name { String::new() } else { format!("`{}` in ", entry.name) };
        let project = entry.project.as_ref().map(|project| format!(" ({project})")).unwrap_or_default();
        format!("{renamed}{}{project}", entry.client_title)
    });
    let mut about = vec![format!("for {}", entries.collect::<Vec<_>>().join(", "))];
    let command = match &plan.launch {
        Launch::Remote { url, transport, headers } => {
            let headers = headers.iter().map(|(name, value)| format!(", {name}: {value}"));
            format!("{url} ({}{})", word(transport), headers.collect::<String>())
        }
        Launch::Process { command, env, cwd } => {
            about.push(format!("in {}", quoted(cwd)));
            let variables =
                env.iter().filter(|(name, _)| !["PLUGIN_ROOT", "PLUGIN_DATA"].contains(&name.as_str()));
            let variables = variables.map(|(name, value)| format!("{name}={}", quoted(value)));
            variables.chain(command.iter().map(|word| quoted(word))).collect::<Vec<_>>().join(" ")
        }
    };
    let mut code = origin(&plan.code).into_iter();
    about.extend(code.next());
    let warnings = plan.warning_details.iter().filter(|warning| !SAID_ALREADY.contains(&warning.code));
    let changes = console::strip_ansi_codes(&changes(&plugin.changes)).into_owned();
    let details = [about.join("; ")]
        .into_iter()
        .chain(code)
        .chain(warnings.map(|warning| format!("! {}", warning.message)))
        .chain(changes.lines().filter(|line| !line.is_empty()).map(str::to_owned));
    [format!("{}: {command}", plan.name)].into_iter().chain(details.map(|line| format!("  {line}"))).collect()
}

/// `was_reviewed` says that a review has just shown why each of `left` stays as it is.
pub fn adoption(
    servers: &[AdoptedServer],
    edits: &ClientEdits,
    left: &[Skipped],
    was_reviewed: bool,
) -> String {
    let outcomes: Vec<_> = servers.iter().map(adopted_server).collect();
    let failed: Vec<_> =
        left.iter().filter(|left| left.code.is_some()).map(|left| visible(&left.name)).collect();
    joined([
        match (servers.is_empty(), failed.is_empty()) {
            (true, true) => "Your clients have no server left to adopt.".to_owned(),
            (true, false) => "No server was adopted.".to_owned(),
            (false, _) => outcomes.join("\n"),
        },
        match (was_reviewed, failed.is_empty()) {
            (false, _) => skipped(left),
            (true, false) => format!("Not adopted, for the causes in the review: {}.", failed.join(", ")),
            (true, true) => String::new(),
        },
        if edits.files.is_empty() {
            String::new()
        } else {
            format!("{}\n`plugyard adopt --undo` brings the original entries back.", made_edits(edits))
        },
    ])
}

/// Why a server did not start, before the question of what to do about that.
pub fn refused_start(server: &AdoptedServer) -> String {
    let cause = server.error.as_ref().map(|error| with_output(&error.message)).unwrap_or_default();
    joined([cause, section("It was refused", &server.refused)])
}

/// As `adopt --allow` takes it.
fn allow_flag(permission: &Permission) -> String {
    let kind = json!(permission).as_object().and_then(|map| map.keys().next().cloned()).unwrap_or_default();
    format!(" --allow {}", quoted(&format!("{kind}={}", permission.target())))
}

fn adopted_server(server: &AdoptedServer) -> String {
    let name = &server.name;
    let error = server.error.as_ref();
    let next_step = match server.outcome {
        AdoptOutcome::Adopted => return adopted(server),
        AdoptOutcome::NeedsSignIn => {
            format!("Run `plugyard login {name}`, then `plugyard adopt --only {name}`.")
        }
        AdoptOutcome::Failed if !server.refused.is_empty() => {
            let flags: String = server.refused.iter().map(allow_flag).collect();
            format!(
                "To allow what it was refused, run `plugyard adopt --only {name}{flags}`. \
                 With `--unconfined {name}` instead, it keeps today's full access."
            )
        }
        AdoptOutcome::Failed if server.may_need_rights => {
            format!(
                "To let it keep today's full access, run `plugyard adopt --only {name} --unconfined {name}`."
            )
        }
        AdoptOutcome::Failed => error.map(|error| error.hint.to_string()).unwrap_or_default(),
    };
    let cause = error.map(|error| with_output(&error.message)).unwrap_or_default();
    format!("Left {} as it was.\n  {cause}\n  {}", style(name).bold(), visible(&next_step))
}

fn adopted(AdoptedServer { name, plugin, .. }: &AdoptedServer) -> String {
    use AttentionKind::{BlockedFile, BlockedHost, BlockedPort, BlockedTool};
    let tools = counted(plugin.as_ref().map_or(0, |plugin| plugin.tool_count), "tool", "tools");
    let mut text = format!("Adopted {}, with {tools}.", style(name).bold());
    let waiting = || plugin.iter().flat_map(|plugin| &plugin.attention);
    text += &notes_below(waiting().map(|attention| &attention.message));
    let is_block = |kind| matches!(kind, BlockedHost | BlockedFile | BlockedPort | BlockedTool);
    if waiting().any(|attention| is_block(attention.kind)) {
        text += &format!("\n  Plugyard has refused it that. Decide with `plugyard blocked {name}`.");
    }
    text
}
