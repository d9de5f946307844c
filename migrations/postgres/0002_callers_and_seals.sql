-- A table in a publication cannot be updated unless it has a key.
-- This comes first because other transactions lock `turnlog` before `entries`, and `entries` before `events`.
ALTER TABLE turnlog ADD PRIMARY KEY (format);

ALTER TABLE entries ADD COLUMN caller text COLLATE "C";

/* The audit looks for the table in this text, as the server now prints it:
CREATE TABLE entries (
    position bigint NOT NULL,
    hash     bytea NOT NULL,
    time     text COLLATE "C" NOT NULL,
    actor    text COLLATE "C",
    key      text COLLATE "C",
    meta     text COLLATE "C",
    seed     text COLLATE "C",
    rules    bigint NOT NULL,
    command  text COLLATE "C" NOT NULL,
    caller   text COLLATE "C",
    PRIMARY KEY (position)
);
*/

-- A seal signs the entries in `after + 1 ..= position`.
CREATE TABLE seals (
    position  bigint NOT NULL,
    kind      text COLLATE "C" NOT NULL,
    after     bigint NOT NULL,
    signature text COLLATE "C" NOT NULL,
    PRIMARY KEY (position, kind)
);

CREATE TRIGGER seals_refuse_change BEFORE DELETE OR UPDATE OR TRUNCATE ON seals
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The time of the entry at `position` tells it from one that has taken its place. The table may have been dropped.
CREATE TABLE IF NOT EXISTS consumers (
    name     text COLLATE "C" PRIMARY KEY,
    position bigint NOT NULL
);

ALTER TABLE consumers ADD COLUMN time text COLLATE "C";

-- The values whose handles the entry at `position` has in its command. An erased row has an empty `salt` and `value`.
CREATE TABLE personal (
    position bigint NOT NULL,
    ordinal  bigint NOT NULL,
    player   text COLLATE "C" NOT NULL,
    salt     text COLLATE "C" NOT NULL,
    value    text COLLATE "C" NOT NULL,
    PRIMARY KEY (position, ordinal)
);

-- Otherwise ANALYZE would copy samples of them into `pg_statistic`, where no erasure reaches.
ALTER TABLE personal ALTER COLUMN salt SET STATISTICS 0, ALTER COLUMN value SET STATISTICS 0;

CREATE INDEX personal_by_player ON personal (player, position, ordinal);
