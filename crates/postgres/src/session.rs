//! Statements within one transaction.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    ops::ControlFlow,
    thread,
    time::{Duration, Instant},
};

use turnlog_core::Timestamp;
use turnlog_migrations::POSTGRES;
use turnlog_runtime::store::{CommitError, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Cells, Insert, Session, Value};

use crate::{
    begin::{self, CLOCK, TransactionKind},
    format::INDEXES,
    inspect,
    pipeline::{Meaning, Pipeline},
    place::WorldSchema,
    pool::Pool,
    statement::Statement,
};

const ROWS_PER_FETCH: usize = 2048;

/// How long the first try for a table's lock takes, and the pause between tries.
const BRIEF: Duration = Duration::from_millis(100);

/// Autovacuum gives way only to a wait of over a second.
const LONGEST_TRY: Duration = Duration::from_millis(1600);

/// Under a limit that suits ordinary statements, a large world could never be audited, repaired or migrated.
const NO_TIME_LIMIT: &str = "SET LOCAL statement_timeout = 0";

pub(crate) struct PostgresSession<'a> {
    place: &'a WorldSchema,
    pipeline: RefCell<Pipeline<'a>>,
    /// The tables that `require_unswapped` has locked, and so need not check again.
    held: RefCell<BTreeSet<String>>,
}

impl<'a> PostgresSession<'a> {
    pub(crate) fn begin(place: &'a WorldSchema, pool: &'a Pool, kind: TransactionKind) -> Stored<Self> {
        let pipeline = RefCell::new(Pipeline::begin(place, pool, kind)?);
        Ok(Self { place, pipeline, held: RefCell::default() })
    }

    pub(crate) fn flush(&self) -> Stored<()> {
        self.pipeline.borrow_mut().flush()
    }

    /// Runs a script that may take as long as the log is large.
    pub(crate) fn run_slow(&self, script: &str) -> Stored<()> {
        let mut pipeline = self.pipeline.borrow_mut();
        pipeline.push(Meaning::Write, Statement::script(NO_TIME_LIMIT));
        pipeline.push(Meaning::Write, Statement::script(script));
        pipeline.run(None, &mut |_| ())
    }

    /// Runs a script that alters tables, unless `is_stopped`. New readers queue behind whoever waits to lock their
    /// table, so it waits for locks only briefly, and lets readers by before it tries again.
    fn define_unless(&self, sql: &str, is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        self.pipeline.borrow_mut().push(Meaning::Write, Statement::script("SAVEPOINT defining"));
        let (start, timeout) = (Instant::now(), self.place.timeout);
        let mut wait = BRIEF.min(timeout);
        loop {
            self.require_unstopped(is_stopped)?;
            let [brief, usual] = [wait, timeout].map(|time| format!("SET LOCAL lock_timeout = {}", time.as_millis()));
            match self.run_slow(&format!("{brief}; {sql};\n{usual}; RELEASE defining")) {
                Err(error) if matches!(error.kind(), Kind::Busy | Kind::Conflict) && start.elapsed() < timeout => {}
                result => return result,
            }
            self.pipeline.borrow_mut().roll_back_to("defining")?;
            thread::sleep(BRIEF);
            wait = (wait * 2).min(LONGEST_TRY).min(timeout.saturating_sub(start.elapsed())).max(BRIEF);
        }
    }

    fn require_unstopped(&self, is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        if is_stopped() {
            Err(self.place.error(Kind::Other, "was left as it was: the work was stopped"))
        } else {
            Ok(())
        }
    }

    /// The first column of a query that may take as long as the log is large.
    fn ask_slow(&self, sql: &str) -> Stored<Vec<String>> {
        let (mut pipeline, mut texts) = (self.pipeline.borrow_mut(), Vec::new());
        pipeline.push(Meaning::Query, Statement::script(NO_TIME_LIMIT));
        pipeline.push(Meaning::Query, Statement::new(sql, &[]));
        pipeline.run(None, &mut |row| texts.push((row as &dyn Cells).text(0)))?;
        Ok(texts)
    }
}

impl Session for PostgresSession<'_> {
    fn query(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()> {
        let (mut pipeline, mut wants_more) = (self.pipeline.borrow_mut(), true);
        pipeline.push(Meaning::Query, Statement::new(sql, parameters));
        pipeline.run(Some(self.place.silence_limit()), &mut |row| wants_more = wants_more && visit(row).is_continue())
    }

    /// Without a cursor the server would send all the rest after `visit` has had enough.
    fn scan(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()> {
        let declare = Statement::new(format!("DECLARE scan NO SCROLL CURSOR FOR {sql}"), parameters);
        self.pipeline.borrow_mut().push(Meaning::Query, declare);
        loop {
            let mut taken = 0;
            self.query(&format!("FETCH {ROWS_PER_FETCH} FROM scan"), &[], &mut |row| {
                visit(row)?;
                taken += 1;
                ControlFlow::Continue(())
            })?;
            if taken < ROWS_PER_FETCH {
                break;
            }
        }
        self.pipeline.borrow_mut().push(Meaning::Query, Statement::script("CLOSE scan"));
        Ok(())
    }

    /// The server looks up a table's name as it stands now, whatever the snapshot. So after a swap a reader would get
    /// the new table, with only the rows that it had when the snapshot was taken.
    fn require_unswapped(&self, table: &str) {
        if self.held.borrow_mut().insert(table.to_owned()) {
            let is_newer = "SELECT WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = $1::regclass AND relname = $1)";
            let mut pipeline = self.pipeline.borrow_mut();
            pipeline.push(Meaning::SwapCheck, Statement::script(format!("LOCK TABLE {table} IN ACCESS SHARE MODE")));
            pipeline.push(Meaning::SwapCheck, Statement::new(is_newer, &[table.into()]));
        }
    }

    fn execute(&self, sql: &str, parameters: &[Value<'_>]) -> Stored<()> {
        self.pipeline.borrow_mut().write(Statement::new(sql, parameters))
    }

    fn define(&self, sql: &str) -> Stored<()> {
        self.define_unless(sql, &|| false)
    }

    fn insert(&self, rows: &Insert<'_>) -> Stored<()> {
        if rows.values.is_empty() { Ok(()) } else { self.pipeline.borrow_mut().write(Statement::insert(rows)) }
    }

    fn now(&self) -> Stored<Option<Timestamp>> {
        if let Some(now) = self.pipeline.borrow_mut().locked_at.take() {
            return Ok(Some(now));
        }
        let session: &dyn Session = self;
        Ok(session.collect(&format!("SELECT {CLOCK}"), &[], |row| begin::read_clock(row, 0))?.pop())
    }

    fn inspect_guards(&self) -> Stored<Vec<String>> {
        inspect::guards(self)
    }

    fn inspect_indexes(&self) -> Stored<Vec<String>> {
        let findings = inspect::index_definitions(self)?;
        if !findings.is_empty() {
            // Without its index, each lookup would read the whole log.
            return Ok(findings);
        }
        self.ask_slow(&inspect::rows_missing_from_indexes())
    }

    /// Dropping an index locks readers out until the commit. So the old ones are renamed, and dropped only once the
    /// new ones are built.
    fn rebuild_indexes(&self, is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        for index in INDEXES {
            self.run_slow(&format!("ALTER INDEX IF EXISTS {index} RENAME TO old_{index}"))?;
        }
        self.run_slow(POSTGRES.derived)?;
        self.define_unless(&format!("DROP INDEX IF EXISTS old_{}", INDEXES.join(", old_")), is_stopped)
    }

    fn allow_pauses(&self) -> Stored<()> {
        // The server still notices a machine that is gone.
        self.run_slow("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_keepalives_idle = 30")
    }

    fn commit(self: Box<Self>) -> Result<(), CommitError> {
        self.pipeline.into_inner().commit()
    }
}
