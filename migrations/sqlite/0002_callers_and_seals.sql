ALTER TABLE entries ADD COLUMN caller TEXT;

-- A seal signs the entries in `after + 1 ..= position`, which one commit has added.
CREATE TABLE seals (
    position  INTEGER PRIMARY KEY,
    after     INTEGER NOT NULL,
    signature TEXT    NOT NULL
) STRICT;
