//! Fills an empty world with the entries of another.

use turnlog_core::{Head, Position};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::store::{Access, Store, pages};

use crate::filling::{Commits, Filling};

/// Copies the entries up to `at`, which must not be past the head. Gives the new world's head.
pub fn fork(
    source: &dyn Store,
    at: Position,
    destination: &dyn Store,
    commits: Commits,
    observer: &Observer<'_>,
) -> Result<Head, Error> {
    copy(source, at, Filling::begin(destination, commits)?, "fork", observer)?.finish()
}

/// Copies the log and the consumers' positions as they are now. Gives the copy's head.
pub fn backup(
    source: &dyn Store,
    destination: &dyn Store,
    commits: Commits,
    observer: &Observer<'_>,
) -> Result<Head, Error> {
    let (consumers, head) = {
        let reading = source.begin(Access::Read)?;
        (reading.consumers()?, reading.head()?)
    };
    let filling = copy(source, head.position(), Filling::begin(destination, commits)?, "backup", observer)?;
    for (name, mark) in consumers {
        filling.transaction.save_consumer(&name, Some(mark))?;
    }
    filling.finish()
}

/// Takes entries as they stand: one damaged entry must not put an end to a world's backups.
fn copy<'a>(
    source: &dyn Store,
    until: Position,
    mut filling: Filling<'a>,
    task: &str,
    observer: &Observer<'_>,
) -> Result<Filling<'a>, Error> {
    for page in pages(source, until) {
        let page = page?;
        filling = filling.append(page.entries.iter().collect())?;
        Progress::report(observer, task, page.through.get(), Some(until.get()))?;
    }
    Ok(filling)
}
