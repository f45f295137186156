-- One row for each `check` of a program and each `grade` of a compiler. The long texts come last,
-- so that a listing never reads them.
CREATE TABLE results (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  command TEXT NOT NULL,           -- check or grade
  owner TEXT,                      -- the login that asked, on a server with accounts
  name TEXT NOT NULL,              -- the file that was checked, or the compiler that was graded
  verdict TEXT NOT NULL,
  summary TEXT NOT NULL,
  dialect TEXT NOT NULL,
  rules TEXT NOT NULL,
  oracle_version TEXT NOT NULL,
  compiler_version TEXT,           -- the C compiler's, if it ran
  milliseconds REAL NOT NULL,
  report TEXT NOT NULL,            -- JSON, with the time of each stage
  c TEXT,
  c_submitted INTEGER NOT NULL DEFAULT 0,
  program TEXT
) STRICT;
CREATE INDEX results_by_owner ON results (owner, id);

CREATE TABLE checks (
  result_id INTEGER NOT NULL REFERENCES results (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (result_id, name)
) STRICT, WITHOUT ROWID;
