//! One transaction's statements, held back until an answer is needed, so that they share a round trip.

use std::{mem, time::Duration};

use tokio_postgres::error::SqlState;
use turnlog_core::Timestamp;
use turnlog_runtime::store::{CommitError, StorageError, StorageErrorKind as Kind, Stored};

use crate::{
    begin::{self, TransactionKind},
    connect::connect,
    error::Failure,
    listener,
    place::WorldSchema,
    pool::{Loan, Pool},
    statement::{Row, Statement},
};

/// Above the size of any batch of commands, so that only an import or a rebuild takes more round trips.
const MAX_QUEUED_BYTES: usize = 16 * 1024 * 1024;

/// What a statement's answer means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Begin,
    Status,
    /// A row or a missing table tells that a read model was swapped.
    SwapCheck,
    Write,
    /// Its rows are the caller's.
    Query,
    Commit,
}

pub(crate) struct Pipeline<'a> {
    place: &'a WorldSchema,
    loan: Loan<'a>,
    kind: TransactionKind,
    meanings: Vec<Meaning>,
    statements: Vec<Statement>,
    queued_bytes: usize,
    is_open: bool,
    has_written: bool,
    /// The transaction's failure, which every later call returns too. Otherwise the server would answer the commit by
    /// rolling back without an error.
    failure: Option<StorageError>,
    /// The server's time when the lock was taken.
    pub(crate) locked_at: Option<Timestamp>,
}

/// Why a round trip failed.
enum Setback {
    Explained(StorageError),
    /// With the meaning of the statement that failed.
    At(Meaning, Failure),
}

impl<'a> Pipeline<'a> {
    pub(crate) fn begin(place: &'a WorldSchema, pool: &'a Pool, kind: TransactionKind) -> Stored<Self> {
        let mut pipeline = Self {
            place,
            loan: pool.lend(place, matches!(kind, TransactionKind::Append | TransactionKind::Probe))?,
            kind,
            meanings: Vec::new(),
            statements: Vec::new(),
            queued_bytes: 0,
            is_open: false,
            has_written: false,
            failure: None,
            locked_at: None,
        };
        pipeline.push(Meaning::Begin, kind.statement(place));
        if matches!(kind, TransactionKind::Append | TransactionKind::Derive(_)) {
            pipeline.push(Meaning::Status, begin::status());
        }
        Ok(pipeline)
    }

    pub(crate) fn push(&mut self, meaning: Meaning, statement: Statement) {
        self.has_written |= meaning == Meaning::Write;
        self.queued_bytes += statement.bytes();
        self.meanings.push(meaning);
        self.statements.push(statement);
    }

    pub(crate) fn write(&mut self, statement: Statement) -> Stored<()> {
        self.push(Meaning::Write, statement);
        if self.queued_bytes > MAX_QUEUED_BYTES { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Stored<()> {
        self.run(Some(self.place.silence_limit()), &mut |_| ())
    }

    /// Sends what is queued, and visits the rows of the query among it.
    pub(crate) fn run(&mut self, silence_limit: Option<Duration>, visit: &mut dyn FnMut(&Row)) -> Stored<()> {
        self.send(silence_limit, visit).map_err(|setback| self.fail(setback))
    }

    /// Goes on after a failure, from a savepoint that was made before it.
    pub(crate) fn roll_back_to(&mut self, savepoint: &str) -> Stored<()> {
        self.failure = None;
        self.push(Meaning::Write, Statement::script(format!("ROLLBACK TO {savepoint}")));
        self.flush()
    }

    pub(crate) fn commit(mut self) -> Result<(), CommitError> {
        let place = self.place;
        let has_appended = self.kind == TransactionKind::Append && self.has_written;
        if self.kind == TransactionKind::Append && !self.has_written {
            // Only a commit that wrote something waits for the standby, and so for every commit before it.
            // An empty message in the WAL counts as a write, and needs no right on any table.
            self.push(Meaning::Write, Statement::script("SELECT pg_logical_emit_message(true, 'turnlog', ''::text)"));
        }
        if !self.is_open {
            self.flush().map_err(CommitError::Failed)?;
        }
        self.push(Meaning::Commit, Statement::script("COMMIT"));
        match self.send(Some(place.silence_limit()), &mut |_| ()) {
            Ok(()) => {}
            Err(Setback::At(_, failure)) if failure.refusal().is_none() => {
                return Err(CommitError::Interrupted(failure.explain(place)));
            }
            Err(setback) => return Err(CommitError::Failed(self.fail(setback))),
        }
        self.is_open = false;
        let Some(connection) = &mut self.loan.connection else { return Ok(()) };
        if let Some(warning) = connection.warning() {
            // A wait for the standby that is cancelled ends in a warning, and is otherwise reported as a success.
            let cause = format!("did not confirm a commit: {warning}");
            return Err(CommitError::Interrupted(place.error(Kind::Unavailable, cause)));
        }
        if has_appended {
            listener::notify(connection, place);
        }
        Ok(())
    }

    fn fail(&mut self, setback: Setback) -> StorageError {
        let place = self.place;
        let error = match setback {
            Setback::Explained(error) => error,
            Setback::At(Meaning::SwapCheck, failure) if failure.is(&SqlState::UNDEFINED_TABLE) => swapped(place),
            Setback::At(_, failure) => failure.explain(place),
        };
        if matches!(error.kind(), Kind::Unavailable | Kind::ReadOnly) {
            // New connections may lead to another server, or get other settings.
            self.loan.close_with_idle();
        }
        self.failure.insert(error).clone()
    }

    fn send(&mut self, silence_limit: Option<Duration>, visit: &mut dyn FnMut(&Row)) -> Result<(), Setback> {
        let (meanings, statements) = (mem::take(&mut self.meanings), mem::take(&mut self.statements));
        self.queued_bytes = 0;
        if let Some(failure) = &self.failure {
            return Err(Setback::Explained(failure.clone()));
        }
        let is_reused = self.loan.connection.is_some();
        match self.exchange(&meanings, &statements, silence_limit, visit) {
            // The server may have restarted while the connection lay in the pool.
            Err(Setback::At(Meaning::Begin, failure)) if is_reused && failure.is_lost_connection() => {
                self.loan.close_with_idle();
            }
            Err(Setback::At(Meaning::Begin, failure)) if failure.is(&SqlState::LOCK_NOT_AVAILABLE) && self.evict() => {}
            Err(Setback::At(Meaning::Begin, failure)) if failure.is(&SqlState::T_R_DEADLOCK_DETECTED) => {
                self.roll_back()
            }
            result => return result,
        }
        self.exchange(&meanings, &statements, silence_limit, visit)
    }

    fn exchange(
        &mut self,
        meanings: &[Meaning],
        statements: &[Statement],
        silence_limit: Option<Duration>,
        visit: &mut dyn FnMut(&Row),
    ) -> Result<(), Setback> {
        let place = self.place;
        let connection = match &mut self.loan.connection {
            Some(connection) => connection,
            vacant => vacant.insert(connect(place).map_err(Setback::Explained)?),
        };
        self.is_open = true;
        let meaning = |index| meanings.get(index).copied().unwrap_or(Meaning::Write);
        let mut objection = None;
        let result = connection.exchange(statements, silence_limit, &mut |index, row| match meaning(index) {
            Meaning::Query if objection.is_none() => visit(row),
            Meaning::SwapCheck => objection = Some(swapped(place)),
            Meaning::Status => match begin::require_writable(place, row) {
                Ok(now) => self.locked_at = Some(now),
                Err(error) => objection = Some(error),
            },
            _ => {}
        });
        match objection {
            Some(error) => Err(Setback::Explained(error)),
            None => result.map_err(|(index, failure)| Setback::At(meaning(index), failure)),
        }
    }

    /// Sends `ROLLBACK` without waiting for the answer. The loan closes a connection that is not usable, which rolls
    /// back too.
    fn roll_back(&mut self) {
        if mem::take(&mut self.is_open)
            && let Some(connection) = &mut self.loan.connection
            && connection.is_usable()
        {
            connection.send_off("ROLLBACK");
        }
    }

    /// Ends the session that holds the lock if it has hung, and tells whether it did.
    fn evict(&mut self) -> bool {
        let place = self.place;
        let (Some(connection), Some(eviction)) = (&mut self.loan.connection, self.kind.eviction(place)) else {
            return false;
        };
        let mut has_evicted = false;
        let statements = [Statement::script("ROLLBACK"), eviction];
        let _ = connection.exchange(&statements, Some(place.silence_limit()), &mut |_, _| has_evicted = true);
        self.is_open = false;
        has_evicted
    }
}

fn swapped(place: &WorldSchema) -> StorageError {
    place.error(Kind::Conflict, "had a read model replaced while it was being read: try again")
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        self.roll_back();
    }
}
