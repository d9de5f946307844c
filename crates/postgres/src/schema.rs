//! Recognises a world, and migrates it.

use turnlog_migrations::POSTGRES;
use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};
use turnlog_sql::{DERIVED_TABLES, Session, Value};

use crate::{
    begin::{self, TransactionKind},
    dialect::DIALECT,
    format::{FORMAT, INDEXES, require_known},
    place::WorldSchema,
    pool::Pool,
    session::PostgresSession,
};

/// What is in a schema.
struct Survey {
    has_schema: bool,
    /// Zero if there is no world.
    format: u64,
    has_derived_tables: bool,
    has_indexes: bool,
    /// Whether the server takes no writes, as a standby does not.
    is_read_only: bool,
}

impl Survey {
    fn is_complete(&self) -> bool {
        self.format == FORMAT && self.has_derived_tables && self.has_indexes
    }
}

/// Makes sure that the schema is a world in today's format. One that is not a world stays untouched.
pub(crate) fn prepare(place: &WorldSchema, pool: &Pool) -> Stored<()> {
    let found = survey(place, &PostgresSession::begin(place, pool, TransactionKind::Survey)?)?;
    if found.format == 0 && place.mode != Mode::Create {
        return Err(place.no_world());
    }
    if found.is_complete() || place.mode == Mode::ReadOnly || (found.format > 0 && found.is_read_only) {
        return Ok(());
    }
    match migrate(place, pool) {
        Err(error) if found.format > 0 && error.kind() == Kind::Other => {
            let advice = "it needs migrating, so if this user does not own it, open it once as its owner";
            Err(StorageError::new(Kind::Other, format!("{error}; {advice}")))
        }
        migrated => migrated,
    }
}

fn migrate(place: &WorldSchema, pool: &Pool) -> Stored<()> {
    let session = Box::new(PostgresSession::begin(place, pool, TransactionKind::Migrate)?);
    // Another process may have migrated it meanwhile.
    let found = survey(place, &*session)?;
    if found.is_complete() {
        return Ok(());
    }
    // Even with IF NOT EXISTS this needs a privilege that the owner of a schema can do without.
    if !found.has_schema {
        session.run_slow(&format!(r#"CREATE SCHEMA "{}""#, place.schema))?;
    }
    session.run_slow(&begin::lock_the_log(place))?;
    let pending = POSTGRES.migrations.get(found.format as usize..).unwrap_or_default();
    session.define(&pending.concat())?;
    session.run_slow(POSTGRES.derived)?;
    session.execute("UPDATE turnlog SET format = $1", &[FORMAT.into()])?;
    Ok(session.commit()?)
}

fn survey(place: &WorldSchema, session: &dyn Session) -> Stored<Survey> {
    let facts = format!(
        "SELECT current_setting('server_encoding'), EXISTS (SELECT FROM pg_namespace WHERE nspname = $1), \
         current_schema() = $1, to_regclass('{}') IS NOT NULL, \
         pg_is_in_recovery() OR current_setting('default_transaction_read_only') = 'on'",
        INDEXES.join("') IS NOT NULL AND to_regclass('")
    );
    let facts = session.collect(&facts, &[(&place.schema).into()], |row| {
        (row.text(0), [1, 2, 3, 4].map(|column| row.get(column) == Value::Boolean(true)))
    });
    let (encoding, [has_schema, may_use, has_indexes, is_read_only]) = facts?.pop().unwrap_or_default();
    if !["UTF8", "SQL_ASCII"].contains(&&*encoding) {
        return Err(place.error(Kind::Other, format!("needs a database in the encoding UTF8, not {encoding}")));
    }
    if has_schema && !may_use {
        return Err(place.error(Kind::Other, "cannot be opened: this user lacks the privilege USAGE on the schema"));
    }
    let tables = if has_schema { session.collect(DIALECT.table_names, &[], |row| row.text(0))? } else { Vec::new() };
    let has = |name: &str| tables.iter().any(|table| table == name);
    let mut format = 0;
    if has("turnlog") {
        format = session.collect("SELECT max(format) FROM turnlog", &[], |row| row.number(0))?.pop().unwrap_or(0);
    }
    if format == 0 && !tables.is_empty() {
        return Err(place.error(Kind::NotAWorld, "is another program's schema, not a turnlog world"));
    }
    require_known(place, format)?;
    Ok(Survey {
        has_schema,
        format,
        has_derived_tables: DERIVED_TABLES.into_iter().all(has),
        has_indexes,
        is_read_only,
    })
}
