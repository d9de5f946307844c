//! Copies the WAL into the main file on a thread of its own, so that commands need not wait for that.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use rusqlite::Connection;

use crate::{files::Files, stock::Stock};

/// One pass over the commits that were in the WAL when it began. It borrows a reader's connection.
#[derive(Debug)]
pub(crate) struct Copier(JoinHandle<()>);

impl Copier {
    /// Nothing where the main file cannot be synced beside SQLite, or if there is no connection or thread to be had.
    pub(crate) fn start(stock: &Arc<Stock>) -> Option<Self> {
        let main_file = stock.with_files(|files, _| Ok(files.main_file())).ok()??;
        let (connection, _) = stock.take(None).ok()?;
        let stock = stock.clone();
        let copy = move || {
            let tell_files = |news: &dyn Fn(&mut Files)| stock.files.lock().as_mut().map(news);
            tell_files(&Files::begin_copying);
            copy_what_readers_allow(&connection);
            tell_files(&|files| files.end_copying(&stock.place));
            // SQLite syncs only the checkpoint that reaches the WAL's end, and commands wait for that one.
            if let Err(error) = main_file.sync_data() {
                tell_files(&|files| files.fail_to_sync(&stock.place, &error));
            }
            stock.put_back_reader(connection);
        };
        thread::Builder::new().name("turnlog-copier".to_owned()).spawn(copy).ok().map(Self)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(crate) fn finish(self) {
        let _ = self.0.join();
    }
}

/// Makes a checkpoint that waits for nobody, and tells how many of the WAL's pages are now in the main file.
pub(crate) fn copy_what_readers_allow(connection: &Connection) -> Option<i64> {
    connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get("checkpointed")).ok()
}
