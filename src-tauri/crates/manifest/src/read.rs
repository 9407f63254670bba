//! From a file's bytes to a checked manifest.

use plugyard_messages::message;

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
        return Err(Problem::new(ProblemKind::OverLimit, message!(manifest_too_large)));
    }
    let text = decode(bytes)?;
    let root = Node::parse(file_name, &text, Rules::MANIFEST)
        .map_err(|problem| with_likely_cause(problem, &text))?;
    if matches!(root.value, Value::Null) {
        return Err(Problem::invalid(message!(manifest_empty)));
    }
    if ["name", "version", "server", "manifest_version"].iter().all(|key| root.child(key).is_none()) {
        return Err(Problem::invalid(message!(manifest_unrecognized)));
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
    let text = plugyard_edit::decode(bytes).map_err(Problem::invalid)?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Names the damage that copying from a web page does, which a parser only points at.
pub fn with_likely_cause(mut problem: Problem, text: &str) -> Problem {
    let cause = &problem.message;
    if text.trim_start().starts_with("```") {
        problem.message = message!(manifest_with_fence(cause));
    } else if text.contains('\u{a0}') {
        problem.message = message!(manifest_with_no_break_spaces(cause));
    } else if text.contains(['“', '”']) {
        problem.message = message!(manifest_with_curly_quotes(cause));
    }
    problem
}

/// This check comes first, since a newer format may fail every other check for no fault of its own.
fn refuse_newer_format(root: &Node) -> Result<(), Problem> {
    let Some(node) = root.child("manifest_version") else { return Ok(()) };
    match &node.value {
        Value::Scalar(text) if text.parse::<f64>().is_ok_and(|version| version > MANIFEST_VERSION.into()) => {
            let message = message!(manifest_newer_format(text));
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
