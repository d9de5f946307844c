CREATE UNIQUE INDEX IF NOT EXISTS events_by_stream ON events (stream, version);

CREATE UNIQUE INDEX IF NOT EXISTS entries_by_key ON entries (key) WHERE key IS NOT NULL;

CREATE TABLE IF NOT EXISTS versions (
    scope   TEXT    NOT NULL,
    type    TEXT    NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (scope, type)
) STRICT, WITHOUT ROWID;

-- The commands and events of each rules version, as JSON. A release stores its own, for a later one that holds its rules.
CREATE TABLE IF NOT EXISTS vocabularies (
    rule_set   TEXT    NOT NULL,
    version    INTEGER NOT NULL,
    vocabulary TEXT    NOT NULL,
    PRIMARY KEY (rule_set, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS snapshots (
    stream        TEXT    NOT NULL PRIMARY KEY,
    version       INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    state_version INTEGER NOT NULL,
    checksum      BLOB    NOT NULL,
    state         TEXT    NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS projections (
    name     TEXT    NOT NULL,
    live     INTEGER NOT NULL,
    build    INTEGER NOT NULL,
    version  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    tables   TEXT    NOT NULL,
    stall    TEXT,
    unknown  TEXT    NOT NULL,
    PRIMARY KEY (name, live)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS consumers (
    name     TEXT    NOT NULL PRIMARY KEY,
    position INTEGER NOT NULL,
    time     TEXT
) STRICT, WITHOUT ROWID;

-- Timers, and seats whose bot is to move. Times are microseconds since 1970. `bot` is empty for a timer, and NULL where
-- nothing is to be sent. A row with an empty `stream` says how far the kind in its `seat` has been surveyed.
CREATE TABLE IF NOT EXISTS agenda (
    stream  TEXT    NOT NULL,
    seat    TEXT    NOT NULL,
    version INTEGER NOT NULL,
    bot     TEXT,
    command TEXT,
    due     INTEGER,
    wake    INTEGER NOT NULL,
    tries   INTEGER NOT NULL,
    trouble TEXT,
    PRIMARY KEY (stream, seat)
) STRICT, WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS agenda_by_wake ON agenda (bot, wake);

-- The seats that players hold, and with an empty `seat` the streams that they own. `ordinal` is 0 for those, 1 at a running
-- match, and at a finished one 2^63 - 1 less the position of its last entry. A row with an empty `stream` has 1 there once
-- the kind in its `seat` has been filled in.
CREATE TABLE IF NOT EXISTS roster (
    stream  TEXT    NOT NULL,
    seat    TEXT    NOT NULL,
    player  TEXT    NOT NULL,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (stream, seat)
) STRICT, WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS roster_by_player ON roster (player, ordinal, stream, seat);
