CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    hash     BLOB    NOT NULL,
    time     TEXT    NOT NULL,
    actor    TEXT,
    key      TEXT,
    meta     TEXT,
    seed     TEXT,
    rules    INTEGER NOT NULL,
    command  TEXT    NOT NULL
) STRICT;

CREATE TABLE events (
    position INTEGER NOT NULL,
    ordinal  INTEGER NOT NULL,
    stream   TEXT    NOT NULL,
    version  INTEGER NOT NULL,
    type     TEXT    NOT NULL,
    schema   INTEGER NOT NULL,
    data     TEXT    NOT NULL,
    PRIMARY KEY (position, ordinal)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER entries_refuse_update BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER entries_refuse_delete BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_refuse_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_refuse_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- REPLACE deletes without firing the triggers above, so every insert that would collide is refused here.
-- FAIL, unlike ABORT, spares each insert a statement journal.
CREATE TRIGGER entries_refuse_replace BEFORE INSERT ON entries
WHEN NEW.position <= (SELECT max(position) FROM entries)
    OR NEW.key IS NOT NULL AND EXISTS (SELECT 1 FROM entries WHERE key = NEW.key)
BEGIN SELECT RAISE(FAIL, 'the log is append-only'); END;

-- Events are written before their entry, which closes it to more.
CREATE TRIGGER events_refuse_replace BEFORE INSERT ON events
WHEN NEW.position <= (SELECT max(position) FROM entries)
    OR EXISTS (SELECT 1 FROM events WHERE stream = NEW.stream AND version = NEW.version)
BEGIN SELECT RAISE(FAIL, 'the log is append-only'); END;
