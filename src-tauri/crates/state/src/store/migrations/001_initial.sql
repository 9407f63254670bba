CREATE TABLE plugins (
    name        TEXT PRIMARY KEY,
    digest      TEXT NOT NULL,
    plan        TEXT NOT NULL, -- JSON, as approved
    settings    TEXT NOT NULL, -- JSON; never a secret
    grants      TEXT NOT NULL, -- JSON: the user's changes to its rights
    environment TEXT NOT NULL, -- JSON: the variables that it inherits
    listing     TEXT NOT NULL, -- JSON: its tools, prompts and resources
    tuning      TEXT NOT NULL, -- JSON: the user's limits, aliases and tool switches
    enabled     INTEGER NOT NULL,
    auto_start  INTEGER NOT NULL
) STRICT;

-- A row is written before its entry in the keychain or vault, and deleted after it. So every entry can be
-- found again after a crash, and `in_use` switches a plugin to new secrets in one transaction.
CREATE TABLE secrets (
    account TEXT PRIMARY KEY,
    store   TEXT NOT NULL, -- JSON: "keychain" or "vault"
    plugin  TEXT NOT NULL,
    name    TEXT NOT NULL,
    in_use  INTEGER NOT NULL
) STRICT;

CREATE TABLE trusted_keys (
    key   TEXT PRIMARY KEY,
    label TEXT
) STRICT;

CREATE TABLE blocked_hosts (
    plugin     TEXT NOT NULL,
    host       TEXT NOT NULL,
    private    INTEGER NOT NULL,
    never      INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    UNIQUE (plugin, host)
) STRICT;

CREATE TABLE profiles (
    name    TEXT PRIMARY KEY,
    profile TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE endpoint_clients (
    name         TEXT PRIMARY KEY,
    scope        TEXT NOT NULL, -- JSON
    token_sha256 TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE preferences (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

-- Its tokens are one entry of `secrets`, whose `plugin` is this one's name behind an `@`.
CREATE TABLE accounts (
    plugin TEXT PRIMARY KEY,
    record TEXT NOT NULL -- JSON; never a token
) STRICT;
