//! One transaction's statements, held back until an answer is needed, so that they share a round trip.

use std::{mem, time::Duration};

use tokio_postgres::error::SqlState;
use turnlog_core::Timestamp;
use turnlog_runtime::store::{CommitError, StorageError, StorageErrorKind as Kind, Stored};

use crate::{
    connection::Connection,
    database::Postgres,
    error::Fault,
    listener,
    opening::{self, Opening},
    place::Place,
    pool::Loan,
    statement::{Row, Statement},
};

/// Above the size of any batch of commands, so that only an import or a rebuild takes more round trips.
const MAX_QUEUED_BYTES: usize = 16 * 1024 * 1024;

/// What a statement's answer means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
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
    database: &'a Postgres,
    loan: Loan<'a>,
    opening: Opening,
    roles: Vec<Role>,
    statements: Vec<Statement>,
    queued_bytes: usize,
    is_open: bool,
    has_written: bool,
    /// The server would answer a commit after a failure by rolling back, and with no error.
    failure: Option<StorageError>,
    /// The server's time when the lock was taken.
    pub(crate) locked_at: Option<Timestamp>,
}

/// Why a round trip failed.
enum Setback {
    Objection(StorageError),
    Failure(Role, Fault),
}

impl<'a> Pipeline<'a> {
    pub(crate) fn begin(database: &'a Postgres, opening: Opening) -> Stored<Self> {
        let mut pipeline = Self {
            database,
            loan: database.pool.lend(&database.place, opening == Opening::Append)?,
            opening,
            roles: Vec::new(),
            statements: Vec::new(),
            queued_bytes: 0,
            is_open: false,
            has_written: false,
            failure: None,
            locked_at: None,
        };
        pipeline.push(Role::Begin, opening.statement(&database.place));
        if matches!(opening, Opening::Append | Opening::Derive(_)) {
            pipeline.push(Role::Status, opening::status());
        }
        Ok(pipeline)
    }

    pub(crate) fn push(&mut self, role: Role, statement: Statement) {
        self.has_written |= role == Role::Write;
        self.queued_bytes += statement.bytes();
        self.roles.push(role);
        self.statements.push(statement);
    }

    pub(crate) fn write(&mut self, statement: Statement) -> Stored<()> {
        self.push(Role::Write, statement);
        if self.queued_bytes > MAX_QUEUED_BYTES { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Stored<()> {
        self.run(Some(self.database.place.patience()), &mut |_| ())
    }

    /// Sends what is queued, and visits the rows of the query among it.
    pub(crate) fn run(&mut self, patience: Option<Duration>, visit: &mut dyn FnMut(&Row)) -> Stored<()> {
        self.send(patience, visit).map_err(|setback| self.fail(setback))
    }

    /// Goes on after a failure, from a savepoint that was made before it.
    pub(crate) fn roll_back_to(&mut self, savepoint: &str) -> Stored<()> {
        self.failure = None;
        self.push(Role::Write, Statement::script(format!("ROLLBACK TO {savepoint}")));
        self.flush()
    }

    pub(crate) fn commit(mut self) -> Result<(), CommitError> {
        let place = &*self.database.place;
        let has_appended = self.opening == Opening::Append && self.has_written;
        if self.opening == Opening::Append && !self.has_written {
            // Only a commit that wrote something waits for the standby, and so for every commit before it.
            self.push(Role::Write, Statement::new("SELECT FROM turnlog FOR UPDATE", &[]));
        }
        if !self.is_open {
            self.flush().map_err(CommitError::Failed)?;
        }
        self.push(Role::Commit, Statement::script("COMMIT"));
        match self.send(Some(place.patience()), &mut |_| ()) {
            Ok(()) => {}
            Err(Setback::Failure(_, fault)) if fault.refusal().is_none() => {
                return Err(CommitError::Interrupted(fault.explain(place)));
            }
            Err(setback) => return Err(CommitError::Failed(self.fail(setback))),
        }
        self.is_open = false;
        let Some(connection) = &mut self.loan.connection else { return Ok(()) };
        if let Some(warning) = connection.warning() {
            // A wait for the standby that is cancelled ends in a warning, and is otherwise reported as a success.
            let cause = format!("did not confirm a commit: {warning}");
            return Err(CommitError::Interrupted(place.fault(Kind::Unavailable, cause)));
        }
        if has_appended {
            listener::notify(connection, place);
        }
        Ok(())
    }

    fn fail(&mut self, setback: Setback) -> StorageError {
        let place = &self.database.place;
        let error = match setback {
            Setback::Objection(error) => error,
            Setback::Failure(Role::SwapCheck, fault) if fault.is(&SqlState::UNDEFINED_TABLE) => swapped(place),
            Setback::Failure(_, fault) => fault.explain(place),
        };
        if matches!(error.kind(), Kind::Unavailable | Kind::ReadOnly) {
            // New connections may lead to another server, or get other settings.
            self.loan.connection = None;
            self.database.pool.close_idle();
        }
        self.failure.insert(error).clone()
    }

    fn send(&mut self, patience: Option<Duration>, visit: &mut dyn FnMut(&Row)) -> Result<(), Setback> {
        let (roles, statements) = (mem::take(&mut self.roles), mem::take(&mut self.statements));
        self.queued_bytes = 0;
        if let Some(failure) = &self.failure {
            return Err(Setback::Objection(failure.clone()));
        }
        let is_reused = self.loan.connection.is_some();
        match self.exchange(&roles, &statements, patience, visit) {
            // The server may have restarted while the connection lay in the pool.
            Err(Setback::Failure(Role::Begin, fault)) if is_reused && fault.is_lost_connection() => {
                self.loan.connection = None;
                self.database.pool.close_idle();
            }
            Err(Setback::Failure(Role::Begin, fault)) if fault.is(&SqlState::LOCK_NOT_AVAILABLE) && self.evict() => {}
            result => return result,
        }
        self.exchange(&roles, &statements, patience, visit)
    }

    fn exchange(
        &mut self,
        roles: &[Role],
        statements: &[Statement],
        patience: Option<Duration>,
        visit: &mut dyn FnMut(&Row),
    ) -> Result<(), Setback> {
        let place = &*self.database.place;
        let connection = match &mut self.loan.connection {
            Some(connection) => connection,
            vacant => vacant.insert(Connection::open(place).map_err(Setback::Objection)?),
        };
        self.is_open = true;
        let role = |index| roles.get(index).copied().unwrap_or(Role::Write);
        let mut objection = None;
        let result = connection.exchange(statements, patience, &mut |index, row| match role(index) {
            Role::Query if objection.is_none() => visit(row),
            Role::SwapCheck => objection = Some(swapped(place)),
            Role::Status => match opening::require_writable(place, row) {
                Ok(now) => self.locked_at = Some(now),
                Err(error) => objection = Some(error),
            },
            _ => {}
        });
        match objection {
            Some(error) => Err(Setback::Objection(error)),
            None => result.map_err(|(index, fault)| Setback::Failure(role(index), fault)),
        }
    }

    /// Tells whether the lock's holder had hung, and is now on its way out.
    fn evict(&mut self) -> bool {
        let place = &self.database.place;
        let (Some(connection), Some(eviction)) = (&mut self.loan.connection, self.opening.eviction(place)) else {
            return false;
        };
        let mut has_evicted = false;
        let statements = [Statement::script("ROLLBACK"), eviction];
        let _ = connection.exchange(&statements, Some(place.patience()), &mut |_, _| has_evicted = true);
        self.is_open = false;
        has_evicted
    }
}

fn swapped(place: &Place) -> StorageError {
    place.fault(Kind::Conflict, "had a read model replaced while it was being read: try again")
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        // The loan closes a connection that is not usable, which rolls back too.
        if let Some(connection) = self.loan.connection.as_mut().filter(|open| self.is_open && open.is_usable()) {
            connection.send_off("ROLLBACK");
        }
    }
}
