//! From a file's bytes to a checked manifest.

use crate::document::{self, Node, Rules, Value};
use crate::{MANIFEST_VERSION, Manifest, Problem, ProblemKind, Setting, template, validate};

pub const MAX_MANIFEST_BYTES: usize = 1024 * 1024;
pub const MANIFEST_FILE_NAMES: [&str; 4] = ["plugin.yaml", "plugin.yml", "plugin.json", "plugin.toml"];

#[derive(Debug, Clone)]
pub struct ReadManifest {
    pub manifest: Manifest,
    pub text: String,
    /// Settings added to the manifest because it uses their names.
    pub undeclared: Vec<String>,
    pub warnings: Vec<Problem>,
}

pub fn read_manifest(file_name: &str, bytes: &[u8]) -> Result<ReadManifest, Problem> {
    let mut read = read(file_name, bytes).map_err(|problem| problem.in_file(file_name))?;
    read.warnings = read.warnings.into_iter().map(|warning| warning.in_file(file_name)).collect();
    Ok(read)
}

fn read(file_name: &str, bytes: &[u8]) -> Result<ReadManifest, Problem> {
    if bytes.len() > MAX_MANIFEST_BYTES {
        return Err(Problem::new(ProblemKind::OverLimit, "it is larger than a manifest's limit of 1 MiB"));
    }
    let text = decode(bytes)?;
    let root = Node::parse(file_name, &text, Rules::MANIFEST)
        .map_err(|problem| with_likely_cause(problem, &text))?;
    match root.value {
        Value::Map(_)
            if ["name", "version", "server", "manifest_version"]
                .iter()
                .any(|key| root.child(key).is_some()) => {}
        Value::Null => {
            return Err(Problem::invalid("it is empty; a manifest needs `name`, `version` and `server`"));
        }
        _ => {
            return Err(Problem::invalid(
                "this is not a manifest, which has `name`, `version` and `server` keys, and it names no MCP server",
            ));
        }
    }
    refuse_newer_format(&root)?;
    let (mut manifest, warnings) = document::deserialize::<Manifest>(&root)?;
    validate::validate(&manifest)
        .map_err(|(path, message)| Problem::invalid(message).at(root.locate(&path)))?;
    let undeclared = declare_implied_settings(&mut manifest);
    Ok(ReadManifest { manifest, text, undeclared, warnings })
}

/// The text of a file, with `\n` for each line break.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let text = plugyard_edit::decode(bytes).map_err(|error| Problem::invalid(error.to_string()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// A parser points at the damage that copying from a web page does, but does not name it.
pub fn with_likely_cause(mut problem: Problem, text: &str) -> Problem {
    if text.trim_start().starts_with("```") {
        problem.message += "; remove the ``` lines that were copied with it";
    } else if text.contains('\u{a0}') {
        problem.message += "; the file holds no-break spaces, so retype those as ordinary ones";
    } else if text.contains(['“', '”']) {
        problem.message += "; the file holds curly quotes, so retype those as straight ones";
    }
    problem
}

/// Comes first, since a newer format may fail every other check for no fault of its own.
fn refuse_newer_format(root: &Node) -> Result<(), Problem> {
    let Some(node) = root.child("manifest_version") else { return Ok(()) };
    match &node.value {
        Value::Scalar(text) if text.parse::<f64>().is_ok_and(|version| version > MANIFEST_VERSION.into()) => {
            let message =
                format!("manifest version {text} is newer than this Plugyard reads; update Plugyard");
            Err(Problem::new(ProblemKind::TooNew, message).at(node.position))
        }
        _ => Ok(()),
    }
}

fn declare_implied_settings(manifest: &mut Manifest) -> Vec<String> {
    let mut implied = std::collections::BTreeMap::<String, bool>::new();
    for (_, text) in manifest.templates() {
        for (name, fallback) in template::variables(text) {
            if !template::is_reserved(name) && manifest.setting(name).is_none() {
                *implied.entry(name.to_owned()).or_default() |= fallback.is_none();
            }
        }
    }
    manifest.config.extend(implied.iter().map(|(name, required)| Setting::implied(name, *required)));
    implied.into_keys().collect()
}
