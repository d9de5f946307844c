ALTER TABLE entries ADD COLUMN caller TEXT;

-- A seal signs the entries in `after + 1 ..= position`, which one commit has added.
CREATE TABLE seals (
    position  INTEGER PRIMARY KEY,
    after     INTEGER NOT NULL,
    signature TEXT    NOT NULL
) STRICT;

-- The time of the entry at `position` tells it from one that has taken its place. The table may have been dropped.
CREATE TABLE IF NOT EXISTS consumers (
    name     TEXT    NOT NULL PRIMARY KEY,
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

ALTER TABLE consumers ADD COLUMN time TEXT;
