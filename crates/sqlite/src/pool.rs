//! One connection that writes, and a few that read.

use std::sync::Arc;

use parking_lot::FairMutex;
use turnlog_runtime::store::{Mode, Stored};

use crate::{
    checkpoint::{self, MAX_PATIENCE},
    files::Files,
    place::{WorldFile, leave_wal_alone},
    schema,
    stock::Stock,
    writer::Writer,
};

#[derive(Debug)]
pub(crate) struct Pool {
    pub(crate) stock: Arc<Stock>,
    pub(crate) writer: FairMutex<Writer>,
}

impl Pool {
    pub(crate) fn open(place: WorldFile) -> Stored<Self> {
        let files = place.paths.clone().map(|paths| Files::open(&place, paths)).transpose()?;
        let (connection, at_rest) = place.connect()?;
        schema::prepare(&place, &connection)?;
        let writes = place.mode != Mode::ReadOnly;
        let pool = Self { stock: Arc::new(Stock::new(place, files)), writer: FairMutex::new(Writer::new()) };
        if at_rest.is_none() {
            pool.stock.admit(&connection, writes)?;
            if writes {
                pool.writer.lock().connection = Some(connection);
            } else {
                pool.stock.put_back_reader(connection);
            }
        }
        Ok(pool)
    }

    pub(crate) fn place(&self) -> &WorldFile {
        &self.stock.place
    }

    /// Closes at once if the files are no longer the world's, since others cannot open it until then. If the writer is
    /// busy, its own transaction will fail and come here.
    pub(crate) fn close_if_lost(&self) {
        if self.stock.loss().is_some()
            && let Some(mut writer) = self.writer.try_lock()
        {
            self.close_with(&mut writer);
        }
    }

    pub(crate) fn close(&self) {
        self.close_with(&mut self.writer.lock());
    }

    fn close_with(&self, writer: &mut Writer) {
        writer.checkpoints.finish_copying();
        let _ = self.stock.with_files(Files::check);
        let loss = self.stock.loss();
        let Some(mut connections) = self.stock.close(loss.clone()) else { return };
        if let Some(connection) = writer.connection.take() {
            match &loss {
                None => writer.checkpoints.stamp_before_checkpoint(&connection),
                Some(loss) if loss.needs_checkpoint => _ = checkpoint::outwait_readers(&connection, MAX_PATIENCE),
                Some(_) => {}
            }
            connections.push(connection);
        }
        let files = self.stock.files.lock().take();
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
