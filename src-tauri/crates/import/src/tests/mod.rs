//! Tables of sources, and of what each becomes.

mod clients;
mod packages;
mod pasted;
mod proposals;
mod registry;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use plugyard_manifest::{
    Code, Enforced, Grants, Launch, LaunchTemplate, Mode, Plan, PlanView, Problem, Signer, Values,
    ViewContext,
};

use crate::{Derived, Import, PathKind, Scope, Surroundings, Tree, import_package, import_text};

const URL: &str = "https://mcp.example.test/mcp";

/// Paths and their contents.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Tree for Files<'_> {
    fn kind(&self, path: &str) -> Option<PathKind> {
        self.0.iter().find_map(|(name, _)| match name.strip_prefix(path)? {
            "" => Some(PathKind::File),
            rest => rest.starts_with('/').then_some(PathKind::Folder),
        })
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.0.iter().find(|(name, _)| *name == path).map(|(_, content)| content.as_bytes().to_vec())
    }
}

fn around() -> Surroundings<'static> {
    Surroundings {
        home: Path::new("/home/u"),
        project: None,
        scope: Scope::AnyProject,
        disk: &Files(&[
            ("/home/u/Notes/a.txt", ""),
            ("/srv/my notes/a.txt", ""),
            ("/home/u/.config/rnix/mcp.yaml", "servers: {notes: {command: npx, args: [notes@1.0.0]}}"),
        ]),
        package: None,
        environment: None,
    }
}

fn try_paste(text: impl ToString) -> Result<Import, Problem> {
    import_text(&text.to_string(), around()).map(|import| import.expect("the text is in a known format"))
}

fn paste(text: impl ToString) -> Import {
    try_paste(text).unwrap()
}

fn refusal(text: &str) -> Problem {
    try_paste(text).err().unwrap_or_else(|| panic!("{text} is accepted"))
}

fn package(files: &[(&str, &str)]) -> Result<Import, Problem> {
    import_package(Surroundings { package: Some(&Files(files)), ..around() }).map(Option::unwrap)
}

/// The only server of a source from which nothing is skipped.
fn only(import: Import) -> Derived {
    assert_eq!((import.servers.len(), import.skipped.len()), (1, 0), "{:?}", summary(&import));
    import.servers[0].preferred().unwrap().clone()
}

fn entry(entry: serde_json::Value) -> Derived {
    only(paste(serde_json::json!({ "mcpServers": { "notes": entry } })))
}

/// As an offline review shows it, with `given` settings.
fn view(derived: &Derived, given: &[(&str, &str)]) -> PlanView {
    let manifest = derived.read.manifest.clone();
    let server = manifest.server.clone();
    let launch = match server.command {
        Some(command) => Launch::Process {
            command: [vec![command], server.args].concat(),
            env: server.env,
            cwd: server.cwd.unwrap(),
        },
        None => {
            Launch::Remote { url: server.url.unwrap(), transport: server.transport, headers: server.headers }
        }
    };
    let plan = Plan {
        name: manifest.name.clone(),
        source: String::new(),
        signer: Signer::UNSIGNED,
        manifest,
        manifest_text: Some(derived.read.text.clone()),
        undeclared: derived.read.undeclared.clone(),
        files: BTreeMap::new(),
        code: Code::Program,
        mode: Mode::Confined,
        enforced: Enforced::default(),
        launch: LaunchTemplate(launch),
        runtime_folders: Vec::new(),
        install_folder: String::new(),
        root_folder: "/root".to_owned(),
        data_folder: "/data".to_owned(),
        saves_beside_code: Vec::new(),
        carried: Vec::new(),
        notes: derived.notes.clone(),
    };
    let mut values = Values::new();
    for (name, value) in given {
        values.entry((*name).to_owned()).or_default().push((*value).to_owned());
    }
    plan.view(&ViewContext {
        values: &values,
        grants: &Grants::default(),
        secrets: &derived.secrets.keys().cloned().collect(),
        user_home: around().home,
        in_environment: &|_| false,
    })
}

/// The launch, its variables in braces, and its settings in brackets: `?` marks an optional one and `*` a secret.
/// A setting's place is written `<NAME>`. Variables that only repeat a setting's place or name a folder are left out.
fn line(view: &PlanView) -> String {
    let mut line = match &view.launch {
        Launch::Process { command, env, .. } => {
            let is_telling = |name: &str, value: &str| {
                value != format!("${{{name}}}")
                    && !name.ends_with("PLUGIN_ROOT")
                    && !name.ends_with("PLUGIN_DATA")
            };
            let variables = env.iter().filter(|(name, value)| is_telling(name, value));
            let variables: Vec<_> = variables.map(|(name, value)| format!("{name}={value}")).collect();
            format!("{} {{{}}}", command.join(" "), variables.join(" ")).replacen("npx -y", "npx", 1)
        }
        Launch::Remote { url, transport, headers } => {
            let headers: Vec<_> = headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
            format!("{} {url} {{{}}}", format!("{transport:?}").to_lowercase(), headers.join(", "))
        }
    };
    let settings = view.config.iter().map(|view| &view.setting).map(|setting| {
        let optional = if setting.required { "" } else { "?" };
        format!("{}{optional}{}", setting.name, if setting.secret { "*" } else { "" })
    });
    line += &format!(" [{}]", Vec::from_iter(BTreeSet::from_iter(settings)).join(" "));
    crate::pattern!(r"\$\{(\w+)\}").replace_all(&line, "<$1>").replace(" {}", "").replace(" []", "")
}

/// A line for each server, and then one for each part that is skipped.
fn summary(import: &Import) -> Vec<String> {
    let servers = import.servers.iter();
    let servers = servers
        .map(|server| format!("{}: {}", server.short_name, line(&view(server.preferred().unwrap(), &[]))));
    let skipped = import.skipped.iter().map(|skip| format!("skipped {}", skip.name));
    servers.map(|line| line.replace(URL, "URL")).chain(skipped).collect()
}

/// Compares every row before it fails. A row is a source, and its summary with a line break between the lines.
#[track_caller]
fn assert_rows<'a>(rows: impl IntoIterator<Item = (Import, &'a str)>) {
    let mut faults = String::new();
    for (import, expected) in rows {
        let (seen, expected) = (summary(&import), Vec::from_iter(expected.lines().map(str::trim)));
        if seen != expected {
            faults += &format!("\n    seen {seen:?}\nexpected {expected:?}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

/// As [`assert_rows`], for texts in which `URL` stands for an address.
#[track_caller]
fn assert_pasted(rows: &[(&str, &str)]) {
    assert_rows(rows.iter().map(|(text, expected)| (paste(text.replace("URL", URL)), *expected)));
}

#[track_caller]
fn assert_mentions(said: &impl ToString, words: &str) {
    assert!(said.to_string().contains(words), "{:?} lacks {words:?}", said.to_string());
}
