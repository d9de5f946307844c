//! How a transaction begins: its settings, its lock, and what it must know once it has that.

use turnlog_core::{Hash, Timestamp};
use turnlog_runtime::store::{Access, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Cells, Value};

use crate::{format, place::WorldSchema, statement::Statement};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TransactionKind {
    /// Reads a schema that may not hold a world.
    Survey,
    Read,
    Probe,
    Append,
    /// With the number of its advisory lock.
    Derive(i32),
    Migrate,
}

const LOG_LOCK: i32 = 0;

const BEGIN_READING: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// Whoever alters the log's tables locks them in this order too, so neither holds one while waiting for the other.
/// If another program's order still makes a deadlock, nothing has been read yet, and the transaction can begin again.
const SHARE_THE_LOG: &str = "LOCK TABLE entries, events IN ACCESS SHARE MODE";

/// Every statement is written for an index. With the stale statistics of a young world the planner would scan instead.
const PLANNING: &str = "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; \
    SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; \
    SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0";

/// Whatever the server's default, nothing is acknowledged before it is on disk.
const DURABILITY: &str =
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

pub(crate) const CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

impl TransactionKind {
    pub(crate) fn of(access: Access<'_>) -> Self {
        match access {
            Access::Read => Self::Read,
            Access::Probe => Self::Probe,
            Access::Append => Self::Append,
            Access::Derive(name) => Self::Derive(lock_number(name)),
        }
    }

    /// The two keys of the advisory lock that this kind of transaction takes, as SQL. Advisory locks are fair and leave
    /// no dead rows. The schema's own number keeps them apart from other worlds'.
    fn lock(self, WorldSchema { schema, .. }: &WorldSchema) -> Option<String> {
        let world = format!(r#"'"{schema}"'::regnamespace::oid::int"#);
        match self {
            Self::Survey | Self::Read | Self::Probe => None,
            Self::Append => Some(format!("{world}, {LOG_LOCK}")),
            Self::Derive(number) => Some(format!("{world}, {number}")),
            // There may be no schema yet.
            Self::Migrate => Some(format!("0, {}", lock_number(schema))),
        }
    }

    pub(crate) fn statement(self, place: &WorldSchema) -> Statement {
        let (wait, idle) = (place.timeout.as_millis(), place.idle_limit().as_millis());
        let settings = format!(
            r#"SET LOCAL search_path = "{}", pg_temp; SET LOCAL lock_timeout = {wait}; {PLANNING}"#,
            place.schema
        );
        Statement::script(match self.lock(place) {
            None if self == Self::Survey => format!("{BEGIN_READING}; {settings}"),
            None => format!("{BEGIN_READING}; {settings}; {SHARE_THE_LOG}"),
            // A snapshot from before the lock would miss what its last holder wrote.
            Some(lock) => format!(
                "BEGIN ISOLATION LEVEL READ COMMITTED; {settings}; SET LOCAL client_min_messages = warning; \
                 SET LOCAL idle_in_transaction_session_timeout = {idle}; SET LOCAL tcp_user_timeout = {idle}; \
                 {DURABILITY}; SELECT pg_advisory_xact_lock({lock})"
            ),
        })
    }

    /// The server's timeouts do not run while it waits for the rest of a statement. This ends a session that has held
    /// the lock in that state for too long, and gives a row if there was one.
    pub(crate) fn eviction(self, place: &WorldSchema) -> Option<Statement> {
        let sql = format!(
            "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid) \
             WHERE locktype = 'advisory' AND granted AND objsubid = 2 AND (classid::int, objid::int) = ({}) \
             AND datname = current_database() AND state = 'active' AND wait_event = 'ClientRead' \
             AND query_start < clock_timestamp() - interval '{} milliseconds'",
            self.lock(place)?,
            place.idle_limit().as_millis()
        );
        Some(Statement::new(sql, &[]))
    }
}

/// The number of the advisory lock for `name`, which is never [`LOG_LOCK`]. If two names get the same number, their
/// transactions take turns, which does no harm.
fn lock_number(name: &str) -> i32 {
    let [a, b, c, d, ..] = *Hash::of(&[name.as_bytes()]).as_bytes();
    i32::from_be_bytes([a >> 1, b, c, d | 1])
}

/// Takes the log's lock in a transaction that began without it.
pub(crate) fn lock_the_log(place: &WorldSchema) -> String {
    format!("SELECT pg_advisory_xact_lock({})", TransactionKind::Append.lock(place).unwrap_or_default())
}

/// Selects the row that [`require_writable`] reads.
pub(crate) fn status() -> Statement {
    let columns = "(SELECT max(format) FROM turnlog), pg_is_in_recovery(), current_setting('transaction_read_only')";
    Statement::new(format!("SELECT {columns}, {CLOCK}"), &[])
}

/// Fails unless the row from [`status`] shows a world that this release can write to. Gives the server's time.
pub(crate) fn require_writable(place: &WorldSchema, status: &dyn Cells) -> Stored<Timestamp> {
    format::require_known(place, status.number(0))?;
    if status.get(1) == Value::Boolean(true) {
        // Not `ReadOnly`, since waiting may help: during a failover it is promoted, or its name moves to the primary.
        return Err(place.error(Kind::Unavailable, "is on a standby, which cannot be written to"));
    }
    if status.get(2) == Value::Text("on") {
        return Err(place.error(Kind::ReadOnly, "is read-only: see the server's default_transaction_read_only"));
    }
    if status.number(0) < format::FORMAT {
        let cause = "was opened while its server took no writes, and so was not migrated: open it again";
        return Err(place.error(Kind::ReadOnly, cause));
    }
    Ok(read_clock(status, 3))
}

pub(crate) fn read_clock(row: &dyn Cells, column: usize) -> Timestamp {
    Timestamp::from_unix_micros(row.number(column).cast_signed())
}
