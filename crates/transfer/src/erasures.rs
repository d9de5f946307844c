//! A copy that lacks a personal value must have the entry that erased it, or its audit would take that for a removal.

use std::collections::BTreeMap;

use turnlog_core::{PlayerId, Position, Version};
use turnlog_runtime::{
    Entry, PersonalValue, forgotten_by,
    store::{Access, EntryPage, Log, Store, Stored, erasure_after, last_erasure, pages_after},
};

/// The pages up to `head`. If a player is forgotten meanwhile, they go on to the head that has that entry,
/// and not just to the entry, which may stand in the middle of a sealed commit.
pub(crate) fn pages_with_erasures(store: &dyn Store, head: Position) -> impl Iterator<Item = Stored<EntryPage>> {
    let (mut pages, mut until) = (pages_after(store, Position::ZERO, head), head);
    let mut has_values = false;
    std::iter::from_fn(move || {
        if let Some(page) = pages.next() {
            has_values |= page.as_ref().is_ok_and(|page| !page.personal.is_empty());
            return Some(page);
        }
        if !has_values {
            return None;
        }
        let look = |reading: &dyn Log| Ok((last_erasure(reading)?, reading.head()?.position()));
        match store.begin(Access::Read).and_then(|reading| look(&*reading)) {
            Ok((erasure, _)) if erasure <= until => return None,
            Ok((_, head)) => (pages, until) = (pages_after(store, until, head), head),
            Err(cause) => return Some(Err(cause)),
        }
        pages.next()
    })
}

/// The players whose values a copy lacks, and whom none of its entries has forgotten since, each with the last such value.
#[derive(Default)]
pub(crate) struct Unexplained(BTreeMap<PlayerId, Position>);

impl Unexplained {
    pub(crate) fn note(&mut self, entries: &[Entry], values: &[PersonalValue]) {
        for value in values.iter().filter(|value| value.is_erased()) {
            if let Some(player) = value.owner() {
                self.0.insert(player, value.position);
            }
        }
        for entry in entries {
            if let Some(player) = forgotten_by(entry)
                && self.0.get(&player).is_some_and(|&erased| erased < entry.position)
            {
                self.0.remove(&player);
            }
        }
    }

    /// Appends to `fork` the entries that forgot them in `source`, each chained anew.
    pub(crate) fn carry_over(self, source: &dyn Store, fork: &dyn Log) -> Stored<()> {
        let mut erasures = Vec::new();
        for (player, position) in self.0 {
            erasures.extend(erasure_after(&*source.begin(Access::Read)?, &player, position)?);
        }
        erasures.sort_by_key(|erasure| erasure.position);
        let (mut head, mut versions) = (fork.head()?, BTreeMap::new());
        for mut erasure in erasures {
            for event in &mut erasure.events {
                let mut last = versions.get(&event.stream).copied().unwrap_or(Version::ZERO);
                let known = [(event.stream.clone(), last)];
                fork.visit_streams(&known, head.position(), &mut |logged| last = logged.event.version)?;
                event.version = last.next();
                versions.insert(event.stream.clone(), event.version);
            }
            erasure.position = head.position().next();
            erasure.hash = erasure.hash_after(head.hash(), &mut String::new());
            fork.append(&[&erasure])?;
            head = erasure.head();
        }
        Ok(())
    }
}
