-- Format version 1. What the queue sorts and filters by is kept apart from what is large.
CREATE TABLE job (info TEXT NOT NULL);

CREATE TABLE queue (
  n INTEGER PRIMARY KEY,               -- the row's number in the job, from 1
  rank REAL,                           -- the score; 101 if the row failed; NULL until it is scored
  majors INTEGER NOT NULL DEFAULT 0,
  minors INTEGER NOT NULL DEFAULT 0,
  checks TEXT NOT NULL DEFAULT '',     -- their kinds, each between spaces
  done INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX worst_first ON queue (rank, n);

CREATE TABLE texts (n INTEGER PRIMARY KEY, folded TEXT NOT NULL);  -- id, source and translation, for search

CREATE TABLE segments (
  n INTEGER PRIMARY KEY,
  row TEXT NOT NULL,                   -- JSON: the segment, the user's cells and the system
  scored BLOB,                         -- zlib of JSON: the record and the machine's marks
  review TEXT,                         -- JSON: the reviewer's marks and post-edit
  version INTEGER NOT NULL DEFAULT 0,  -- of the review
  rescored TEXT                        -- JSON: the last post-edit that was scored, its score and its marks
);

PRAGMA user_version = 1;
