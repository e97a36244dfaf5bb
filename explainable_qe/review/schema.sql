-- What a job holds. A change here needs a step in migrations.py.
CREATE TABLE job (info TEXT NOT NULL);

CREATE TABLE segments (
  n INTEGER PRIMARY KEY,               -- the row's number in the job, from 1
  row TEXT NOT NULL,                   -- JSON: the segment, the user's cells and the system
  scored BLOB,                         -- zlib of JSON: the record and the machine's marks
  review TEXT,                         -- JSON: the reviewer's marks and post-edit
  version INTEGER NOT NULL DEFAULT 0,  -- of the review
  rescored TEXT,                       -- JSON: the last post-edit that was scored, its score and its marks
  position INTEGER,                    -- n, or in a blind job its place after the shuffle
  expected_majors REAL                 -- NULL until it is scored
);
