// Generated from the method table by `npm run generate`. Do not edit.

export interface Methods {
  /** The command that an AI client launches. */
  "client.entry": { params: Empty; reply: ClientEntry };
  /** The built-in plugins. */
  "catalog.list": { params: Empty; reply: Array<CatalogEntry> };
  /** Reads, verifies and resolves a source, and runs none of its code. Reports steps. */
  "review.open": { params: ReviewRequest; reply: Review };
  /** An open review under other values. Quick enough for every keystroke; values are not checked. */
  "review.preview": { params: Preview; reply: Review };
  /** Approves the source builds of a `needs-build` review, and returns the review of the launch. Reports steps. */
  "review.build": { params: Preview; reply: Review };
  /** Installs what was reviewed, unless its source has changed since. Reports steps. */
  "plugin.install": { params: Approval; reply: Array<PluginSummary> };
  /** Every installed plugin, by name. */
  "plugin.list": { params: Empty; reply: Array<PluginSummary> };
  /** One plugin with its approved plan. */
  "plugin.show": { params: Named; reply: PluginDetail };
  /** Changes settings, after a trial start with them. */
  "plugin.configure": { params: Configure; reply: Configured };
  /** Stops the plugin and deletes its files, settings and secrets. */
  "plugin.remove": { params: Remove; reply: Removed };
  /** Offers its tools to clients, or stops it and takes them away. */
  "plugin.set_enabled": { params: Switch; reply: PluginSummary };
  /** Has it start with the service and stay up. */
  "plugin.set_auto_start": { params: Switch; reply: PluginSummary };
  /** Starts it now rather than at the first call. */
  "plugin.start": { params: Named; reply: PluginSummary };
  /** Stops it until the next call. */
  "plugin.stop": { params: Named; reply: PluginSummary };
  /** Stops it and starts it again. */
  "plugin.restart": { params: Named; reply: PluginSummary };
  /** The recorded MCP tool objects, as the plugin gave them. */
  "plugin.tools": { params: Named; reply: Array<JsonValue> };
  /** Calls a tool, and returns the MCP result as the plugin gave it. */
  "plugin.call": { params: ToolCall; reply: JsonValue };
  /** Its log, with secrets masked. */
  "plugin.logs": { params: LogQuery; reply: LogPage };
  /** Gives a confined plugin one more right. A host applies at once; a folder restarts the plugin. */
  "plugin.allow": { params: ChangeRight; reply: PluginDetail };
  /** Takes a right away, and closes the connections that used it. */
  "plugin.revoke": { params: ChangeRight; reply: PluginDetail };
  /** Hosts that plugins were refused, oldest first. A plugin on its trial start is not installed yet. */
  "blocked.list": { params: BlockedQuery; reply: Array<BlockedHost> };
  /** Answers for a blocked host, and so for any connection that is being held. */
  "blocked.decide": { params: Decide; reply: Empty };
  /** Starts a real sandbox to measure what this computer enforces. */
  "sandbox.check": { params: Empty; reply: Protection };
  /** The keys whose signatures count as trusted. */
  "trust.list": { params: Empty; reply: Array<TrustedKey> };
  /** Trusts a key. Open a review again to see the change. */
  "trust.add": { params: AddKey; reply: TrustedKey };
  /** Stops trusting a key. Installed plugins stay. */
  "trust.remove": { params: RemoveKey; reply: TrustedKey };
  /** Where secrets are kept, and whether that is usable now. Never prompts. */
  "secrets.status": { params: Empty; reply: SecretsStatus };
  /** Makes the passphrase vault, which holds every secret saved from then on. */
  "secrets.create_vault": { params: Passphrase; reply: SecretsStatus };
  /** Unlocks the vault until the service stops, or tries the keychain again. */
  "secrets.unlock": { params: Unlock; reply: SecretsStatus };
}

export type AddKey = { 
/**
 * A minisign public key, or the text of its `.pub` file.
 */
key: string, label: string | null, };

/**
 * What went wrong and what to do next. It never holds a secret.
 */
export type ApiError = { code: ErrorCode, 
/**
 * One sentence. Any further lines are another program's output.
 */
message: string, hint: string, };

export type Approval = { digest: string, settings: SettingChanges, 
/**
 * Null leaves it off, or as it was for a plugin that is being replaced.
 */
auto_start: boolean | null, };

/**
 * Something that waits for the user, beside a plugin's state.
 */
export type Attention = { 
/**
 * `blocked-host` is the only kind.
 */
kind: string, message: string, };

/**
 * A host that a plugin tried to reach without the right to.
 */
export type BlockedHost = { plugin: string, 
/**
 * As a permission spells it: without a port for 443 and 80.
 */
host: string, 
/**
 * The name leads to a private address, so allowing it opens the user's own network.
 */
private: boolean, 
/**
 * The user has said never, and is not asked again.
 */
never: boolean, 
/**
 * A connection is being held for the decision right now.
 */
waiting: boolean, 
/**
 * RFC 3339, in UTC.
 */
first_seen: string, };

export type BlockedQuery = { 
/**
 * Null for every plugin.
 */
name: string | null, };

export type CatalogEntry = { name: string, version: string, title: string | null, description: string | null, installed: boolean, };

export type ChangeRight = { name: string, permission: Permission, };

/**
 * What an AI client must launch to reach the plugins.
 */
export type ClientEntry = { command: string, args: Array<string>, };

/**
 * Where the code that runs comes from.
 */
export type Code = { "kind": "package" } & Package | { "kind": "unresolved", ecosystem: Ecosystem, spec: string, } | { "kind": "needs-build", ecosystem: Ecosystem, spec: string, builds: Array<string>, } | { "kind": "files", count: number, } | { "kind": "linked", folder: string, } | { "kind": "container", image: string, pinned: boolean, mounts: Array<string>, } | { "kind": "program" } | { "kind": "remote" };

export type Configure = { name: string, settings: SettingChanges, 
/**
 * The wider rights that the user has seen and agreed to.
 */
approved: Array<Permission>, };

export type Configured = { 
/**
 * If any are listed, nothing was saved: ask the user, and send them back as `approved`.
 */
needs_approval: Array<Permission>, plugin: PluginDetail, };

export type Decide = { name: string, host: string, decision: Decision, };

export type Decision = "once" | "always" | "never" | "forget";

export type Ecosystem = "npm" | "pypi";

export type Empty = Record<string, never>;

/**
 * Which permissions this computer holds the plugin to.
 */
export type Enforced = { files: boolean, network: boolean, };

export type ErrorCode = "usage" | "cancelled" | "approval-needed" | "source-not-found" | "source-changed" | "invalid-manifest" | "manifest-too-new" | "invalid-package" | "over-limit" | "bad-signature" | "signer-changed" | "invalid-key" | "unsupported" | "runtime-missing" | "runtime-too-old" | "package-not-found" | "download-failed" | "install-failed" | "invalid-setting" | "invalid-permission" | "plugin-not-found" | "tool-not-found" | "disabled" | "needs-setup" | "sandbox-unavailable" | "start-failed" | "call-failed" | "timeout" | "no-keychain" | "keychain-locked" | "vault-locked" | "wrong-passphrase" | "disk-full" | "io" | "store" | "service-unavailable" | "version-mismatch" | "internal";

/**
 * Says what to fetch again. It carries no data, so a missed one costs nothing but freshness.
 */
export type Event = { "kind": "plugins-changed" } | { "kind": "logs-changed", name: string, } | { "kind": "blocked-changed" } | { "kind": "trust-changed" } | { "kind": "secrets-changed" };

export type InstallScript = { package: string, version: string, 
/**
 * `preinstall`, `install` or `postinstall`.
 */
event: string, command: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * What is started or contacted.
 */
export type Launch = { command: Array<string>, env: { [key in string]: string }, cwd: string, } | { url: string, transport: Transport, headers: { [key in string]: string }, };

export type LogLine = { 
/**
 * RFC 3339, in UTC.
 */
time: string, origin: LogOrigin, text: string, };

export type LogOrigin = "plugin" | "plugyard";

export type LogPage = { lines: Array<LogLine>, cursor: number, };

export type LogQuery = { name: string, 
/**
 * An earlier reply's cursor, to get only what came since.
 */
after: number | null, 
/**
 * The most lines to return when there is no cursor.
 */
limit: number, };

export type Mode = "confined" | "host" | "container" | "remote";

export type Named = { name: string, };

export type Package = { ecosystem: Ecosystem, name: string, version: string, 
/**
 * How many other packages the lock holds.
 */
dependencies: number, lock_sha256: string, 
/**
 * The lock came with the manifest, so a signature covers the downloaded code.
 */
lock_shipped: boolean, install_scripts: Array<InstallScript>, runs_install_scripts: boolean, 
/**
 * Packages that are built from source, which runs their code.
 */
source_builds: Array<string>, };

export type Passphrase = { passphrase: Secret, };

export type Permission = { "network": string } | { "private_network": string } | { "read": string } | { "write": string };

export type PlanView = { name: string, version: string, title: string | null, author: string | null, description: string | null, source: string, signature: SignatureState, signer_key: string | null, signer_key_id: string | null, mode: Mode, 
/**
 * The manifest's suggestion.
 */
auto_start: boolean, enforced: Enforced, code: Code, 
/**
 * The real command, with `${NAME}` where a secret or a missing setting goes.
 */
launch: Launch, permissions: Array<Permission>, config: Array<SettingView>, warnings: Array<string>, 
/**
 * The same warnings, each with a code.
 */
warning_details: Array<Warning>, manifest_text: string | null, };

/**
 * An installed plugin: the plan that was approved, under its current settings.
 */
export type PluginDetail = { status: PluginSummary, plan: PlanView, 
/**
 * Null unless its mode is `confined`.
 */
sandbox: SandboxView | null, digest: string, data_folder: string, };

export type PluginReview = { 
/**
 * Null unless its mode is `confined`.
 */
sandbox: SandboxView | null, 
/**
 * The installed version that approving would replace. Its settings are kept.
 */
replaces: string | null, name: string, version: string, title: string | null, author: string | null, description: string | null, source: string, signature: SignatureState, signer_key: string | null, signer_key_id: string | null, mode: Mode, 
/**
 * The manifest's suggestion.
 */
auto_start: boolean, enforced: Enforced, code: Code, 
/**
 * The real command, with `${NAME}` where a secret or a missing setting goes.
 */
launch: Launch, permissions: Array<Permission>, config: Array<SettingView>, warnings: Array<string>, 
/**
 * The same warnings, each with a code.
 */
warning_details: Array<Warning>, manifest_text: string | null, };

export type PluginState = "disabled" | "needs-setup" | "needs-sign-in" | "locked" | "ready" | "starting" | "running" | "restarting" | "failed";

export type PluginSummary = { name: string, version: string, title: string | null, description: string | null, state: PluginState, 
/**
 * Why it is in this state. Any lines after the first are the plugin's last output.
 */
reason: string, next_step: string, enabled: boolean, auto_start: boolean, attention: Array<Attention>, signature: SignatureState, mode: Mode, enforced: Enforced, tool_count: number, pid: number | null, };

export type Preview = { digest: string, values: { [key in string]: Array<string> }, };

/**
 * What a real sandbox was measured to enforce on this computer.
 */
export type Protection = { mechanism: SandboxMechanism, enforced: Enforced, 
/**
 * What it cannot hold here, as sentences.
 */
limits: Array<string>, 
/**
 * Why a stronger mechanism is not in use, in that mechanism's own words.
 */
cause: string | null, fix: string | null, };

export type Remove = { name: string, keep_data: boolean, };

export type RemoveKey = { 
/**
 * The key, its id or its label.
 */
key: string, };

export type Removed = { name: string, 
/**
 * Secrets that are out of reach now, and will be deleted once the keychain answers.
 */
secrets_pending: number, };

export type Review = { digest: string, plugins: Array<PluginReview>, skipped: Array<Skipped>, };

export type ReviewRequest = { 
/**
 * A path, an HTTPS URL, a catalog name, `npm:PKG` or `pypi:PKG`.
 */
source: string, 
/**
 * Installs under another name.
 */
name: string | null, 
/**
 * Leaves out the source's other plugins.
 */
only: Array<string>, 
/**
 * Runs a local project in place.
 */
link: boolean, offline: boolean, 
/**
 * Puts running the package's install scripts into the plan.
 */
allow_scripts: boolean, values: { [key in string]: Array<string> }, 
/**
 * Refuses the source unless it still gives this digest.
 */
expect_digest: string | null, };

export type SandboxMechanism = "bubblewrap" | "landlock" | "seatbelt" | "none";

export type SandboxView = { 
/**
 * What goes around the launch command.
 */
command: Array<string>, mechanism: SandboxMechanism, enforced: Enforced, 
/**
 * What it cannot hold here, as sentences.
 */
limits: Array<string>, 
/**
 * Why a stronger mechanism is not in use, in that mechanism's own words.
 */
cause: string | null, fix: string | null, };

/**
 * A secret on its way to the service. It never travels back, and `Debug` hides it.
 */
export type Secret = string;

/**
 * Where new secrets go.
 */
export type SecretStore = "keychain" | "vault";

export type SecretStoreState = "ready" | "locked" | "missing";

export type SecretsStatus = { store: SecretStore, state: SecretStoreState, };

export type SettingChanges = { 
/**
 * An empty list clears a setting, also a secret one.
 */
values: { [key in string]: Array<string> }, secrets: { [key in string]: Secret }, 
/**
 * Undeclared settings to fill from the user's environment.
 */
from_environment: Array<string>, };

export type SettingType = "string" | "number" | "boolean" | "choice" | "directory" | "file";

export type SettingView = { 
/**
 * What the user gave. Always empty for a secret.
 */
value: Array<string>, is_set: boolean, 
/**
 * False when the manifest only uses the name.
 */
declared: boolean, 
/**
 * It is undeclared, and the user's environment has a variable of this name to fill it from.
 */
in_environment: boolean, name: string, description: string | null, required: boolean, 
/**
 * Kept in the keychain, and never shown again.
 */
secret: boolean, default: Array<string>, type: SettingType, choices: Array<string>, 
/**
 * Takes several values: one argument or grant each where the placeholder stands alone, else joined by commas.
 */
multiple: boolean, };

export type SignatureState = "built-in" | "trusted" | "unknown-key" | "unsigned";

export type Skipped = { name: string, reason: string, };

/**
 * A step of a slow method.
 */
export type Step = "reading" | "resolving" | "verifying" | "saving-secrets" | "downloading" | "building" | "trial-start" | "finishing";

export type Switch = { name: string, on: boolean, };

export type ToolCall = { name: string, tool: string, arguments: { [key in string]: JsonValue }, };

export type Transport = "stdio" | "http" | "sse" | "websocket";

export type TrustedKey = { id: string, key: string, label: string | null, };

export type Unlock = { 
/**
 * The vault's. Null tries the keychain again, which may show its own prompt.
 */
passphrase: Secret | null, };

export type Warning = { code: WarningCode, message: string, };

export type WarningCode = "not-enforced" | "full-access" | "container" | "unsigned" | "unknown-key" | "code-not-covered" | "not-pinned" | "unresolved" | "needs-build" | "source-build" | "install-scripts-off" | "install-scripts-on" | "shell" | "download-to-shell" | "risky-command" | "secret-in-argument" | "any-host" | "home-folder" | "sensitive-path" | "path-elsewhere" | "undeclared-setting" | "unknown-manifest-key" | "unsupported";
