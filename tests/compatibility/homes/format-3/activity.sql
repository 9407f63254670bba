PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER NOT NULL, kind TEXT NOT NULL, plugin TEXT, client TEXT,
        subject TEXT NOT NULL, method TEXT, outcome TEXT, duration_ms REAL, bytes INTEGER, arguments TEXT
    ) STRICT;
INSERT INTO entries VALUES(1,1798232195316,'approval','notes',NULL,'Installed version 1.0.0 from @ROOT@/home/code/notes.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(2,1798232195497,'approval','notes',NULL,'Allowed: Read and change @ROOT@/home/allowed.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(3,1798232195766,'change','notes',NULL,'Revoked: Read @ROOT@/home/revoked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(4,1798232195928,'approval','notes',NULL,'Allowed: Connect to @GRANTED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(5,1798232197019,'call','notes','Plugyard','save','tools/call','ok',574.20600000000001725,46,NULL);
INSERT INTO entries VALUES(6,1798232197200,'refusal','notes',NULL,'Blocked a connection to @ASKED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(7,1798232197220,'call','notes','Plugyard','reach','tools/call','ok',124.24599999999999511,48,NULL);
INSERT INTO entries VALUES(8,1798232197340,'refusal','notes',NULL,'Blocked a connection to @NEVER@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(9,1798232197344,'call','notes','Plugyard','reach','tools/call','ok',51.33100000000000307,48,NULL);
INSERT INTO entries VALUES(10,1798232205083,'approval','packaged',NULL,'Installed version 1.0.0 from npm:packaged.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(11,1798232205760,'approval','linked',NULL,'Installed version 0.1.0 from @ROOT@/home/code/linked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(12,1798232205912,'change','linked',NULL,'Now switched off, with auto-start off.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(13,1798232206213,'approval','unset',NULL,'Installed version 2.0.0 from @ROOT@/home/code/unset.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(14,1798232206695,'approval','remote',NULL,'Installed from http://@REMOTE@/mcp.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(15,1798232208823,'approval','remote',NULL,'Signed in at @PROVIDER@, with the scopes: openid email notes:read offline_access.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(16,1798232209895,'approval',NULL,NULL,'Made an HTTP token for `editor`.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(17,1798232210184,'approval',NULL,NULL,'Added the catalog @ROOT@/home/catalog, signed by the key AB7A2DC3B91A1E63.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(18,1798232211857,'approval','notes',NULL,'Updated from 1.0.0 to 1.1.0.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(19,1798232217296,'approval','theirs',NULL,'Installed version 1.0.0 from @ROOT@/home/.cursor/mcp.json.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(20,1798232217573,'change',NULL,NULL,'Edited theirs in Cursor''s @ROOT@/home/.cursor/mcp.json.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(21,1798232217741,'change',NULL,NULL,'Edited plugyard in Codex CLI''s @ROOT@/home/.codex/config.toml.',NULL,NULL,NULL,NULL,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('entries',21);
COMMIT;
PRAGMA user_version = 0;
