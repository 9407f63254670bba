-- Files and ports are asked about as hosts are.
CREATE TABLE blocked (
    plugin     TEXT NOT NULL,
    kind       TEXT NOT NULL, -- JSON: "host", "read", "write", "port" or "tool"
    target     TEXT NOT NULL,
    project    TEXT NOT NULL, -- empty if the client had none
    private    INTEGER NOT NULL,
    protected  INTEGER NOT NULL,
    folder     INTEGER NOT NULL,
    never      INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    UNIQUE (plugin, kind, target)
) STRICT;

INSERT INTO blocked
SELECT plugin, '"host"', host, '', private, 0, 0, never, first_seen FROM blocked_hosts ORDER BY rowid;

DROP TABLE blocked_hosts;

-- The latest projects that each plugin has worked in.
CREATE TABLE served_projects (
    plugin  TEXT NOT NULL,
    project TEXT NOT NULL,
    UNIQUE (plugin, project)
) STRICT;
