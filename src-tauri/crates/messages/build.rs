//! Joins each language's catalogs, and declares a struct for each English message, so that the compiler checks the
//! id and the arguments of every `message!`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    let english = joined_catalogs("en")?;
    fs::write(output.join("ids.rs"), declarations(&english)?)?;
    fs::write(output.join("en.ftl"), english)?;
    fs::write(output.join("zh-CN.ftl"), joined_catalogs("zh-CN")?)?;
    Ok(())
}

fn joined_catalogs(language: &str) -> Result<String, Box<dyn Error>> {
    let folder = Path::new("../../../locales").join(language).join("service");
    println!("cargo::rerun-if-changed={}", folder.display());
    let files: BTreeSet<_> =
        fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<std::io::Result<_>>()?;
    Ok(files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn declarations(catalog: &str) -> Result<String, String> {
    let resource = fluent_syntax::parser::parse_runtime(catalog).map_err(|(_, errors)| {
        let entry = errors[0].slice.clone().map_or("", |range| &catalog[range]);
        format!("An English message is not valid Fluent: {entry}")
    })?;
    let mut code = String::new();
    for entry in &resource.body {
        let Entry::Message(message) = entry else { continue };
        let mut variables = BTreeSet::new();
        for pattern in message.value.iter().chain(message.attributes.iter().map(|attribute| &attribute.value))
        {
            add_variables(pattern, &mut variables);
        }
        let fields: String = variables.iter().map(|name| format!("pub {name}: (),")).collect();
        code += &format!("pub struct {} {{ {fields} }}\n", message.id.name);
    }
    Ok(code)
}

fn add_variables<'a>(pattern: &Pattern<&'a str>, variables: &mut BTreeSet<&'a str>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(value) | Expression::Select { selector: value, .. }) = expression;
        if let InlineExpression::VariableReference { id } = value {
            variables.insert(id.name);
        }
        if let Expression::Select { variants, .. } = expression {
            variants.iter().for_each(|variant| add_variables(&variant.value, variables));
        }
    }
}
