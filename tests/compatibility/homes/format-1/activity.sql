PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER NOT NULL, kind TEXT NOT NULL, plugin TEXT, client TEXT,
        subject TEXT NOT NULL, method TEXT, outcome TEXT, duration_ms REAL, bytes INTEGER, arguments TEXT
    ) STRICT;
INSERT INTO entries VALUES(1,1798232231524,'approval','notes',NULL,'Installed version 1.0.0 from @ROOT@/home/code/notes.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(2,1798232231604,'approval','notes',NULL,'Allowed: Read and change @ROOT@/home/allowed.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(3,1798232231711,'change','notes',NULL,'Revoked: Read @ROOT@/home/revoked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(4,1798232231772,'approval','notes',NULL,'Allowed: Connect to @GRANTED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(5,1798232232360,'call','notes','Plugyard','save','tools/call','ok',276.61000000000001363,46,NULL);
INSERT INTO entries VALUES(6,1798232232451,'refusal','notes',NULL,'Blocked a connection to @ASKED@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(7,1798232232454,'call','notes','Plugyard','reach','tools/call','ok',48.435000000000002274,48,NULL);
INSERT INTO entries VALUES(8,1798232232501,'refusal','notes',NULL,'Blocked a connection to @NEVER@.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(9,1798232232502,'call','notes','Plugyard','reach','tools/call','ok',23.647999999999999686,48,NULL);
INSERT INTO entries VALUES(10,1798232237474,'approval','packaged',NULL,'Installed version 1.0.0 from npm:packaged.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(11,1798232237994,'approval','linked',NULL,'Installed version 0.1.0 from @ROOT@/home/code/linked.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(12,1798232238160,'change','linked',NULL,'Now switched off, with auto-start off.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(13,1798232238417,'approval','unset',NULL,'Installed version 2.0.0 from @ROOT@/home/code/unset.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(14,1798232238848,'approval','remote',NULL,'Installed from http://@REMOTE@/mcp.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(15,1798232240497,'approval','remote',NULL,'Signed in at @PROVIDER@, with the scopes: openid email notes:read offline_access.',NULL,NULL,NULL,NULL,NULL);
INSERT INTO entries VALUES(16,1798232241111,'approval',NULL,NULL,'Made an HTTP token for `editor`.',NULL,NULL,NULL,NULL,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('entries',16);
COMMIT;
PRAGMA user_version = 0;
