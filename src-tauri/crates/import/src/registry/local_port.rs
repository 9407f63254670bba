//! A `server.json`'s package that serves HTTP on a port of this computer, rather than using stdio.

use plugyard_manifest::document::Node;
use plugyard_manifest::{Transport, template};
use plugyard_messages::{Message, message};

use super::inputs;
use crate::draft::Draft;
use crate::{pattern, secrets};

const INPUT_LISTS: [&str; 3] = [
    "packageArguments|package_arguments",
    "runtimeArguments|runtime_arguments",
    "environmentVariables|environment_variables",
];

/// Sets the address at which the package is reached. Its arguments and variables must have been read.
pub fn read(draft: &mut Draft<'_>, package: &Node, transport: Transport) -> Result<(), Message> {
    let local = pattern!(r"^http://(localhost|127\.0\.0\.1|0\.0\.0\.0|\{[\w.-]+\}):(\d+|\{[\w.-]+\})(/.*)?$");
    let found = package.child("transport").and_then(|node| Some((node, local.captures(node.text("url")?)?)));
    let (node, url) = found.ok_or_else(|| message!(import_no_local_address))?;
    let host = if &url[1] == "localhost" { "localhost" } else { "127.0.0.1" };
    let port = port(draft, package, node, &url[2]);
    let path = inputs::fill(draft, url.get(3).map_or("", |path| path.as_str()), node, true);
    draft.manifest.server.transport = transport;
    draft.manifest.server.url = Some(format!("http://{host}:{port}{path}"));
    inputs::headers(draft, node)
}

/// The template for the port, which follows the setting that tells the package where to listen.
fn port(draft: &mut Draft<'_>, package: &Node, transport: &Node, written: &str) -> String {
    let wanted = secrets::words(written);
    let is_it = |input: &&Node| {
        let mut names = ["name", "valueHint|value_hint"].into_iter().filter_map(|key| input.text(key));
        if written.starts_with('{') {
            names.any(|name| secrets::words(name) == wanted)
        } else {
            input.text("default") == Some(written)
                && names.any(|name| secrets::words(name).contains(&"PORT".into()))
        }
    };
    let port = match INPUT_LISTS
        .iter()
        .flat_map(|list| package.items_of(list).iter().map(move |input| (list, input)))
        .find(|(_, input)| is_it(input))
    {
        Some((list, input)) if list.starts_with("environment") => {
            inputs::value(draft, input, input.text("name").unwrap_or_default())
        }
        Some((_, input)) => inputs::value(draft, input, &inputs::argument_name(input)),
        None => inputs::fill(draft, written, transport, true),
    };
    let Some(name) = template::whole_variable(&port) else { return port };
    // Without a port it cannot be reached.
    for setting in draft.manifest.config.iter_mut().filter(|setting| setting.name == name) {
        setting.required |= setting.default.is_empty();
    }
    format!("${{{name}}}")
}
