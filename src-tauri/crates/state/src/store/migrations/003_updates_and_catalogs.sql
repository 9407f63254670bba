CREATE TABLE upkeep (
    plugin TEXT PRIMARY KEY,
    record TEXT NOT NULL -- JSON: where its updates come from, and the last check
) STRICT;

-- What a rollback restores. Entries of `secrets` that only it still needs have `in_use` = 2.
CREATE TABLE previous_versions (
    plugin       TEXT PRIMARY KEY,
    record       TEXT NOT NULL, -- JSON; never a secret
    kept_secrets TEXT NOT NULL  -- JSON: the accounts of those entries
) STRICT;

CREATE TABLE installed_files (
    folder TEXT PRIMARY KEY,
    hashes TEXT NOT NULL -- JSON: by path
) STRICT;

CREATE TABLE catalogs (
    name   TEXT PRIMARY KEY,
    record TEXT NOT NULL -- JSON: its location, its key and its last good index
) STRICT;
