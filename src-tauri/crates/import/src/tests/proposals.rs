//! What an entry's values turn into: secrets, settings to fill in, permissions and a working folder.

use plugyard_manifest::{PROJECT, WarningCode};
use serde_json::{Value, json};

use super::*;

/// Only its place tells that it is a secret, and not its shape.
const SECRET: &str = "sesame482913";

/// `given` with `SESAME` replaced by the secret. An entry without a command or a URL runs `npx notes`.
fn notes(given: &Value) -> Derived {
    let mut given: Value = serde_json::from_str(&given.to_string().replace("SESAME", SECRET)).unwrap();
    if given["command"].is_null() && given["url"].is_null() {
        given["command"] = json!(["npx", "notes"]);
    }
    entry(given)
}

#[test]
fn each_secret_is_taken_out_and_no_more_than_the_secret() {
    let bridge = json!(["npx", "mcp-remote", "https://a.test", "--header", "Authorization:${AUTH}"]);
    for (given, expected) in [
        (
            json!({"args": ["postgres://me:SESAME/x@db.test/shop"]}),
            "npx notes <DATABASE_URL> [DATABASE_URL*]",
        ),
        (
            json!({"args": ["Server=db;Password=open SESAME;"]}),
            "npx notes Server=db;Password=<Password>; [Password*]",
        ),
        (json!({"env": {"PASSWORD": "--SESAME"}}), "npx notes [PASSWORD*]"),
        (json!({"args": ["ghp_SESAMESESAME"]}), "npx notes <KEY> [KEY*]"),
        (
            json!({"args": ["-H", "Authorization: Bearer SESAME"]}),
            "npx notes -H Authorization: Bearer <TOKEN> [TOKEN*]",
        ),
        (json!({"env": {"API_KEY": "${API_KEY:-SESAME}"}}), "npx notes [API_KEY?*]"),
        (json!({"command": ["env", "API_KEY=SESAME", "npx", "notes"]}), "npx notes [API_KEY*]"),
        (
            json!({"command": ["sh", "-c", "API_KEY=SESAME exec notes"]}),
            "sh -c API_KEY=<API_KEY> exec notes [API_KEY*]",
        ),
        (
            json!({"command": ["sh", "-c", "uvx notes --token \"$API_KEY\""], "env": {"API_KEY": "SESAME"}}),
            "uvx notes --token <API_KEY> [API_KEY*]",
        ),
        (json!({"command": "docker run -e API_KEY=SESAME notes"}), "docker run -e API_KEY notes [API_KEY*]"),
        (json!({"url": "https://me:SESAME@a.test"}), "http https://me:<PASSWORD>@a.test [PASSWORD*]"),
        (
            json!({"url": "https://a.test", "headers": {"Cookie": "id=SESAME; a=b"}}),
            "http https://a.test {Cookie: <Cookie>} [Cookie*]",
        ),
        (
            json!({"command": bridge, "env": {"AUTH": "Bearer SESAME"}}),
            "http https://a.test {Authorization: <AUTH>} [AUTH*]",
        ),
    ] {
        let derived = notes(&given);
        let view = view(&derived, &[]);
        assert_eq!(line(&view), expected);
        assert!(!json!(view).to_string().contains(SECRET), "{expected}");
        assert!(derived.secrets.values().any(|value| value.contains(SECRET)), "{expected}");
    }
}

#[test]
fn the_paths_hosts_and_ports_that_an_entry_names_are_proposed() {
    for (given, expected) in [
        (json!({"args": ["--verbose", "/mcp", "text/plain"]}), json!([])),
        (json!({"args": ["/home/u/Notes"]}), json!([{"write": "/home/u/Notes"}])),
        (json!({"args": ["--root=/home/u/Notes"]}), json!([{"write": "/home/u/Notes"}])),
        (json!({"args": ["~/Notes"]}), json!([{"write": "/home/u/Notes"}])),
        (json!({"env": {"SETTINGS": "/home/u/Notes/a.txt"}}), json!([{"read": "/home/u/Notes/a.txt"}])),
        (json!({"env": {"PATH": "/usr/bin:/bin", "HOME": "/home/u"}}), json!([])),
        (json!({"env": {"BASE": "https://api.test/v1"}}), json!([{"network": "api.test"}])),
        (json!({"args": ["postgres://me:SESAME@db.test/shop"]}), json!([{"network": "db.test:5432"}])),
        (json!({"args": ["--url", "http://localhost:8080"]}), json!([{"network": "localhost:8080"}])),
        (
            json!({"env": {"MYSQL_HOST": "db.test", "MYSQL_PORT": "3307"}}),
            json!([{"network": "db.test:3307"}]),
        ),
        (json!({"env": {"PGHOST": "localhost"}}), json!([{"network": "localhost:5432"}])),
        (json!({"env": {"REDIS_PORT": "6380"}}), json!([{"network": "localhost:6380"}])),
        (
            json!({"args": ["--host", "127.0.0.1", "--port=7000", "--user", "me"]}),
            json!([{"network": "127.0.0.1:7000"}]),
        ),
        (json!({"args": ["--port", "7000"]}), json!([{"listen": "7000"}])),
        (json!({"env": {"HOST": "0.0.0.0", "PORT": "7001"}}), json!([{"listen": "7001"}])),
        (
            json!({"env": {"OAUTH_REDIRECT_URI": "http://localhost:7002/callback"}}),
            json!([{"listen": "7002"}]),
        ),
        (json!({"env": {"SERVER": "production", "EXPORT": "8080"}}), json!([])),
        (json!({"args": ["."]}), json!([{"write": PROJECT}])),
        (json!({"args": ["--db-path", "app.db"]}), json!([{"write": PROJECT}])),
        (json!({"env": {"STORE": "./data/app.db"}}), json!([{"write": PROJECT}])),
        (json!({"args": ["${workspaceFolder}/docs"]}), json!([{"write": PROJECT}])),
        (json!({"cwd": "."}), json!([{"write": PROJECT}])),
    ] {
        let derived = notes(&given);
        assert_eq!(json!(view(&derived, &[]).permissions), expected, "{given}");
        assert_eq!(derived.read.manifest.server.cwd.as_deref(), Some(PROJECT), "{given}");
    }
    let asked = notes(&json!({"env": {"DB_HOST": "<your-host>", "DB_PORT": "5433"}}));
    assert_eq!(
        json!(view(&asked, &[("DB_HOST", "db.test")]).permissions),
        json!([{"network": "db.test:5433"}])
    );
}

#[test]
fn a_readmes_made_up_folder_is_asked_for() {
    for example in
        ["/Users/username/Desktop", "/home/no-such-user/notes", "C:\\Users\\me\\Notes", "/path/to/x"]
    {
        let view = view(&notes(&json!({"args": [example]})), &[]);
        assert_eq!(line(&view), "npx notes <LOCATION> [LOCATION]");
        assert_eq!(json!(view.permissions), json!([{"write": "${LOCATION}"}]));
    }
}

#[test]
fn a_shell_or_env_that_only_starts_a_runner_is_taken_away() {
    let script = "cd '/srv/my notes' && export MODE=fast; LEVEL=2 exec npx -y notes ~/x \"a b\" 2>/dev/null";
    for (command, expected) in [
        (json!(["bash", "-lc", script]), "npx notes /home/u/x a b {LEVEL=2 MODE=fast} [LEVEL? MODE?]"),
        (
            json!(["/usr/bin/env", "-u", "OLD", "A=1", "uvx", "--directory", "/srv/my notes", "notes"]),
            "uvx notes {A=1} [A?]",
        ),
    ] {
        let derived = entry(json!({"command": command}));
        assert_eq!(line(&view(&derived, &[])), expected);
        assert_eq!(derived.read.manifest.server.cwd.as_deref(), Some("/srv/my notes"));
    }
    let piped = view(&entry(json!({"command": ["sh", "-c", "npx notes | tee log"]})), &[]);
    assert!(piped.warning_details.iter().any(|warning| warning.code == WarningCode::NotPinned));
}
