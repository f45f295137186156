-- The class server. Times are milliseconds since 1970 in UTC. A login is not a foreign key where
-- it may be `local`, the one user of a server without accounts.

-- Never deleted: a server that has had an account always wants a token.
CREATE TABLE accounts (
  login TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  instructor INTEGER NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
  sha256 TEXT PRIMARY KEY,
  login TEXT NOT NULL REFERENCES accounts
) STRICT, WITHOUT ROWID;

-- Archives and frozen suites: everything large that a job needs.
CREATE TABLE blobs (
  sha256 TEXT PRIMARY KEY,
  bytes BLOB NOT NULL
) STRICT;

CREATE TABLE assignments (
  name TEXT PRIMARY KEY,
  -- Frozen when it opens.
  dialect TEXT NOT NULL,
  rules TEXT NOT NULL,
  suite TEXT NOT NULL REFERENCES blobs,
  selection TEXT,                  -- options of `grade` that pick the public tests, if any can
  -- The policy, which may change.
  title TEXT NOT NULL,
  points REAL NOT NULL,
  opens INTEGER,
  deadline INTEGER,
  grace_minutes INTEGER NOT NULL,
  late_days INTEGER NOT NULL,
  late_percent_per_day REAL NOT NULL,
  attempts INTEGER,
  last_counts INTEGER NOT NULL,
  limits TEXT NOT NULL             -- JSON
) STRICT;

CREATE TABLE tests (
  assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
  id INTEGER NOT NULL,             -- its place in the suite, from 1
  name TEXT NOT NULL,
  weight REAL NOT NULL,
  hidden INTEGER NOT NULL,
  voided INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (assignment, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE submissions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
  login TEXT NOT NULL,
  received INTEGER NOT NULL,
  archive TEXT NOT NULL REFERENCES blobs,
  grading INTEGER                  -- the one in force
) STRICT;
CREATE INDEX submissions_by_student ON submissions (assignment, login);
CREATE INDEX submissions_by_login ON submissions (login, id);

-- One run of a submission. Scores are not stored: they follow from outcomes, weights and policy.
CREATE TABLE gradings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
  regrade INTEGER NOT NULL,        -- 0 for the first run
  finished INTEGER NOT NULL,
  outcomes TEXT NOT NULL,          -- p, f or e for each test
  details TEXT NOT NULL,           -- JSON
  UNIQUE (submission, regrade)
) STRICT;

CREATE TABLE reductions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
  test INTEGER NOT NULL,
  program TEXT,
  message TEXT,
  UNIQUE (submission, test)
) STRICT;

CREATE TABLE regrades (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
  author TEXT NOT NULL,
  reason TEXT NOT NULL,
  voids TEXT NOT NULL,             -- JSON arrays of tests' ids
  restores TEXT NOT NULL,
  rerun INTEGER NOT NULL,
  applied INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Who changed grades, and why. Only added to; the last override and extension are in force.
CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
  kind TEXT NOT NULL,              -- override, extension or regrade
  login TEXT,
  at INTEGER NOT NULL,
  author TEXT NOT NULL,
  change TEXT NOT NULL,
  reason TEXT NOT NULL,
  score REAL,
  deadline INTEGER,
  attempts INTEGER
) STRICT;
CREATE INDEX events_by_student ON events (assignment, login);

-- A job is deleted in the transaction that records its result.
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
  regrade INTEGER NOT NULL,        -- 0 for a student's own job, which goes first
  test INTEGER,                    -- the one to reduce
  turn INTEGER NOT NULL,
  since INTEGER NOT NULL,
  lease INTEGER NOT NULL DEFAULT 0,
  held_until INTEGER NOT NULL DEFAULT 0,
  started INTEGER NOT NULL DEFAULT 0,
  tries INTEGER NOT NULL DEFAULT 0,
  done INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX jobs_in_order ON jobs (regrade, turn, id);
CREATE INDEX jobs_by_submission ON jobs (submission);

-- The last round of the queue in which each student had a job.
CREATE TABLE turns (
  login TEXT PRIMARY KEY,
  turn INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
