//! The registry's `server.json`: each schema date, each kind of package, and the choice between them.

use plugyard_manifest::WarningCode;
use serde_json::{Value, json};

use super::*;

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn server(more: Value) -> Value {
    merged(json!({"name": "test.example/weather", "version": "1.2.0"}), more)
}

fn listed(kind: &str, identifier: &str, more: Value) -> Value {
    merged(json!({"registryType": kind, "identifier": identifier, "transport": {"type": "stdio"}}), more)
}

fn row(server: Value, status: &str, is_latest: bool) -> Value {
    let official = json!({"status": status, "isLatest": is_latest});
    json!({"server": server, "_meta": {"io.modelcontextprotocol.registry/official": official}})
}

#[test]
fn every_schema_date_gives_the_same_plugin_bare_or_as_a_row() {
    let units = json!([{"type": "named", "name": "--units", "default": "metric"}]);
    let snake = json!({
        "registry_type": "npm", "identifier": "weather", "version": "1.2.3", "package_arguments": units,
        "environment_variables": [{"name": "PHRASE", "is_required": true, "is_secret": true}],
    });
    let camel = json!({
        "registryType": "npm", "identifier": "weather", "version": "1.2.3", "packageArguments": units,
        "environmentVariables": [{"name": "PHRASE", "isRequired": true, "isSecret": true}],
    });
    let dated = |date: &str, package: &Value| {
        server(json!({"$schema": format!("https://a.test/{date}/server.schema.json"), "packages": [package]}))
    };
    let bare = server(json!({"packages": [camel]}));
    let page = json!({"servers": [row(bare.clone(), "active", true)], "metadata": {"count": 1}});
    for file in
        [dated("2025-07-09", &snake), dated("2025-12-11", &camel), page["servers"][0].clone(), page, bare]
    {
        let view = view(&only(paste(file)), &[]);
        assert_eq!((&*view.name, &*view.version), ("weather", "1.2.0"));
        assert_eq!(line(&view), "npx weather@1.2.3 --units metric {UNITS=metric} [PHRASE* UNITS?]");
    }
}

#[test]
fn a_package_becomes_its_command() {
    let command = |package: Value, given: &[(&str, &str)]| match view(
        &only(paste(server(json!({"packages": [package]})))),
        given,
    )
    .launch
    {
        Launch::Process { command, .. } => command.join(" "),
        Launch::Remote { url, .. } => url,
    };
    let start = json!({"version": "1.2.3", "packageArguments": [{"type": "positional", "value": "start"}]});
    let token =
        json!({"type": "named", "name": "-e", "value": "TOKEN={t}", "variables": {"t": {"isSecret": true}}});
    for (kind, identifier, more, expected) in [
        ("npm", "weather", json!({}), "npx -y weather"),
        ("pypi", "weather", start.clone(), "uvx weather==1.2.3 start"),
        ("nuget", "Weather.Tool", start, "dnx Weather.Tool@1.2.3 --yes -- start"),
        ("oci", "example/weather", json!({"version": "1.2.3"}), "docker run -i --rm example/weather:1.2.3"),
        (
            "oci",
            "a.test/w:2",
            json!({"environmentVariables": [{"name": "CITY"}]}),
            "docker run -i --rm -e CITY a.test/w:2",
        ),
        ("oci", "weather:2", json!({"runtimeArguments": [token]}), "docker run -i --rm -e TOKEN weather:2"),
    ] {
        assert_eq!(command(listed(kind, identifier, more), &[]), expected);
    }
    let flag = |name: &str, more| merged(json!({"type": "named", "name": name}), more);
    let cases: [(_, &[_], _); 8] = [
        (flag("--city", json!({"isRequired": true, "format": "string"})), &[], " --city ${CITY}"),
        (
            json!({"type": "positional", "valueHint": "x", "isRepeated": true}),
            &[("X", "a"), ("X", "b")],
            " a b",
        ),
        (json!({"value": "at-{zone}", "variables": {"zone": {"default": "north"}}}), &[], " at-north"),
        (flag("--debug", json!({"format": "boolean"})), &[("DEBUG", "true")], " --debug"),
        (flag("--debug", json!({"format": "boolean"})), &[], ""),
        (flag("--log", json!({"format": "filepath"})), &[], ""),
        (flag("--read-write", json!({"isRequired": false})), &[], ""),
        (flag("--init-sql", json!({})), &[], ""),
    ];
    for (argument, given, expected) in cases {
        let package = listed("npm", "weather", json!({"packageArguments": [argument]}));
        assert_eq!(command(package, given), format!("npx -y weather{expected}"));
    }
}

#[test]
fn the_safest_install_option_comes_first_and_one_that_cannot_run_is_named() {
    let listening =
        |url: &str| listed("npm", "weather", json!({"transport": {"type": "streamable-http", "url": url}}));
    let mut packages =
        Vec::from(["nuget", "oci", "cargo", "pypi", "npm"].map(|kind| listed(kind, "weather", json!({}))));
    packages.splice(
        ..0,
        [listening("http://localhost:3000/mcp"), listening(URL), listed("mcpb", URL, json!({}))],
    );
    let remotes = json!([{"type": "sse", "url": URL}, {"type": "streamable-http", "url": URL}]);
    let import = paste(server(json!({"packages": packages, "remotes": remotes})));
    let ids: Vec<_> = import.servers[0].options.iter().map(|option| option.id.as_str()).collect();
    assert_eq!(ids, ["remote", "sse", "npm", "pypi", "npm-http", "oci", "nuget"]);
    let notes = only(import).notes;
    assert_eq!(notes.len(), 3);
    for (note, words) in notes.iter().zip(["localhost:PORT", "fileSha256", "cargo"]) {
        assert_mentions(&note.message, words);
    }
}

#[test]
fn of_a_page_deleted_older_and_broken_rows_are_skipped_and_a_deprecated_one_warns() {
    let named = |name: &str, more| {
        let packages = [listed("npm", "weather", json!({}))];
        merged(server(json!({"name": format!("test.example/{name}"), "packages": packages})), more)
    };
    let import = paste(json!({"servers": [
        row(named("spam", json!({})), "deleted", true),
        named("old-spam", json!({"status": "deleted"})),
        row(named("twice", json!({"version": "1.0.0"})), "active", false),
        row(named("empty", json!({"packages": []})), "active", true),
        7,
        row(named("twice", json!({"version": "2.0.0"})), "active", true),
        row(named("aging", json!({})), "deprecated", true),
    ]}));
    let kept = import.servers.iter().map(|server| server.preferred().unwrap()).map(|derived| {
        let is_deprecated = derived.notes.iter().any(|note| note.code == WarningCode::Deprecated);
        json!([derived.read.manifest.name, derived.read.manifest.version, is_deprecated])
    });
    assert_eq!(Value::from_iter(kept), json!([["twice", "2.0.0", false], ["aging", "1.2.0", true]]));
    let reasons = ["deleted", "deleted", "1.0.0 is not the latest", "neither a package", "not a server.json"];
    assert_eq!(import.skipped.len(), reasons.len());
    import.skipped.iter().zip(reasons).for_each(|(skip, words)| assert_mentions(&skip.reason, words));
}
