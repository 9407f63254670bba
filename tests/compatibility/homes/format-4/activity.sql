PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER NOT NULL, kind TEXT NOT NULL, plugin TEXT, client TEXT,
        subject TEXT NOT NULL, method TEXT, outcome TEXT, duration_ms REAL, bytes INTEGER, arguments TEXT
    ) STRICT;
INSERT INTO entries VALUES(1,1798593613031,'approval','notes',NULL,'Installed version 1.0.0 from @ROOT@/home/code/notes.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(2,1798593613109,'approval','notes',NULL,'Allowed: Read and change @ROOT@/home/allowed.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(3,1798593613222,'change','notes',NULL,'Revoked: Read @ROOT@/home/revoked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(4,1798593613329,'approval','notes',NULL,'Allowed: Connect to @GRANTED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(5,1798593613749,'call','notes','Plugyard','save','tools/call','ok',124.51500000000000057,46,NULL);
INSERT INTO entries VALUES(6,1798593613839,'refusal','notes',NULL,'Blocked a connection to @ASKED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(7,1798593613854,'call','notes','Plugyard','reach','tools/call','ok',72.942999999999997839,189,NULL);
INSERT INTO entries VALUES(8,1798593613982,'refusal','notes',NULL,'Blocked a connection to @NEVER@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(9,1798593613984,'call','notes','Plugyard','reach','tools/call','ok',65.95799999999999841,189,NULL);
INSERT INTO entries VALUES(10,1798593618955,'approval','packaged',NULL,'Installed version 1.0.0 from npm:packaged.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(11,1798593619460,'approval','linked',NULL,'Installed version 0.1.0 from @ROOT@/home/code/linked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(12,1798593619537,'change','linked',NULL,'Now switched off, with auto-start off.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(13,1798593619699,'approval','unset',NULL,'Installed version 2.0.0 from @ROOT@/home/code/unset.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(14,1798593619995,'approval','remote',NULL,'Installed from http://@REMOTE@/mcp.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(15,1798593620641,'approval','remote',NULL,'Signed in at @PROVIDER@, with the scopes: openid email notes:read offline_access.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(16,1798593621049,'approval',NULL,NULL,'Made an HTTP token for `editor`.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(17,1798593621245,'approval',NULL,NULL,'Added the catalog @ROOT@/home/catalog, signed by the key BB28412DB9DB2AB2.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(18,1798593621929,'approval','notes',NULL,'Updated from 1.0.0 to 1.1.0.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(19,1798593624890,'approval','theirs',NULL,'Installed version 1.0.0 from @ROOT@/home/.cursor/mcp.json.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(20,1798593624982,'change',NULL,NULL,'Edited theirs in Cursor''s @ROOT@/home/.cursor/mcp.json.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(21,1798593625069,'change',NULL,NULL,'Edited plugyard in Codex CLI''s @ROOT@/home/.codex/config.toml.',NULL,NULL,NULL,NULL,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('entries',21);
COMMIT;
PRAGMA user_version = 0;
