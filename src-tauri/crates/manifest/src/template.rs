//! `${NAME}`, `${NAME:-default}`, the optional `${NAME?}` and `${NAME?TEXT}`, and the escape `$${`.

use plugyard_messages::{Message, message};

pub const PLUGIN_ROOT: &str = "PLUGIN_ROOT";
pub const PLUGIN_DATA: &str = "PLUGIN_DATA";
pub const CLIENT_PROJECT: &str = "CLIENT_PROJECT";

#[derive(Debug, PartialEq)]
pub(crate) enum Part<'a> {
    Text(&'a str),
    Variable {
        name: &'a str,
        fallback: Option<&'a str>,
    },
    /// Stands for the value, or for `text` if there is one. While it is unset, its whole template is left out.
    Optional {
        name: &'a str,
        text: &'a str,
    },
}

/// Makes `text` a template that expands to itself.
pub fn escape(text: &str) -> String {
    text.replace("${", "$${")
}

/// Plugyard sets these itself, so no setting or variable may take their names.
pub fn is_reserved(name: &str) -> bool {
    [PLUGIN_ROOT, PLUGIN_DATA, CLIENT_PROJECT].contains(&name)
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

pub(crate) fn parse(template: &str) -> Result<Vec<Part<'_>>, Message> {
    let mut parts = Vec::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            parts.extend([Part::Text(before), Part::Text("${")]);
            rest = after;
            continue;
        }
        let Some((inside, after)) = after.split_once('}') else {
            return Err(message!(manifest_variable_unclosed));
        };
        if let Some((name, text)) = inside.split_once('?').filter(|(name, _)| is_variable_name(name)) {
            parts.extend([Part::Text(before), Part::Optional { name, text }]);
            rest = after;
            continue;
        }
        let (name, fallback) =
            inside.split_once(":-").map_or((inside, None), |(name, text)| (name, Some(text)));
        if !is_variable_name(name) {
            return Err(message!(manifest_variable_misnamed(inside)));
        }
        if fallback.is_some_and(|text| text.contains("${")) {
            return Err(message!(manifest_variable_nested(name)));
        }
        parts.extend([Part::Text(before), Part::Variable { name, fallback }]);
        rest = after;
    }
    parts.push(Part::Text(rest));
    parts.retain(|part| *part != Part::Text(""));
    Ok(parts)
}

/// The variables that `template` uses, each with its fallback.
pub fn variables(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    parse(template).unwrap_or_default().into_iter().filter_map(|part| match part {
        Part::Variable { name, fallback } => Some((name, fallback)),
        Part::Optional { name, .. } => Some((name, Some(""))),
        Part::Text(_) => None,
    })
}

pub fn uses(template: &str, name: &str) -> bool {
    variables(template).any(|(used, _)| used == name)
}

/// Expands to one text, joining several values with commas. Values are never expanded again.
pub fn expand(template: &str, lookup: &impl Fn(&str) -> Vec<String>) -> String {
    let Ok(parts) = parse(template) else { return template.to_owned() };
    let expand_part = |part| match part {
        Part::Text(text) => text.to_owned(),
        Part::Optional { name, text: "" } => lookup(name).join(","),
        Part::Optional { text, .. } => text.to_owned(),
        Part::Variable { name, fallback } => match lookup(name) {
            values if values.is_empty() => fallback.unwrap_or_default().to_owned(),
            values => values.join(","),
        },
    };
    parts.into_iter().map(expand_part).collect()
}

/// Whether an optional variable takes the whole template away. One that stands for a text is a switch.
pub fn is_left_out(template: &str, lookup: &impl Fn(&str) -> Vec<String>) -> bool {
    parse(template).unwrap_or_default().iter().any(|part| match part {
        Part::Optional { name, text } => {
            lookup(name).is_empty() || (!text.is_empty() && lookup(name) == ["false"])
        }
        Part::Text(_) | Part::Variable { .. } => false,
    })
}

/// The flag in `${NAME?--flag}`, or else the template itself.
pub fn as_flag(template: &str) -> &str {
    match parse(template).as_deref() {
        Ok([Part::Optional { text, .. }]) if !text.is_empty() => text,
        _ => template,
    }
}

/// What it expands to, if it has no variables.
pub fn literal(template: &str) -> Option<String> {
    variables(template).next().is_none().then(|| expand(template, &|_| Vec::new()))
}

/// The variable's name, if the template is one variable and nothing else.
pub fn whole_variable(template: &str) -> Option<&str> {
    match parse(template).ok()?.as_slice() {
        [Part::Variable { name, .. } | Part::Optional { name, text: "" }] => Some(name),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lookup(name: &str) -> Vec<String> {
        match name {
            "A" => vec!["${B}".into()],
            "LIST" => vec!["x".into(), "y".into()],
            _ => vec![],
        }
    }

    #[test]
    fn expands_values_fallbacks_and_escapes_once() {
        assert_eq!(expand("${A}/${LIST}/${NONE:-d}/${NONE}/$${A}/$A", &lookup), "${B}/x,y/d//${A}/$A");
    }

    #[test]
    fn an_unset_optional_variable_takes_its_template_away() {
        assert_eq!(expand("${LIST?--flag}=${LIST?}", &lookup), "--flag=x,y");
        assert!(!is_left_out("${LIST?--flag}", &lookup) && !is_left_out("${NONE}", &lookup));
        assert!(
            is_left_out("Bearer ${NONE?}", &lookup)
                && is_left_out("${OFF?--flag}", &|_| vec!["false".into()])
        );
    }

    #[test]
    fn escaped_text_expands_to_itself() {
        for text in ["${A}", "$${A}", "$$${", "a$", "${"] {
            assert_eq!(expand(&escape(text), &lookup), text);
        }
    }

    #[test]
    fn malformed_variables_are_refused() {
        for template in ["${A", "${}", "${1A}", "${env:A}", "${A:-${B}}"] {
            assert!(parse(template).is_err(), "{template}");
        }
    }
}

#[cfg(test)]
mod properties {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TRICKY: &str = "[${}:?A é-]{0,12}";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_escaped_text_expands_to_itself(text in TRICKY) {
            prop_assert_eq!(literal(&escape(&text)), Some(text));
        }

        #[test]
        fn values_go_in_as_they_are(pieces in vec((TRICKY, TRICKY), 0..4)) {
            let (mut template, mut expected) = (String::new(), String::new());
            for (index, (text, value)) in pieces.iter().enumerate() {
                // The full stop keeps a last `$` from escaping the variable.
                template += &format!("{}.${{V{index}:-unused}}", escape(text));
                expected += &format!("{text}.{value}");
            }
            let lookup = |name: &str| vec![pieces[name[1..].parse::<usize>().unwrap()].1.clone()];
            prop_assert_eq!(expand(&template, &lookup), expected);
        }

        #[test]
        fn only_the_listed_variables_are_looked_up(template in "(\\$\\{|[$}:?AB-]|:-){0,12}") {
            let listed: Vec<_> = variables(&template).map(|(name, _)| name).collect();
            let lookup = |name: &str| vec![if listed.contains(&name) { "listed" } else { "hidden" }.to_owned()];
            prop_assert!(!expand(&template, &lookup).contains("hidden"));
        }
    }
}
