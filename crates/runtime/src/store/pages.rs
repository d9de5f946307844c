//! Reads a log in short transactions, so that a slow reader holds up nobody.

use turnlog_core::Position;

use crate::store::{Access, EntryFilter, EntryPage, StorageErrorKind, Store, Stored, values_beside};

/// Few enough that a page is still in the processor's cache when it is checked.
pub const PAGE_ENTRIES: u64 = 1024;
/// A page of an export ends with the entry that takes it past this size.
pub const PAGE_BYTES: usize = 4 * 1024 * 1024;

/// The entries up to `until`, with their seals and personal values. No transaction is open between two pages.
pub fn pages(store: &dyn Store, until: Position) -> impl Iterator<Item = Stored<EntryPage>> {
    pages_after(store, Position::ZERO, until)
}

pub fn pages_after(store: &dyn Store, mut after: Position, until: Position) -> impl Iterator<Item = Stored<EntryPage>> {
    std::iter::from_fn(move || {
        if after >= until {
            return None;
        }
        let page = read_page(store, after, until);
        after = page.as_ref().map_or(until, |page| page.through);
        Some(page)
    })
}

/// Retries on a conflict, as with a standby's recovery, since one must not cost a whole backup or audit.
fn read_page(store: &dyn Store, after: Position, until: Position) -> Stored<EntryPage> {
    const RETRIES: usize = 4;
    let read = || -> Stored<EntryPage> {
        let reading = store.begin(Access::Read)?;
        let page = reading.entries(&EntryFilter::default(), after, until, PAGE_ENTRIES)?;
        let (seals, personal) =
            (reading.seals(after, page.through, u64::MAX)?, values_beside(&*reading, &page.entries)?);
        Ok(EntryPage { seals, personal, ..page })
    };
    for _ in 0..RETRIES {
        match read() {
            Err(error) if error.kind() == StorageErrorKind::Conflict => {}
            page => return page,
        }
    }
    read()
}
