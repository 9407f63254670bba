-- The entries that Plugyard has written into AI clients' files. A row is written before its entry and deleted
-- after it. The key of the sealed backups is one entry of `secrets`, whose `plugin` is `#clients`.
CREATE TABLE client_entries (
    file   TEXT NOT NULL,
    path   TEXT NOT NULL, -- JSON: the keys that lead to it
    record TEXT NOT NULL, -- JSON; never a key in plain text
    UNIQUE (file, path)
) STRICT;
