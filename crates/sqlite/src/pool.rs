//! One connection that writes, and a few that read.

use std::sync::Arc;

use parking_lot::{FairMutex, Mutex};
use rusqlite::Connection;
use turnlog_runtime::store::{Mode, StorageErrorKind as Kind, Stored};

use crate::{
    at_rest::AtRest,
    checkpoint::{self, MAX_PATIENCE},
    files::{Files, Loss},
    place::{WorldFile, leave_wal_alone},
    schema,
    writer::Writer,
};

const IDLE_READERS: usize = 4;

#[derive(Debug)]
pub(crate) struct Pool {
    pub(crate) place: WorldFile,
    pub(crate) writer: FairMutex<Writer>,
    state: Mutex<State>,
    /// Nothing for a private world, and once the pool is closed.
    pub(crate) files: Arc<Mutex<Option<Files>>>,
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

impl Pool {
    pub(crate) fn open(place: WorldFile) -> Stored<Self> {
        let files = place.paths.clone().map(|paths| Files::open(&place, paths)).transpose()?;
        let (connection, at_rest) = place.connect()?;
        schema::prepare(&place, &connection)?;
        let state = Mutex::new(State::Open { idle_readers: Vec::new() });
        let pool = Self { place, writer: FairMutex::new(Writer::new()), state, files: Arc::new(Mutex::new(files)) };
        if at_rest.is_none() {
            let writes = pool.place.mode != Mode::ReadOnly;
            pool.admit(&connection, writes)?;
            if writes {
                pool.writer.lock().connection = Some(connection);
            } else {
                pool.put_back_reader(connection);
            }
        }
        Ok(pool)
    }

    /// An idle connection, or else a new one. It is the one that writes if `writer` is given.
    pub(crate) fn take(&self, writer: Option<&mut Writer>) -> Stored<(Connection, Option<AtRest>)> {
        let writes = writer.is_some();
        let idle = match (&mut *self.state.lock(), writer) {
            (State::Closed, _) => return Err(self.place.fault(Kind::Other, "is closed")),
            (State::Lost(loss), _) => return Err(loss.cause.clone()),
            (State::Open { .. }, Some(writer)) => writer.connection.take(),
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

    fn admit(&self, new: &Connection, writes: bool) -> Stored<()> {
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

    /// Closes at once if the files are no longer the world's, since others cannot open it until then. If the writer is
    /// busy, its own transaction will fail and come here.
    pub(crate) fn close_if_lost(&self) {
        if self.loss().is_some()
            && let Some(mut writer) = self.writer.try_lock()
        {
            self.close_with(&mut writer);
        }
    }

    pub(crate) fn close(&self) {
        self.close_with(&mut self.writer.lock());
    }

    fn close_with(&self, writer: &mut Writer) {
        writer.checkpoints.finish_copying(self);
        let _ = self.with_files(Files::check);
        let loss = self.loss();
        let mut state = self.state.lock();
        let State::Open { idle_readers } = &mut *state else { return };
        let mut connections = std::mem::take(idle_readers);
        *state = loss.clone().map_or(State::Closed, State::Lost);
        drop(state);

        if let Some(connection) = writer.connection.take() {
            match &loss {
                None => writer.checkpoints.stamp_before_checkpoint(&connection),
                Some(loss) if loss.needs_checkpoint => _ = checkpoint::outwait_readers(&connection, MAX_PATIENCE),
                Some(_) => {}
            }
            connections.push(connection);
        }
        let files = self.files.lock().take();
        if loss.is_some() {
            // The WAL that now has the name may be another world's.
            for connection in &connections {
                leave_wal_alone(connection);
            }
        } else if let Some(files) = &files {
            files.unlock();
        }
        drop(connections);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}
