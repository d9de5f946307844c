//! Copies the WAL into the main file on a thread of its own, so that commands need not wait for that.

use std::thread::{self, JoinHandle};

use rusqlite::Connection;

use crate::{checkpoint, files::Files, pool::Pool};

/// One pass over the commits that were in the WAL when it began. It borrows a reader's connection.
#[derive(Debug)]
pub(crate) struct Copier(JoinHandle<Connection>);

impl Copier {
    /// Nothing where the main file cannot be synced beside SQLite, or if there is no connection or thread to be had.
    pub(crate) fn start(pool: &Pool) -> Option<Self> {
        let main_file = pool.with_files(|files, _| Ok(files.main_file())).ok()??;
        let (connection, _) = pool.take(None).ok()?;
        let (files, place) = (pool.files.clone(), pool.place.clone());
        let copy = move || {
            let tell_files = |news: &dyn Fn(&mut Files)| files.lock().as_mut().map(news);
            tell_files(&Files::begin_copying);
            checkpoint::copy_what_readers_allow(&connection);
            tell_files(&|files| files.end_copying(&place));
            // SQLite syncs only the checkpoint that reaches the WAL's end, and commands wait for that one.
            if let Err(error) = main_file.sync_data() {
                tell_files(&|files| files.fail_to_sync(&place, &error));
            }
            connection
        };
        thread::Builder::new().name("turnlog-copier".to_owned()).spawn(copy).ok().map(Self)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(crate) fn finish(self, pool: &Pool) {
        if let Ok(connection) = self.0.join() {
            pool.put_back_reader(connection);
        }
    }
}
