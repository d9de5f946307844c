-- The audit looks for the indexes in this text, so they are written as the server prints them.

CREATE UNIQUE INDEX IF NOT EXISTS events_by_stream ON events USING btree (stream, version);

CREATE UNIQUE INDEX IF NOT EXISTS entries_by_key ON entries USING btree (key) WHERE key IS NOT NULL;

CREATE TABLE IF NOT EXISTS versions (
    scope   text COLLATE "C" NOT NULL,
    type    text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    PRIMARY KEY (scope, type)
);

-- The commands and events of each rules version, as JSON. A release stores its own, for a later one that holds its rules.
CREATE TABLE IF NOT EXISTS vocabularies (
    rule_set   text COLLATE "C" NOT NULL,
    version    bigint NOT NULL,
    vocabulary text NOT NULL,
    PRIMARY KEY (rule_set, version)
);

CREATE TABLE IF NOT EXISTS snapshots (
    stream        text COLLATE "C" PRIMARY KEY,
    version       bigint NOT NULL,
    position      bigint NOT NULL,
    state_version bigint NOT NULL,
    checksum      bytea NOT NULL,
    state         text NOT NULL
);

CREATE TABLE IF NOT EXISTS projections (
    name     text COLLATE "C" NOT NULL,
    live     boolean NOT NULL,
    build    bigint NOT NULL,
    version  bigint NOT NULL,
    position bigint NOT NULL,
    tables   text NOT NULL,
    stall    text,
    unknown  text NOT NULL,
    PRIMARY KEY (name, live)
);

CREATE TABLE IF NOT EXISTS consumers (
    name     text COLLATE "C" PRIMARY KEY,
    position bigint NOT NULL,
    time     text COLLATE "C"
);

-- Timers, and seats whose bot is to move. Times are microseconds since 1970. `bot` is empty for a timer, and NULL where
-- nothing is to be sent. A row with an empty `stream` says how far the kind in its `seat` has been surveyed.
CREATE TABLE IF NOT EXISTS agenda (
    stream  text COLLATE "C" NOT NULL,
    seat    text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    bot     text COLLATE "C",
    command text,
    due     bigint,
    wake    bigint NOT NULL,
    tries   bigint NOT NULL,
    trouble text,
    PRIMARY KEY (stream, seat)
);

CREATE INDEX IF NOT EXISTS agenda_by_wake ON agenda USING btree (bot, wake);

-- The seats that players hold, and with an empty `seat` the streams that they own. `ordinal` is 0 for those, 1 at a running
-- match, and at a finished one 2^63 - 1 less the position of its last entry. A row with an empty `stream` has 1 there once
-- the kind in its `seat` has been filled in.
CREATE TABLE IF NOT EXISTS roster (
    stream  text COLLATE "C" NOT NULL,
    seat    text COLLATE "C" NOT NULL,
    player  text COLLATE "C" NOT NULL,
    ordinal bigint NOT NULL,
    PRIMARY KEY (stream, seat)
);

CREATE INDEX IF NOT EXISTS roster_by_player ON roster USING btree (player, ordinal, stream, seat);
