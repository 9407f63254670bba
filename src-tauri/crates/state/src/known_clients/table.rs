//! The AI clients that Plugyard knows, as data. Adding one is adding a row.

use plugyard_api::{Error, ErrorCode, Result, message};
use plugyard_edit::Syntax;
use plugyard_manifest::{did_you_mean, name_from};

pub const CLAUDE_CODE: &str = "claude-code";

pub struct KnownClient {
    pub id: &'static str,
    pub title: &'static str,
    /// Where its configuration may be, newest first. A path starts with `~`, a `$VARIABLE`, `{app}` for the
    /// system's folder of application settings, or `{config}` for `~/.config`. A name may end in `*`.
    pub files: &'static [&'static str],
    /// Takes the place of `files` while its variable is set.
    pub moved_file: Option<&'static str>,
    /// Searched for entries, and never given a new one.
    pub other_files: &'static [&'static str],
    /// Where in a project it reads more servers.
    pub project_file: Option<&'static str>,
    /// Its own file has a key under `projects` for each folder that it has had open.
    pub lists_projects: bool,
    /// Files that each name a folder that it has had open.
    pub workspaces: &'static [&'static str],
    /// Besides its files and their folders, these show that it is installed.
    pub traces: &'static [&'static str],
    pub syntax: Syntax,
    pub section: &'static str,
    pub shape: Shape,
    /// The start of the name that the client gives when it connects.
    pub introduces_itself_as: &'static str,
    /// It notices a change of its file without a restart.
    pub reloads_file: bool,
    /// It is known to ask again when the list of tools changes.
    pub refreshes_tools: bool,
    pub tool_limit: Option<u32>,
}

/// How a client spells a server's entry.
pub struct Shape {
    pub local_type: Option<&'static str>,
    pub command: &'static str,
    /// `None` where the arguments are in one list with the command.
    pub args: Option<&'static str>,
    pub env: &'static str,
    pub has_cwd: bool,
    /// `None` where it takes no remote server.
    pub url: Option<&'static str>,
    pub headers: &'static str,
    pub http_type: Option<&'static str>,
    pub takes_sse: bool,
    pub sse_type: Option<&'static str>,
    pub websocket_type: Option<&'static str>,
    /// Each entry repeats its name, and says that it is enabled.
    pub is_self_describing: bool,
    /// How an entry refers to the variable `NAME` of the client's environment, if it can.
    pub variable: Option<&'static str>,
}

pub const USUAL_SHAPE: Shape = Shape {
    local_type: None,
    command: "command",
    args: Some("args"),
    env: "env",
    has_cwd: false,
    url: Some("url"),
    headers: "headers",
    http_type: None,
    takes_sse: true,
    sse_type: None,
    websocket_type: None,
    is_self_describing: false,
    variable: None,
};

const TYPED_SHAPE: Shape =
    Shape { http_type: Some("http"), sse_type: Some("sse"), has_cwd: true, ..USUAL_SHAPE };

const USUAL: KnownClient = KnownClient {
    id: "",
    title: "",
    files: &[],
    moved_file: None,
    other_files: &[],
    project_file: None,
    lists_projects: false,
    workspaces: &[],
    traces: &[],
    syntax: Syntax::Json,
    section: "mcpServers",
    shape: USUAL_SHAPE,
    introduces_itself_as: "",
    reloads_file: false,
    refreshes_tools: false,
    tool_limit: None,
};

pub static CLIENTS: [KnownClient; 12] = [
    KnownClient {
        id: "claude-desktop",
        title: "Claude Desktop",
        files: &[
            "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
            "{app}/Claude/claude_desktop_config.json",
        ],
        shape: Shape { url: None, ..USUAL_SHAPE },
        introduces_itself_as: "claude-ai",
        ..USUAL
    },
    KnownClient {
        id: CLAUDE_CODE,
        title: "Claude Code",
        files: &["~/.claude.json"],
        moved_file: Some("$CLAUDE_CONFIG_DIR/.claude.json"),
        project_file: Some(".mcp.json"),
        lists_projects: true,
        traces: &["~/.claude"],
        shape: Shape {
            local_type: Some("stdio"),
            websocket_type: Some("ws"),
            has_cwd: false,
            variable: Some("${NAME}"),
            ..TYPED_SHAPE
        },
        introduces_itself_as: "claude-code",
        refreshes_tools: true,
        ..USUAL
    },
    KnownClient {
        id: "cursor",
        title: "Cursor",
        files: &["~/.cursor/mcp.json"],
        project_file: Some(".cursor/mcp.json"),
        workspaces: &["{app}/Cursor/User/workspaceStorage/*/workspace.json"],
        shape: Shape { variable: Some("${env:NAME}"), ..USUAL_SHAPE },
        introduces_itself_as: "cursor",
        reloads_file: true,
        tool_limit: Some(40),
        ..USUAL
    },
    KnownClient {
        id: "vscode",
        title: "VS Code",
        files: &["{app}/Code/User/mcp.json", "{app}/Code - Insiders/User/mcp.json"],
        other_files: &["{app}/Code/User/profiles/*/mcp.json"],
        project_file: Some(".vscode/mcp.json"),
        workspaces: &["{app}/Code*/User/workspaceStorage/*/workspace.json"],
        section: "servers",
        shape: Shape { local_type: Some("stdio"), variable: Some("${env:NAME}"), ..TYPED_SHAPE },
        introduces_itself_as: "visual studio code",
        reloads_file: true,
        refreshes_tools: true,
        tool_limit: Some(128),
        ..USUAL
    },
    KnownClient {
        id: "windsurf",
        title: "Windsurf",
        files: &[
            "$APPDATA/devin/mcp_config.json",
            "{config}/devin/mcp_config.json",
            "~/.codeium/windsurf/mcp_config.json",
        ],
        shape: Shape { url: Some("serverUrl"), ..USUAL_SHAPE },
        introduces_itself_as: "windsurf",
        tool_limit: Some(100),
        ..USUAL
    },
    KnownClient {
        id: "zed",
        title: "Zed",
        files: &["$APPDATA/Zed/settings.json", "{config}/zed/settings.json"],
        section: "context_servers",
        introduces_itself_as: "zed",
        reloads_file: true,
        refreshes_tools: true,
        ..USUAL
    },
    KnownClient {
        id: "codex",
        title: "Codex CLI",
        files: &["~/.codex/config.toml"],
        moved_file: Some("$CODEX_HOME/config.toml"),
        lists_projects: true,
        syntax: Syntax::Toml,
        section: "mcp_servers",
        shape: Shape { headers: "http_headers", takes_sse: false, has_cwd: true, ..USUAL_SHAPE },
        introduces_itself_as: "codex",
        ..USUAL
    },
    KnownClient {
        id: "gemini",
        title: "Gemini CLI",
        files: &["~/.gemini/settings.json"],
        moved_file: Some("$GEMINI_CLI_HOME/.gemini/settings.json"),
        shape: Shape { variable: Some("${NAME}"), ..TYPED_SHAPE },
        introduces_itself_as: "gemini",
        refreshes_tools: true,
        ..USUAL
    },
    KnownClient {
        id: "cline",
        title: "Cline",
        files: &[
            "~/.cline/data/settings/cline_mcp_settings.json",
            "{app}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
        ],
        other_files: &["~/.cline/mcp.json"],
        traces: &["~/.cline"],
        shape: Shape { http_type: Some("streamableHttp"), ..TYPED_SHAPE },
        introduces_itself_as: "cline",
        reloads_file: true,
        refreshes_tools: true,
        ..USUAL
    },
    KnownClient {
        id: "goose",
        title: "Goose",
        files: &["$APPDATA/Block/goose/config/config.yaml", "{config}/goose/config.yaml"],
        syntax: Syntax::Yaml,
        section: "extensions",
        shape: Shape {
            local_type: Some("stdio"),
            command: "cmd",
            env: "envs",
            url: Some("uri"),
            http_type: Some("streamable_http"),
            takes_sse: false,
            is_self_describing: true,
            ..USUAL_SHAPE
        },
        introduces_itself_as: "goose",
        ..USUAL
    },
    KnownClient {
        id: "opencode",
        title: "OpenCode",
        files: &["{config}/opencode/opencode.json", "{config}/opencode/opencode.jsonc"],
        section: "mcp",
        shape: Shape {
            local_type: Some("local"),
            args: None,
            env: "environment",
            http_type: Some("remote"),
            sse_type: Some("remote"),
            variable: Some("{env:NAME}"),
            ..USUAL_SHAPE
        },
        introduces_itself_as: "opencode",
        ..USUAL
    },
    KnownClient {
        id: "lm-studio",
        title: "LM Studio",
        files: &["~/.lmstudio/mcp.json"],
        introduces_itself_as: "lmstudio",
        reloads_file: true,
        ..USUAL
    },
];

/// Finds a client by its id or its title, with or without hyphens.
pub fn client(name: &str) -> Result<&'static KnownClient> {
    let plain = |name: &str| name_from(name).replace('-', "");
    CLIENTS.iter().find(|client| [client.id, client.title].map(plain).contains(&plain(name))).ok_or_else(
        || {
            let similar = did_you_mean(name, CLIENTS.iter().map(|client| client.id));
            let hint = similar.unwrap_or_else(|| message!(next_known_client_list));
            Error::new(ErrorCode::ClientNotFound, message!(known_client_unknown(name)), hint)
        },
    )
}

/// With no names, all known clients.
pub fn clients(names: &[String]) -> Result<Vec<&'static KnownClient>> {
    let named = names.iter().map(|name| Ok(client(name)?.id)).collect::<Result<Vec<_>>>()?;
    Ok(CLIENTS.iter().filter(|client| named.is_empty() || named.contains(&client.id)).collect())
}
