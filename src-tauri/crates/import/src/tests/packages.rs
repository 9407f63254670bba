//! MCPB bundles, and the packages of other agents, of which only the MCP servers are taken.

use serde_json::json;

use super::*;

const CLAUDE: &str = ".claude-plugin/plugin.json";
const SKILL: (&str, &str) = ("skills/greet/SKILL.md", "Say hello.");
const SERVERS: &str =
    r#"{"mcpServers": {"notes": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/a.js"]}}}"#;

/// The package with these files, and with `a.js`.
fn with_code(files: &[(&str, &str)]) -> Import {
    package(&[files, &[("a.js", "")]].concat()).unwrap()
}

#[test]
fn each_agents_package() {
    let named = r#"{"name": "kit"}"#;
    let inline = SERVERS.replacen('{', r#"{"name": "kit", "#, 1);
    let reasonix = |version: &str| {
        let entry = json!({"command": "node", "args": ["$CLAUDE_PLUGIN_ROOT/a.js"], "auto_start": true});
        let manifest = json!({
            "apiVersion": format!("reasonix.io/plugin/{version}"), "name": "kit", "runtime": {"command": "sh"},
            "contributes": {"mcpServers": {"own": entry}, "hooks": {"SessionStart": []}},
        });
        with_code(&[("reasonix-plugin.json", &manifest.to_string()), (".mcp.json", SERVERS)])
    };
    let agent_plugins =
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit"}"#;
    let one_bad = r#"{"mcpServers": {"bad": {"type": "stdio"}, "notes": {"command": "node", "args": ["${PLUGIN_ROOT}/a.js"]}}}"#;
    let by_path = r#"{"name": "kit", "mcpServers": ["./config/servers.json", "./missing.json"]}"#;
    let codex = r#"{"name": "kit", "mcpServers": "./.mcp.json", "skills": "./skills/"}"#;
    let relative = r#"{"mcpServers": {"notes": {"command": "node", "args": ["./a.js"], "cwd": "."}}}"#;
    let agent = ("agent.yaml", "name: helper\nmcp: [notes]");
    assert_rows([
        (
            with_code(&[
                (CLAUDE, named),
                (".mcp.json", SERVERS),
                ("hooks/hooks.json", ""),
                ("commands/go.md", ""),
                SKILL,
            ]),
            "notes: node /root/a.js\nskipped hooks\nskipped skills\nskipped commands",
        ),
        (with_code(&[(CLAUDE, &inline)]), "notes: node /root/a.js"),
        (
            with_code(&[(CLAUDE, by_path), ("config/servers.json", SERVERS)]),
            "notes: node /root/a.js\nskipped missing.json",
        ),
        (with_code(&[(".mcp.json", SERVERS), SKILL]), "notes: node /root/a.js\nskipped skills"),
        (with_code(&[(CLAUDE, named), SKILL]), "skipped skills"),
        (
            with_code(&[(".codex-plugin/plugin.json", codex), (".mcp.json", relative)]),
            "notes: node ./a.js\nskipped skills",
        ),
        (
            with_code(&[("plugin.json", agent_plugins), ("mcp.json", one_bad)]),
            "notes: node /root/a.js\nskipped bad",
        ),
        (
            with_code(&[
                ("reasonix-plugin.json", r#"{"name": "kit", "hooks": {"a": []}}"#),
                (".mcp.json", SERVERS),
            ]),
            "notes: node /root/a.js\nskipped hooks",
        ),
        (reasonix("v1"), "own: node /root/a.js\nskipped hooks\nskipped runtime"),
        (reasonix("v2"), "own: node /root/a.js\nskipped hooks\nskipped runtime"),
        (reasonix("v3"), "skipped kit"),
        // For Rnix, the project's definition wins over the user's.
        (with_code(&[agent]), "notes: npx notes@1.0.0"),
        (with_code(&[agent, (".rnix/mcp.yaml", "servers: {notes: {command: own}}")]), "notes: own"),
    ]);
    let manifest = reasonix("v2").servers[0].preferred().unwrap().read.manifest.clone();
    assert_eq!(
        (&*manifest.server.env["REASONIX_PLUGIN_ROOT"], manifest.auto_start),
        ("${PLUGIN_ROOT}", false)
    );
    let broken = package(&[("reasonix-plugin.json", "{"), (CLAUDE, named)]);
    assert_mentions(&broken.err().unwrap(), "reasonix-plugin.json:1");
}

#[test]
fn a_claude_code_plugins_settings_data_folder_and_project() {
    let env = json!({"PHRASE": "${user_config.phrase}", "STORE": "${CLAUDE_PLUGIN_DATA}/db"});
    let manifest = json!({
        "name": "kit",
        "userConfig": {"phrase": {"type": "string", "sensitive": true, "required": true}},
        "mcpServers": {"notes": {"command": "npx", "args": ["notes", "${CLAUDE_PROJECT_DIR}"], "env": env}},
    });
    let view = view(&only(with_code(&[(CLAUDE, &manifest.to_string())])), &[]);
    assert_eq!(line(&view), "npx notes <CLIENT_PROJECT> {PHRASE=<phrase> STORE=/data/db} [phrase*]");
    assert_eq!(json!(view.permissions), json!([{"write": "${CLIENT_PROJECT}"}]));
}

#[test]
fn each_version_of_a_bundles_manifest() {
    let bundle = |keys: &str, launch: &str| {
        let config = format!(r#"{{"command": "node", "args": ["${{__dirname}}/a.js"], {launch}}}"#);
        let manifest =
            format!(r#"{{"name": "kit", "server": {{"type": "node", "mcp_config": {config}}}, {keys}}}"#);
        with_code(&[("manifest.json", &manifest)])
    };
    let alike =
        r#""user_config": {"log-file": {"type": "string"}, "LOG_FILE": {"type": "string", "default": "b"}}"#;
    let flags = r#""args": ["--log", "${user_config.log-file}", "-l", "${user_config.log-file}", "${user_config.LOG_FILE}"]"#;
    let overrides = format!(
        r#""env": {{"BASE": "1"}}, "platform_overrides": {{"other": {{"command": "other"}}, "{}": {{"env": {}}}}}"#,
        std::env::consts::OS,
        json!({"A": "${HOME}", "B": "${DESKTOP}", "C": "${DOCUMENTS}", "D": "${DOWNLOADS}", "E": "a${/}b${pathSeparator}c"}),
    );
    let overridden = "kit: node /root/a.js {A=/home/u B=/home/u/Desktop C=/home/u/Documents \
                      D=/home/u/Downloads E=a/b/c} [A? B? C? D? E?]";
    assert_rows([
        (bundle(r#""dxt_version": "0.1""#, ""), "kit: node /root/a.js"),
        (
            bundle(r#""manifest_version": "0.2", "privacy_policies": ["https://a.test"]"#, ""),
            "kit: node /root/a.js",
        ),
        (
            bundle(r#""manifest_version": "0.3", "_meta": {"test.example": {"key": 1}}"#, ""),
            "kit: node /root/a.js",
        ),
        (bundle(r#""manifest_version": "0.4""#, ""), "kit: node /root/a.js"),
        // An unset option takes its flag with it, and alike names stay apart.
        (bundle(alike, flags), "kit: node b {LOG_FILE_2=b} [LOG_FILE? LOG_FILE_2?]"),
        // This platform's override replaces each field that it names.
        (bundle("", &overrides), overridden),
    ]);
    let lax = only(bundle(r#""name": "Lax Bundle", "version": "v2.1", "author": "Example", "extra": 1"#, ""));
    assert_eq!(json!([lax.read.manifest.name, lax.read.manifest.version]), json!(["lax-bundle", "2.1.0"]));
}
