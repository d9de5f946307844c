-- The audit looks for the log's tables, functions and triggers in this text, so they are written as the server prints them.

CREATE TABLE turnlog (format bigint NOT NULL);
INSERT INTO turnlog VALUES (1);

-- JSON is kept as text, since jsonb would change the bytes that are hashed. "C" orders text by its bytes in any locale.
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
    PRIMARY KEY (position)
);

CREATE TABLE events (
    position bigint NOT NULL,
    ordinal  bigint NOT NULL,
    stream   text COLLATE "C" NOT NULL,
    version  bigint NOT NULL,
    type     text COLLATE "C" NOT NULL,
    schema   bigint NOT NULL,
    data     text COLLATE "C" NOT NULL,
    PRIMARY KEY (position, ordinal)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the log is append-only';
END $$;

-- Events are written before their entry, which closes it to more. The SET clause undoes set_config on return.
CREATE FUNCTION refuse_backdating() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog AS $$
DECLARE
    lowest bigint;
    own bigint;
BEGIN
    PERFORM set_config('search_path', quote_ident(TG_TABLE_SCHEMA) || ', pg_temp', true);
    SELECT min(position), count(*) FILTER (WHERE TG_TABLE_NAME = 'entries') INTO lowest, own FROM added;
    IF (SELECT count(*) FROM entries WHERE position >= lowest) > own THEN
        RAISE EXCEPTION 'the log is append-only';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER entries_refuse_change BEFORE DELETE OR UPDATE OR TRUNCATE ON entries
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER events_refuse_change BEFORE DELETE OR UPDATE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER entries_refuse_backdating AFTER INSERT ON entries REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION refuse_backdating();

CREATE TRIGGER events_refuse_backdating AFTER INSERT ON events REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION refuse_backdating();
