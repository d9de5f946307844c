//! Compares the log's tables, guards and indexes, as the server prints them, with the text of the migrations.

use turnlog_migrations::POSTGRES;
use turnlog_runtime::store::Stored;
use turnlog_sql::Session;

use crate::format::INDEXES;

const THE_LOG: &str = "(to_regclass('entries'), to_regclass('events'), to_regclass('seals'))";

const TRIGGERS: [&str; 4] =
    ["entries_refuse_change", "events_refuse_change", "entries_refuse_backdating", "events_refuse_backdating"];

const FUNCTIONS: [&str; 2] = ["refuse_change", "refuse_backdating"];

/// Each query gives names and definitions. A definition is NULL if something beside its text is wrong.
fn definitions(session: &dyn Session, query: &str) -> Stored<Vec<(String, String)>> {
    session.collect(query, &[], |row| (row.text(0), row.text(1)))
}

/// Leaves out what the server and a checkout may change: white space, and quotes around names.
fn words(sql: &str) -> String {
    sql.replace("IF NOT EXISTS", "").replace('"', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn differences(what: &str, expected: &[&str], found: &[(String, String)]) -> Vec<String> {
    let migrations = words(&[&POSTGRES.migrations.concat(), POSTGRES.derived].concat());
    let mut findings = Vec::new();
    for name in expected {
        match found.iter().find(|(other, _)| other == name) {
            None => findings.push(format!("the {what} `{name}` is missing")),
            Some((_, sql)) if !sql.is_empty() && migrations.contains(&(words(sql) + ";")) => {}
            Some(_) => findings.push(format!("the {what} `{name}` has been changed")),
        }
    }
    findings
}

pub(crate) fn guards(session: &dyn Session) -> Stored<Vec<String>> {
    // Row security, rules and child tables can each hide or add rows, and a crash empties an unlogged table.
    let tables = format!(
        "SELECT relname, CASE WHEN relkind = 'r' AND relpersistence = 'p' AND NOT relrowsecurity
            AND NOT EXISTS (SELECT FROM pg_rewrite WHERE ev_class = pg_class.oid)
            AND NOT EXISTS (SELECT FROM pg_inherits WHERE pg_class.oid IN (inhparent, inhrelid))
        THEN format('CREATE TABLE %s ( %s, %s )', relname,
            (SELECT string_agg(concat_ws(' ', attname, format_type(atttypid, atttypmod), 'COLLATE ' || collname,
                CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum)
             FROM pg_attribute LEFT JOIN pg_collation ON pg_collation.oid = attcollation
             WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped),
            (SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = pg_class.oid AND contype = 'p'))
        END FROM pg_class WHERE oid IN {THE_LOG}"
    );
    let triggers = format!(
        "SELECT tgname, CASE WHEN tgenabled IN ('O', 'A') THEN pg_get_triggerdef(oid, true) END
        FROM pg_trigger WHERE tgrelid IN {THE_LOG} AND NOT tgisinternal"
    );
    let functions = format!(
        "SELECT proname, format('CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql %s AS $$%s$$', proname,
            'SET ' || replace(array_to_string(proconfig, ' '), '=', ' = '), prosrc)
        FROM pg_proc WHERE oid IN (to_regprocedure('{}()'))",
        FUNCTIONS.join("()'), to_regprocedure('")
    );
    let triggers = definitions(session, &triggers)?;
    let (mut expected_tables, mut expected_triggers) = (vec!["entries", "events"], TRIGGERS.to_vec());
    // A world that is only read keeps its format.
    if session.collect("SELECT max(format) FROM turnlog", &[], |row| row.number(0))? != [1] {
        expected_tables.push("seals");
        expected_triggers.push("seals_refuse_change");
    }
    let mut findings = differences("table", &expected_tables, &definitions(session, &tables)?);
    findings.extend(differences("append-only guard", &expected_triggers, &triggers));
    findings.extend(differences("append-only guard", &FUNCTIONS, &definitions(session, &functions)?));
    let added = triggers.iter().filter(|(name, _)| !expected_triggers.contains(&name.as_str()));
    findings.extend(added.map(|(name, _)| format!("the log has a trigger `{name}` that is not turnlog's")));
    Ok(findings)
}

pub(crate) fn index_definitions(session: &dyn Session) -> Stored<Vec<String>> {
    let indexes = format!(
        "SELECT relname, CASE WHEN indisvalid THEN pg_get_indexdef(indexrelid, 0, true) END
        FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid WHERE indrelid IN {THE_LOG}"
    );
    Ok(differences("index", &INDEXES, &definitions(session, &indexes)?))
}

/// A query that looks up every row of the log in its index, and gives a sentence for each that it cannot find.
pub(crate) fn rows_missing_from_indexes() -> String {
    // `IS NOT NULL` would let the planner find the rows through the very index that is in question.
    let lost = |index: &str, table: &str, columns: &str, own: &str| {
        format!(
            "(SELECT 'the index `{index}` lacks a row at position ' || position FROM {table} AS own
            WHERE num_nulls({own}) = 0 AND NOT EXISTS (
                SELECT FROM {table} WHERE ({columns}) = ({own}) AND position + 0 = own.position OFFSET 0
            ) ORDER BY position LIMIT 100)"
        )
    };
    let events = lost("events_by_stream", "events", "stream, version", "own.stream, own.version");
    let entries = lost("entries_by_key", "entries", "key", "own.key");
    format!("{events} UNION ALL {entries}")
}
