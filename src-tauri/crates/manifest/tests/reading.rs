//! Manifests as people write and save them.

use plugyard_manifest::{Manifest, Permission, Problem, ProblemKind, ReadManifest, read_manifest};

const YAML: &str = "\
name: café
version: 2.1.0
description: Résumé
server:
  command: npx
  args: [-y, \"@github/mcp-server\", 1.10]
  env: {PORT: 8080}
config:
  - {name: GITHUB_TOKEN, required: true, secret: true}
permissions:
  - network: api.github.com
  - read: ~/Mes documents
";

fn yaml() -> String {
    YAML.replace("café", "cafe")
}

fn read(name: &str, text: impl AsRef<[u8]>) -> ReadManifest {
    read_manifest(name, text.as_ref()).expect("the manifest should load")
}

fn problem(name: &str, text: impl AsRef<[u8]>) -> Problem {
    read_manifest(name, text.as_ref()).expect_err("the manifest should be refused")
}

fn expected() -> Manifest {
    read("plugin.yaml", yaml()).manifest
}

#[test]
fn numbers_keep_their_spelling() {
    let manifest = expected();
    assert_eq!(manifest.server.args[2], "1.10");
    assert_eq!(manifest.server.env["PORT"], "8080");
    assert_eq!(manifest.permissions[1], Permission::Read("~/Mes documents".into()));
}

#[test]
fn json_and_toml_load_the_same() {
    let json = r#"{ // a comment
      "$schema": "plugin.schema.json", "name": "cafe", "version": "2.1.0", "description": "Résumé",
      "server": {"command": "npx", "args": ["-y", "@github/mcp-server", 1.10], "env": {"PORT": 8080}},
      "config": [{"name": "GITHUB_TOKEN", "required": true, "secret": true}],
      "permissions": [{"network": "api.github.com"}, {"read": "~/Mes documents"},]}"#;
    let toml = r#"name = "cafe"
        version = "2.1.0"
        description = "Résumé"
        permissions = [{network = "api.github.com"}, {read = "~/Mes documents"}]
        [server]
        command = "npx"
        args = ["-y", "@github/mcp-server", 1.10]
        env.PORT = 8080
        [[config]]
        name = "GITHUB_TOKEN"
        required = true
        secret = true"#;
    for (name, text) in [("a.json", json), ("a.toml", toml), ("a", json), ("a", toml), ("a", &yaml())] {
        let read = read(name, text);
        assert_eq!((read.manifest, read.warnings), (expected(), vec![]));
    }
}

#[test]
fn encodings_and_line_ends_load_the_same() {
    let windows = format!("\u{feff}{}", yaml().replace('\n', "\r\n"));
    let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [windows.as_bytes(), &little, &big] {
        assert_eq!(read("plugin.yaml", bytes).manifest, expected());
    }
    assert!(problem("plugin.yaml", &little[2..]).to_string().contains("UTF-16 without a byte order mark"));
    assert!(problem("plugin.yaml", b"name: caf\xe9").to_string().contains("UTF-8"));
}

#[test]
fn a_stored_manifest_reads_back_whole() {
    let text = yaml() + "requires: {node: '>=18 <30 || ^16'}\n";
    let manifest =
        read("plugin.yaml", text.replace("  env:", "  idle_timeout: never\n  timeout: 90s\n  env:")).manifest;
    let stored = serde_json::to_string(&manifest).expect("it should serialise");
    assert_eq!(serde_json::from_str::<Manifest>(&stored).expect("it should read back"), manifest);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let cases = [
        ("cafe", "café", "plugin.yaml:1:7: `café` is not a valid name"),
        (
            "2.1.0",
            "1.0",
            "plugin.yaml:2:10: `1.0` is not a semantic version; write three numbers, such as `1.0.0`",
        ),
        (
            "network:",
            "netwrok:",
            "plugin.yaml:11:5: `netwrok` is not one of network, private_network, read, write, listen; did you mean `network`?",
        ),
        ("api.github.com", "https://x", "plugin.yaml:11:5: `https://x` is not a host"),
        ("required: true", "required: maybe", "plugin.yaml:9:36: expected `true` or `false`, found `maybe`"),
        ("command: npx", "command: npx -y", "plugin.yaml:5:12: `command` is the program alone"),
        ("1.10", "'${OPEN'", "plugin.yaml:6:36: a `${` is never closed"),
        ("description", "version", "plugin.yaml:3:1: `version` appears twice"),
        (
            "name: ",
            "name:\u{a0}",
            "plugin.yaml:2:8: this is not valid YAML: mapping values are not allowed in this context; the file holds no-break",
        ),
        ("version: 2.1.0\n", "", "plugin.yaml:1:1: the key `version` is missing"),
        ("~/Mes documents", "${GITHUB_TOKEN}", "plugin.yaml:12:5: a permission cannot rest on the secret"),
    ];
    for (from, to, start) in cases {
        let message = problem("plugin.yaml", yaml().replacen(from, to, 1)).to_string();
        assert!(message.starts_with(start), "{message}");
    }
    assert!(problem("a.json", "{\n  \"name\" 1}").to_string().starts_with("a.json:2:"));
    assert!(problem("a.toml", "name = 'a'\nversion = ").to_string().starts_with("a.toml:2:"));
}

#[test]
fn an_error_keeps_its_id_through_serde() {
    for (from, to, id) in [
        ("2.1.0", "1.0", "manifest_bad_version"),
        ("  env:", "  timeout: soon\n  env:", "manifest_bad_duration"),
        ("config:", "requires: {node: new}\nconfig:", "manifest_bad_range"),
        ("secret: true", "default: {a: b}", "manifest_not_one_or_many"),
    ] {
        assert_eq!(serde_json::json!(problem("plugin.yaml", yaml().replacen(from, to, 1)).message)["id"], id);
    }
}

#[test]
fn an_unknown_key_is_a_warning_with_the_nearest_known_one() {
    let read = read("plugin.yaml", yaml().replace("description", "descripton"));
    let expected = "plugin.yaml:3:1: the unknown key `descripton` is ignored; did you mean `description`?";
    assert_eq!(read.warnings.iter().map(Problem::to_string).collect::<Vec<_>>(), [expected]);
}

#[test]
fn an_undeclared_variable_becomes_a_setting() {
    let read = read("plugin.yaml", yaml().replace("1.10", "'${API_KEY}', '${REGION:-eu}', '${PLUGIN_DATA}'"));
    assert_eq!(read.undeclared, ["API_KEY", "REGION"]);
    let flags: Vec<_> =
        read.manifest.config[1..].iter().map(|setting| (setting.required, setting.secret)).collect();
    assert_eq!(flags, [(true, true), (false, false)]);
}

#[test]
fn a_newer_format_is_refused_before_anything_else() {
    assert_eq!(problem("plugin.yaml", "manifest_version: 2\nid: [new, shape]").kind, ProblemKind::TooNew);
}

#[test]
fn size_nesting_and_aliases_are_limited() {
    let mut laughs = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..10 {
        laughs += &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9));
    }
    let cases = [
        ("a.yaml", laughs),
        ("a.yaml", "#".repeat(2 << 20)),
        ("a.yaml", "- ".repeat(100_000)),
        ("a.json", "[".repeat(500_000)),
        ("a.toml", format!("a = {}{}", "[".repeat(40), "]".repeat(40))),
    ];
    for (name, text) in cases {
        assert_eq!(problem(name, text).kind, ProblemKind::OverLimit, "{name}");
    }
    for name in ["a.yaml", "a.toml"] {
        assert!(read_manifest(name, format!("a = {}", "[".repeat(500_000)).as_bytes()).is_err());
    }
}

#[test]
fn nesting_counts_through_an_alias() {
    let nested = |levels: usize, inner: &str| format!("{}{inner}{}", "[".repeat(levels), "]".repeat(levels));
    let text = |around| format!("{}a: &a {}\nb: {}\n", yaml(), nested(20, "x"), nested(around, "*a"));
    assert_eq!(read("plugin.yaml", text(11)).manifest, expected());
    assert_eq!(problem("plugin.yaml", text(12)).kind, ProblemKind::OverLimit);
}
