//! Checks the seals of part of a store's log, and computes the hashes that they sign anew. It reads in short transactions.

use turnlog_core::{Head, Position};
use turnlog_runtime::{
    Entry, Seal, json,
    store::{Access, EntryFilter, PAGE_ENTRIES, Store, Stored},
};

use super::{Breach, SealCheck};
use crate::Trust;

/// The head that was reached, or the first thing that is wrong.
type Verdict = Result<Head, Breach>;

/// Checks every entry after `start`, up to the log's head. `start` is the default head, or one that was checked before.
///
/// It asks `goes_on` before each page. If that says no, it has not judged the log, and gives nothing.
pub fn check_onward(
    store: &dyn Store,
    trust: &Trust,
    start: Head,
    goes_on: &mut dyn FnMut(Position, Position) -> bool,
) -> Stored<Option<Verdict>> {
    let end = store.begin(Access::Read)?.head()?.position();
    let mut walk = Walk { store, check: SealCheck::after(start, trust), json: String::new() };
    while walk.position() < end {
        if !goes_on(walk.position(), end) {
            return Ok(None);
        }
        if let Err(breach) = walk.step(end, &mut |_| ())? {
            return Ok(Some(Err(breach)));
        }
    }
    Ok(Some(walk.finish()))
}

/// Gives the entries at `positions`, which ascend, if trusted seals cover them. Use these, since the store's may change.
///
/// It reads only the commits that hold them. But what a retired key has sealed, or what was adopted, counts only as part
/// of the chain that leads to that head, so then it reads on to there.
pub fn check_covering(store: &dyn Store, trust: &Trust, positions: &[Position]) -> Stored<Result<Vec<Entry>, Breach>> {
    let end = store.begin(Access::Read)?.head()?.position();
    let (mut found, mut reached) = (Vec::new(), Position::ZERO);
    for &position in positions {
        if position <= reached {
            continue;
        }
        let (start, mut until) = commit_around(store, position)?;
        let mut walk = Walk { store, check: SealCheck::after(start, trust), json: String::new() };
        let mut keep = |entry: Entry| {
            if entry.position > reached && positions.binary_search(&entry.position).is_ok() {
                found.push(entry);
            }
        };
        while walk.position() < position || (walk.position() < end && !walk.check.is_settled()) {
            if walk.position() >= until {
                // A page that ended within a commit would leave the check open.
                let next = Position::new(until.get().saturating_add(PAGE_ENTRIES)).min(end);
                until = commit_around(store, next)?.1.min(end);
            }
            if let Err(breach) = walk.step(until.max(position), &mut keep)? {
                return Ok(Err(breach));
            }
        }
        match walk.finish() {
            Ok(head) => reached = head.position(),
            Err(breach) => return Ok(Err(breach)),
        }
    }
    Ok(Ok(found))
}

/// The head before the commit that holds `position`, and that commit's last entry, as the store claims them.
fn commit_around(store: &dyn Store, position: Position) -> Stored<(Head, Position)> {
    let reading = store.begin(Access::Read)?;
    let farthest = Position::new(position.get().saturating_add(Seal::MAX_ENTRIES as u64));
    let seals = reading.seals(position.previous(), farthest, Seal::KINDS.len() as u64)?;
    let seal = seals.iter().find(|seal| seal.kind == Seal::COMMIT && seal.after < position);
    let (after, until) = seal.map_or((position.previous(), position), |seal| (seal.after, seal.position));
    let before = reading.entries(&EntryFilter::default(), after.previous(), after, 1)?.entries;
    Ok((Head::new(after, before.first().map(|entry| entry.hash).unwrap_or_default()), until))
}

struct Walk<'a> {
    store: &'a dyn Store,
    check: SealCheck<'a>,
    json: String,
}

impl Walk<'_> {
    fn position(&self) -> Position {
        self.check.head().position()
    }

    /// Reads one page that ends at `until` or before.
    fn step(&mut self, until: Position, visit: &mut dyn FnMut(Entry)) -> Stored<Result<(), Breach>> {
        let (entries, seals) = {
            let reading = self.store.begin(Access::Read)?;
            let page = reading.entries(&EntryFilter::default(), self.position(), until, PAGE_ENTRIES)?;
            (page.entries, reading.seals(self.position(), page.through, u64::MAX)?)
        };
        if entries.is_empty() {
            return Ok(Err(self.broken("the entry is missing")));
        }
        self.check.expect(seals);
        for entry in entries {
            let previous = self.check.head();
            if entry.position != previous.position().next() {
                return Ok(Err(self.broken("the entry is missing")));
            }
            if entry.hash != entry.hash_after(previous.hash(), &mut self.json) || !has_whole_columns(&entry) {
                return Ok(Err(self.broken("the entry does not match its hash")));
            }
            self.check.pass(entry.head());
            visit(entry);
        }
        Ok(Ok(()))
    }

    fn broken(&self, cause: &str) -> Breach {
        Breach { position: self.position().next(), cause: cause.to_owned(), is_unsealed: false }
    }

    fn finish(self) -> Verdict {
        let head = self.check.head();
        self.check.finish().first.into_iter().next().map_or(Ok(head), Err)
    }
}

/// Each JSON column must be exactly one value. Columns are hashed end to end, so otherwise text could be moved from one
/// to the next without changing the hash.
fn has_whole_columns(entry: &Entry) -> bool {
    let data = entry.events.iter().map(|event| &event.data);
    entry.caller.iter().chain(&entry.meta).chain([&entry.command]).chain(data).all(|text| json::is_object(text))
}
