//! A world's open files, and the readers' connections that are not in use.

use parking_lot::Mutex;
use rusqlite::Connection;
use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use crate::{
    at_rest::AtRest,
    files::{Files, Loss},
    place::{WorldFile, leave_wal_alone},
};

const IDLE_READERS: usize = 4;

#[derive(Debug)]
pub(crate) struct Stock {
    pub(crate) place: WorldFile,
    state: Mutex<State>,
    /// Nothing for a private world, and once it is closed.
    pub(crate) files: Mutex<Option<Files>>,
}

#[derive(Debug)]
enum State {
    Open {
        idle_readers: Vec<Connection>,
    },
    Closed,
    /// It was closed because its files are no longer the world's, or could not be synced.
    Lost(Loss),
}

impl Stock {
    pub(crate) fn new(place: WorldFile, files: Option<Files>) -> Self {
        Self { place, state: Mutex::new(State::Open { idle_readers: Vec::new() }), files: Mutex::new(files) }
    }

    /// An idle connection, or else a new one. It is the writer's if the writer's slot is given, and else a reader's.
    pub(crate) fn take(&self, writer: Option<&mut Option<Connection>>) -> Stored<(Connection, Option<AtRest>)> {
        let writes = writer.is_some();
        let idle = match (&mut *self.state.lock(), writer) {
            (State::Closed, _) => return Err(self.place.fault(Kind::Other, "is closed")),
            (State::Lost(loss), _) => return Err(loss.cause.clone()),
            (State::Open { .. }, Some(writer)) => writer.take(),
            (State::Open { idle_readers }, None) => idle_readers.pop(),
        };
        if let Some(connection) = idle {
            return Ok((connection, None));
        }
        self.with_files(Files::check)?;
        let (connection, at_rest) = self.place.connect()?;
        if at_rest.is_none() {
            self.admit(&connection, writes)?;
        } else {
            self.place.configure(&connection, writes)?;
        }
        Ok((connection, at_rest))
    }

    pub(crate) fn admit(&self, new: &Connection, writes: bool) -> Stored<()> {
        self.place.configure(new, writes)?;
        let journal_mode: String = self.place.explain(new.query_row("PRAGMA journal_mode", [], |row| row.get(0)))?;
        if journal_mode == "wal" {
            self.with_files(Files::hold_wal).inspect_err(|_| leave_wal_alone(new))?;
        }
        Ok(())
    }

    pub(crate) fn put_back_reader(&self, connection: Connection) {
        let loss = self.loss();
        match &mut *self.state.lock() {
            State::Open { idle_readers } if idle_readers.len() < IDLE_READERS => idle_readers.push(connection),
            State::Lost(_) => leave_wal_alone(&connection),
            _ if loss.is_some() => leave_wal_alone(&connection),
            _ => {}
        }
    }

    /// Does nothing for a private world, which has no files.
    pub(crate) fn with_files<T: Default>(&self, work: impl FnOnce(&mut Files, &WorldFile) -> Stored<T>) -> Stored<T> {
        match &mut *self.files.lock() {
            Some(files) => work(files, &self.place),
            None if self.place.is_private() => Ok(T::default()),
            None => Err(self.place.fault(Kind::Other, "is closed")),
        }
    }

    pub(crate) fn loss(&self) -> Option<Loss> {
        self.files.lock().as_ref()?.loss()
    }

    /// Lends nothing from now on, and gives up the idle connections. Nothing if it was closed already.
    pub(crate) fn close(&self, loss: Option<Loss>) -> Option<Vec<Connection>> {
        let mut state = self.state.lock();
        let State::Open { idle_readers } = &mut *state else { return None };
        let connections = std::mem::take(idle_readers);
        *state = loss.map_or(State::Closed, State::Lost);
        Some(connections)
    }
}
