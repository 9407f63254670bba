//! The registry's inputs: arguments, variables and headers, each fixed or to be asked for.

use plugyard_manifest::document::Node;
use plugyard_manifest::{Setting, SettingType, escape};
use plugyard_messages::{Message, message};

use crate::draft::{Draft, setting_name};
use crate::{pattern, secrets};

const REQUIRED: &str = "isRequired|is_required|required";

/// The template for an input: its fixed value, or else a setting called `name`.
pub fn value(draft: &mut Draft<'_>, input: &Node, name: &str) -> String {
    match input.text("value") {
        Some(text) => fill(draft, text, input, input.flag(REQUIRED) == Some(true)),
        None => {
            let name = draft.declare(setting(name, input));
            draft.reference(&name)
        }
    }
}

/// Many entries use a `{name}` without declaring it. That is taken for a setting too.
pub fn fill(draft: &mut Draft<'_>, text: &str, input: &Node, is_required: bool) -> String {
    let (mut template, mut end) = (String::new(), 0);
    for found in pattern!(r"\$?\{([\w.-]+)\}").captures_iter(text) {
        let Some(whole) = found.get(0) else { continue };
        let declared = input.child("variables").and_then(|variables| variables.child(&found[1]));
        let mut setting = setting(&found[1], declared.unwrap_or(input));
        setting.required |=
            is_required && declared.is_none_or(|declared| declared.flag(REQUIRED) != Some(false));
        setting.secret |= input.flag("isSecret|is_secret") == Some(true);
        let name = draft.declare(setting);
        template += &(escape(&text[end..whole.start()]) + &draft.reference(&name));
        end = whole.end();
    }
    template + &escape(&text[end..])
}

/// Adds the headers of a remote, or of a package's transport.
pub fn headers(draft: &mut Draft<'_>, transport: &Node) -> Result<(), Message> {
    for header in transport.items_of("headers") {
        let name = header.text("name").ok_or_else(|| message!(import_header_unnamed))?;
        let value = value(draft, header, &secrets::words(name).join("_"));
        draft.manifest.server.headers.insert(name.to_owned(), value);
    }
    Ok(())
}

/// The name of the setting that an argument becomes.
pub fn argument_name(input: &Node) -> String {
    secrets::words(input.text("name|valueHint|value_hint").unwrap_or("argument")).join("_")
}

/// The words that one argument stands for.
pub fn argument(draft: &mut Draft<'_>, input: &Node, is_for_runner: bool) -> Vec<String> {
    let name = argument_name(input);
    let Some(flag) = input.text("name").filter(|_| input.text("type") == Some("named")) else {
        return vec![value(draft, input, &name)];
    };
    let flag = escape(&if flag.starts_with('-') { flag.to_owned() } else { format!("--{flag}") });
    let is_switch = input.text("format") == Some("boolean");
    let asks =
        input.get("format|default|choices|valueHint|value_hint|placeholder|isSecret|is_secret").is_some();
    // A bare flag of the server's, such as `--read-write`, is the user's choice unless it cannot work without.
    let is_always_passed =
        is_for_runner || input.flag(REQUIRED) == Some(true) || ["--stdio", "--mcp"].contains(&flag.as_str());
    match input.text("value") {
        Some("false") if is_switch => Vec::new(),
        Some("true") if is_switch => vec![flag],
        None if !asks && is_always_passed => vec![flag],
        None if (is_switch || (!asks && reads_as_switch(&flag, input))) && !flag.contains('}') => {
            let switch = draft.declare(Setting { kind: SettingType::Boolean, ..setting(&name, input) });
            vec![format!("${{{switch}?{flag}}}")]
        }
        _ => {
            let value = value(draft, input, &name);
            // The flag goes away with an optional value.
            let optional = pattern!(r"\$\{(\w+)\?\}").captures(&value).filter(|_| !flag.contains('}'));
            vec![optional.map_or(flag.clone(), |found| format!("${{{}?{flag}}}", &found[1])), value.clone()]
        }
    }
}

/// Guesses, for a flag that does not say whether it takes a value.
fn reads_as_switch(flag: &str, input: &Node) -> bool {
    let start = pattern!(
        r"(?i)^-*(?:enable|disable|allow|use|no-|read-?only|read-write|debug|verbose|whether|flag|when set|if set)"
    );
    start.is_match(flag) || input.text("description").is_some_and(|description| start.is_match(description))
}

fn setting(name: &str, input: &Node) -> Setting {
    let choices: Vec<_> = input.texts_of("choices").into_iter().map(str::to_owned).collect();
    Setting {
        name: setting_name(name),
        description: input.owned("description"),
        required: input.flag(REQUIRED) == Some(true),
        secret: input.flag("isSecret|is_secret") == Some(true),
        // Some describe the default there, in a sentence.
        default: input
            .owned("default")
            .into_iter()
            .filter(|text| text.split_whitespace().count() < 5)
            .collect(),
        kind: match input.text("format") {
            _ if !choices.is_empty() => SettingType::Choice,
            Some("number") => SettingType::Number,
            Some("boolean") => SettingType::Boolean,
            Some("filepath" | "file_path") => SettingType::Path,
            _ => SettingType::String,
        },
        choices,
        multiple: input.flag("isRepeated|is_repeated") == Some(true) && input.text("type") != Some("named"),
    }
}
