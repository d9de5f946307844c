//! Puts entries together from their rows.

use std::ops::ControlFlow;

use turnlog_core::Position;
use turnlog_runtime::{
    Entry, StoredEvent,
    store::{Defect, EntryPage, Stored},
};

use crate::{
    transaction::{SEALS, Sql},
    value::{Cells, Value},
};

/// A page ends with the entry that takes it past this size.
pub(super) const PAGE_BYTES: usize = 4 * 1024 * 1024;

/// Reads `stream, version, type, schema, data`, which begin at column `first`.
pub(crate) fn read_event(row: &dyn Cells, first: usize) -> StoredEvent {
    StoredEvent {
        stream: row.stream(first),
        version: row.number(first + 1).into(),
        event_type: row.text(first + 2),
        schema: row.small_number(first + 3),
        data: row.text(first + 4),
    }
}

pub(super) fn stray(position: Position) -> Defect {
    Defect { position: Some(position), message: "the table `events` has a row here, but `entries` has none".to_owned() }
}

/// The entries whose position meets `condition`. They are at most `count`, and none lies past `through`.
pub(super) fn load(
    sql: &Sql<'_>,
    (condition, parameters): (&str, &[Value<'_>]),
    count: u64,
    through: Position,
    max_bytes: usize,
) -> Stored<EntryPage> {
    let mut page = EntryPage { through, ..EntryPage::default() };
    let mut bytes = 0;
    let caller = if sql.missing.contains(&SEALS) { "NULL" } else { "caller" };
    let entries = format!(
        "SELECT position, hash, time, actor, key, meta, seed, rules, command, {caller} FROM entries \
         WHERE {condition} ORDER BY position"
    );
    sql.session.query_or_scan(count, (&entries, parameters), &mut |row| {
        if bytes > max_bytes {
            page.through = row.position(0).previous();
            return ControlFlow::Break(());
        }
        let entry = Entry {
            position: row.position(0),
            hash: row.hash(1),
            time: row.text(2),
            actor: row.optional_text(3),
            caller: row.optional_text(9),
            key: row.optional_text(4),
            meta: row.optional_text(5),
            seed: row.optional_text(6),
            rules: row.small_number(7),
            command: row.text(8),
            events: Vec::with_capacity(1),
        };
        bytes += entry.command.len() + entry.meta.as_ref().map_or(0, String::len);
        page.entries.push(entry);
        ControlFlow::Continue(())
    })?;

    let (mut bytes, mut index, mut previous) = (0, 0, Position::ZERO);
    let events = format!(
        "SELECT position, ordinal, stream, version, type, schema, data FROM events \
         WHERE {condition} ORDER BY position, ordinal"
    );
    sql.session.query_or_scan(count, (&events, parameters), &mut |row| {
        let position = row.position(0);
        if position > page.through || (bytes > max_bytes && position != previous) {
            page.through = page.through.min(position.previous());
            return ControlFlow::Break(());
        }
        while page.entries.get(index).is_some_and(|entry| entry.position < position) {
            index += 1;
        }
        match page.entries.get_mut(index).filter(|entry| entry.position == position) {
            Some(entry) => {
                let event = read_event(row, 2);
                bytes += event.data.len() + size_of::<StoredEvent>();
                entry.events.push(event);
                if row.number(1) != entry.events.len() as u64 {
                    let message = format!("its event number {} is stored under another ordinal", entry.events.len());
                    page.defects.push(Defect { position: Some(position), message });
                }
            }
            None if position != previous => page.defects.push(stray(position)),
            None => {}
        }
        previous = position;
        ControlFlow::Continue(())
    })?;
    page.entries.retain(|entry| entry.position <= page.through);
    Ok(page)
}
