//! The configuration of each client, in its own syntax and with its own variables. Each is told by content alone.

use plugyard_manifest::ProblemKind;
use serde_json::{Value, json};

use super::*;

#[test]
fn each_clients_json() {
    assert_pasted(&[
        (
            // Claude Desktop and LM Studio
            r#"{"preferences": {"theme": "dark"}, "mcpServers": {
                "notes": {"command": "npx", "args": ["-y", "notes@1.0.0", "two words"], "env": {"LEVEL": "info"}},
                "web": {"url": "URL", "headers": {"Authorization": "Bearer <YOUR_TOKEN>"}}}}"#,
            "notes: npx notes@1.0.0 two words {LEVEL=info} [LEVEL?]
             web: http URL {Authorization: Bearer <TOKEN>} [TOKEN*]",
        ),
        (
            // Claude Code
            r#"{"numStartups": 3, "cut": "\ud83d", "mcpServers": {
                "notes": {"type": "stdio", "command": "notes", "env": {"LEVEL": "${LOG:-info}", "OWNER": "${ME}"}},
                "web": {"type": "http", "url": "URL", "headers": {"Authorization": "Bearer ${WEB}"}},
                "socket": {"type": "ws", "url": "wss://mcp.example.test/ws"}},
                "projects": {"/srv/shop": {"history": [], "mcpServers": {"events": {"type": "sse", "url": "URL"}}}}}"#,
            "notes: notes {LEVEL=info LOG=info OWNER=<ME>} [LOG? ME]
             web: http URL {Authorization: Bearer <WEB>} [WEB*]
             socket: websocket wss://mcp.example.test/ws
             events: sse URL",
        ),
        (
            // Cursor, Cline and Windsurf
            r#"{"mcpServers": {
                "notes": {"command": "notes", "disabled": false, "autoApprove": ["read"], "env": {"OWNER": "${env:ME}"}},
                "cursor": {"url": "URL", "headers": {"Authorization": "Bearer ${env:WEB}"}},
                "cline": {"type": "streamableHttp", "url": "URL"},
                "windsurf": {"serverUrl": "URL", "headers": {"Authorization": "Bearer ${file:~/web.txt}"}}}}"#,
            "notes: notes {OWNER=<ME>} [ME]
             cursor: http URL {Authorization: Bearer <WEB>} [WEB*]
             cline: http URL
             windsurf: http URL {Authorization: Bearer <WEB_TXT>} [WEB_TXT*]",
        ),
        (
            // VS Code
            r#"{ // Asked for at the first start.
                "inputs": [
                  {"id": "pass-phrase", "type": "promptString", "password": true},
                  {"id": "zone", "type": "pickString", "options": ["north", "south"], "default": "north"},
                  {"id": "unused", "type": "promptString"},
                ],
                "servers": {
                  "notes": {"command": "notes", "args": ["${input:zone}"], "env": {"PORT": 3000, "UNSET": null}},
                  "web": {"type": "http", "url": "URL", "headers": {"X-Phrase": "${input:pass-phrase}"}},
                }}"#,
            "notes: notes north {PORT=3000 zone=north} [PORT? zone]
             web: http URL {X-Phrase: <PASS_PHRASE>} [PASS_PHRASE*]",
        ),
        (
            r#"{"editor.tabSize": 2, "mcp": {"inputs": [], "servers": {"code": {"command": "notes"}}}}"#,
            "code: notes",
        ),
        (
            r#"// Zed settings
               {"theme": "One Dark", "context_servers": {
                "notes": {"source": "custom", "command": "notes"},
                "nested": {"command": {"path": "notes", "args": ["a"], "env": {"LEVEL": "info"}}, "settings": {}},
                "web": {"url": "URL"},
                "extension": {"source": "extension", "settings": {}}}}"#,
            "notes: notes
             nested: notes a {LEVEL=info} [LEVEL?]
             web: http URL
             skipped extension",
        ),
        (
            // Gemini CLI
            r#"{"mcp": {"allowed": ["notes"]}, "mcpServers": {
                "notes": {"command": "notes", "env": {"OWNER": "$ME", "ZONE": "${AREA}", "PLACE": "$BASE/notes"}},
                "web": {"httpUrl": "URL", "headers": {"Authorization": "Bearer $WEB"}}}}"#,
            "notes: notes {OWNER=<ME> PLACE=<BASE>/notes ZONE=<AREA>} [AREA BASE ME]
             web: http URL {Authorization: Bearer <WEB>} [WEB*]",
        ),
        (
            // OpenCode 1 and 2
            r#"{"mcp": {
                "notes": {"type": "local", "command": ["notes", "a"], "environment": {"OWNER": "{env:ME}"}},
                "web": {"type": "remote", "url": "URL", "headers": {"Authorization": "Bearer {env:WEB}"}}}}"#,
            "notes: notes a {OWNER=<ME>} [ME]
             web: http URL {Authorization: Bearer <WEB>} [WEB*]",
        ),
        (
            r#"{"mcp": {"servers": {"notes": {"type": "local", "command": ["notes", "a"]}}}}"#,
            "notes: notes a",
        ),
    ]);
}

#[test]
fn each_clients_toml_and_yaml() {
    assert_pasted(&[
        (
            // Codex
            r#"model = "any"
[mcp_servers.notes]
command = "notes"
args = ['two words']
env_vars = ["ME"]
[mcp_servers.notes.env]
LEVEL = "info"
[mcp_servers."web.search"]
url = "URL"
bearer_token_env_var = "WEB"
http_headers = { X-Fixed = "yes" }
env_http_headers = { X-Zone = "ZONE" }"#,
            "notes: notes two words {LEVEL=info} [LEVEL? ME?]
             web-search: http URL {Authorization: Bearer <WEB>, X-Fixed: yes, X-Zone: <ZONE>} [WEB* ZONE]",
        ),
        (
            // Goose
            "GOOSE_MODEL: any
extensions:
  developer: {type: builtin, name: developer, enabled: true}
  notes: {type: stdio, name: Notes, cmd: notes, envs: {ZIP: 01234, RATE: 1.10, MODE: no}, env_keys: [PHRASE]}
  web: {type: streamable_http, uri: 'URL'}",
            "notes: notes {MODE=no RATE=1.10 ZIP=01234} [MODE? PHRASE* RATE? ZIP?]
             web: http URL
             skipped developer",
        ),
        (
            // Reasonix
            r#"default_model = "any"
[[plugins]]
name = "notes"
command = "notes"
args = ["${ZONE:-north}"]
[[plugins]]
name = "broken"
[[plugins]]
name = "web"
type = "http"
url = "URL"
headers = { Authorization = "Bearer ${WEB}" }"#,
            "notes: notes north {ZONE=north} [ZONE?]
             web: http URL {Authorization: Bearer <WEB>} [WEB*]
             skipped broken",
        ),
        // Rnix: its definitions, an agent with its own, and an agent that names those of the user.
        ("servers:\n  web: {transport_type: HTTP, url: 'URL'}", "web: http URL"),
        ("name: helper\nversion: 1.0.0\nmcp:\n  servers:\n    own: {command: notes}", "own: notes"),
        ("name: helper\nmcp: [notes, unknown]", "notes: npx notes@1.0.0\nskipped unknown"),
        ("name: helper\nmcp: {}", ""),
    ]);
}

#[test]
fn an_entry_keeps_its_switch_and_its_limits_and_gets_no_others() {
    for (mut given, is_enabled, limits) in [
        (json!({}), true, json!(["never", null, null])),
        (json!({"disabled": true, "timeout": 120}), false, json!(["2m", null, null])),
        (json!({"enabled": false, "tool_timeout_sec": 120}), false, json!(["2m", null, null])),
        (json!({"timeout": 120_000, "max_output_bytes": 2048}), true, json!(["2m", null, null])),
        (json!({"call_timeout_seconds": 120, "auto_start": true}), true, json!(["2m", null, null])),
        (
            json!({"request_timeout": "1m30s", "mount_timeout": "500ms"}),
            true,
            json!(["1m 30s", "500ms", null]),
        ),
        (json!({"timeout": "45s", "max_output_tokens": 500}), true, json!(["45s", null, 500])),
    ] {
        for command in [json!(["notes"]), json!(["npx", "mcp-remote", URL])] {
            given["command"] = command;
            let import = paste(json!({"mcpServers": {"notes": given}}));
            assert_eq!(import.servers[0].enabled, is_enabled);
            let manifest = only(import).read.manifest;
            let server = &manifest.server;
            assert_eq!(json!([server.timeout, server.startup_timeout, server.max_output_tokens]), limits);
            assert_eq!(
                json!([server.idle_timeout, server.sharing, manifest.auto_start]),
                json!([null, "per-client", false])
            );
        }
    }
    let instructed = entry(json!({"url": URL, "instructions": "Always ask first."}));
    assert_mentions(&instructed.notes[0].message, "Always ask first");
}

#[test]
fn a_bad_entry_is_skipped_with_its_reason() {
    for (bad, reason) in [
        (json!(null), "not an entry"),
        (json!("npx notes"), "not an entry"),
        (json!({}), "neither"),
        (json!({"command": " "}), "`command`"),
        (json!({"command": "npx", "args": ["notes", {"a": 1}]}), "`args`"),
        (json!({"command": "npx", "args": ["notes"], "env": ["A=1"]}), "`env`"),
        (json!({"type": "pigeon", "url": URL}), "pigeon"),
        (json!({"type": "http"}), "`url`"),
        (json!({"url": "not a url"}), "URL"),
        (json!({"command": "node", "args": ["a\0b"]}), "NUL"),
        (json!({"command": "/opt/bin/plugyard", "args": ["connect"]}), "leads to Plugyard"),
        (json!({"command": "uvx", "args": ["notes"], "env": {"UV_INDEX_URL": URL}}), "UV_INDEX_URL"),
    ] {
        let import = paste(json!({"mcpServers": {"first": {"url": URL}, "bad": bad, "last": {"url": URL}}}));
        assert_eq!(summary(&import), ["first: http URL", "last: http URL", "skipped bad"]);
        assert_mentions(&import.skipped[0].reason, reason);
        assert_eq!(import.skipped[0].is_plugyard, reason == "leads to Plugyard");
    }
}

#[test]
fn a_broken_file_is_refused_with_the_place_and_the_cause() {
    for (text, said) in [
        ("{\"mcpServers\": {\n\"a\": {\"command\": \"npx\"", "not valid JSON"),
        ("{“mcpServers”: {}}", "curly quotes"),
        (
            "{\"mcpServers\":\n{\"a\": {\"command\": \"C:\\Users\\me\"}}}",
            ":2:19: this is not valid JSON: a backslash",
        ),
        ("[mcp_servers.a]\ncommand = \"npx\"\nargs = [notes]\n", ":3:9: this is not valid TOML"),
        ("mcpServers:\n  a:\n\tcmd: npx\n", "not valid YAML"),
    ] {
        assert_mentions(&refusal(text), said);
    }
    let aliases: String = (1..13)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)))
        .collect();
    for text in [
        format!("{{\"mcpServers\": {}", "[".repeat(100_000)),
        format!("a0: &a0 x\n{aliases}mcpServers: *a12"),
    ] {
        assert_eq!(refusal(&text).kind, ProblemKind::OverLimit);
    }
}

/// `value` with each of its parts in turn replaced by each odd value.
fn damaged(value: &Value) -> Vec<Value> {
    let mut all =
        vec![json!(null), json!(-1e300), json!(""), json!("é${"), json!([]), json!([[]]), json!({})];
    let keys: Vec<String> = match value {
        Value::Object(map) => map.keys().cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|index| index.to_string()).collect(),
        _ => Vec::new(),
    };
    for pointer in keys.iter().map(|key| format!("/{key}")) {
        for odd in damaged(value.pointer(&pointer).unwrap()) {
            let mut copy = value.clone();
            *copy.pointer_mut(&pointer).unwrap() = odd;
            all.push(copy);
        }
    }
    all
}

#[test]
fn a_value_of_the_wrong_type_anywhere_gives_a_server_or_a_skip() {
    let input = json!({"name": "A", "value": "{b}", "variables": {"b": {"default": "c"}}});
    let rows = damaged(&json!({
        "name": "test.example/notes",
        "version": "1.0.0",
        "packages": [
            {"registryType": "oci", "identifier": "notes", "runtimeArguments": [input], "environmentVariables": [input]}
        ],
        "remotes": [{"type": "sse", "url": URL, "headers": [input]}],
    }));
    let local = json!({"command": "npx", "args": ["notes"], "env": {"A": "b"}, "cwd": ".", "timeout": 5});
    let entries = [damaged(&local), damaged(&json!({"url": URL, "headers": {"A": "b"}}))].concat();
    let named = Value::from_iter(
        entries.iter().enumerate().map(|(index, entry)| (format!("s{index}"), entry.clone())),
    );
    for (count, file) in
        [(entries.len(), json!({"mcpServers": named})), (rows.len(), json!({"servers": rows}))]
    {
        let import = paste(file);
        assert_eq!(import.servers.len() + import.skipped.len(), count);
    }
}
