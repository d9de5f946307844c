ALTER TABLE entries ADD COLUMN caller TEXT;

-- A seal signs the entries in `after + 1 ..= position`.
CREATE TABLE seals (
    position  INTEGER NOT NULL,
    kind      TEXT    NOT NULL,
    after     INTEGER NOT NULL,
    signature TEXT    NOT NULL,
    PRIMARY KEY (position, kind)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER seals_refuse_update BEFORE UPDATE ON seals
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER seals_refuse_delete BEFORE DELETE ON seals
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER seals_refuse_replace BEFORE INSERT ON seals
WHEN EXISTS (SELECT 1 FROM seals WHERE position = NEW.position AND kind = NEW.kind)
BEGIN SELECT RAISE(FAIL, 'the log is append-only'); END;

-- The time of the entry at `position` tells it from one that has taken its place. The table may have been dropped.
CREATE TABLE IF NOT EXISTS consumers (
    name     TEXT    NOT NULL PRIMARY KEY,
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

ALTER TABLE consumers ADD COLUMN time TEXT;

-- The values whose handles the entry at `position` has in its command. An erased row has spaces for `salt` and `value`.
-- With a rowid, rows are only ever added at the end, so none is moved and leaves a copy behind.
CREATE TABLE personal (
    position INTEGER NOT NULL,
    ordinal  INTEGER NOT NULL,
    player   TEXT    NOT NULL,
    salt     TEXT    NOT NULL,
    value    TEXT    NOT NULL,
    PRIMARY KEY (position, ordinal)
) STRICT;

CREATE INDEX personal_by_player ON personal (player, position, ordinal);
