//! Fills an empty world with the entries of another.

use turnlog_core::{Head, Position};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Seal,
    store::{Access, EntryPage, Store, Stored, pages},
};

use crate::{
    erasures::{Unexplained, pages_with_erasures},
    filling::{Commits, Filling},
};

/// Copies the entries up to `at`, which must not be past the head. Gives the new world's head.
///
/// Their seals come along, with `last_seal` for a commit that `at` cuts in two. The fork can be played in without a key.
/// If values of theirs have been erased since, the entries that did so follow them.
pub fn fork(
    source: &dyn Store,
    at: Position,
    last_seal: Option<Seal>,
    destination: &dyn Store,
    commits: Commits,
    observer: &Observer<'_>,
) -> Result<Head, Error> {
    let mut unexplained = Unexplained::default();
    let pages = pages(source, at).inspect(|page| {
        if let Ok(page) = page {
            unexplained.note(&page.entries, &page.personal);
        }
    });
    let filling = copy(pages, at, Filling::begin(destination, commits)?, "fork", observer)?;
    let log = &*filling.transaction;
    let is_unsealed_at_the_end = log.last_seal()?.is_none_or(|last| last.position < at);
    log.add_seals(last_seal.filter(|_| is_unsealed_at_the_end).as_slice())?;
    if log.last_seal()?.is_some_and(|last| !last.is_fork) {
        log.add_seals(&[Seal::fork(at)])?;
    }
    unexplained.carry_over(source, log)?;
    filling.finish()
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
    let pages = pages_with_erasures(source, head.position());
    let filling = copy(pages, head.position(), Filling::begin(destination, commits)?, "backup", observer)?;
    for (name, mark) in consumers {
        filling.transaction.save_consumer(&name, Some(mark))?;
    }
    filling.finish()
}

/// Takes entries as they stand: one damaged entry must not put an end to a world's backups.
fn copy<'a>(
    pages: impl Iterator<Item = Stored<EntryPage>>,
    until: Position,
    mut filling: Filling<'a>,
    task: &str,
    observer: &Observer<'_>,
) -> Result<Filling<'a>, Error> {
    for page in pages {
        let page = page?;
        filling = filling.append(page.entries.iter().collect(), &page.seals, &page.personal)?;
        Progress::report(observer, task, page.through.get(), Some(until.max(page.through).get()))?;
    }
    Ok(filling)
}
