//! Plays the log under a program's newest rules, to show what they would have changed.

use std::collections::BTreeMap;

use serde::Serialize;
use turnlog_core::{Position, StreamId};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Entry, Registry,
    store::{Access, Store, pages},
};

use super::{
    Folds,
    judge::{Objection, Under, judge},
};
use crate::Excerpt;

/// What a program's newest rules would have done to a log. Its excerpts may hold secrets.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RulesCheck {
    /// How many entries were read.
    pub entries: u64,
    /// Those that could not be decided again, since this program lacks their rules or cannot read their streams.
    pub unchecked: u64,
    /// Those that would have gone otherwise, listed or not.
    pub differing: u64,
    /// The same, by type of command.
    pub by_command: BTreeMap<String, u64>,
    /// The first of them.
    pub differences: Vec<Difference>,
}

/// An entry that the newest rules would have refused, or given other events.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The entry.
    pub position: Position,
    /// The streams that it changed.
    pub streams: Vec<StreamId>,
    /// How it would have gone, for people.
    pub message: String,
    /// Its command.
    pub command: Excerpt,
    /// Its events.
    pub stored: Vec<Excerpt>,
    /// Those that the newest rules give. There are none after a refusal.
    pub expected: Vec<Excerpt>,
}

/// Goes up to the head as it is now, and lists at most `limit` differences. It only reads.
pub fn check_rules(
    store: &dyn Store,
    registry: &Registry,
    limit: usize,
    observer: &Observer<'_>,
) -> Result<RulesCheck, Error> {
    let until = store.begin(Access::Read)?.head()?.position();
    let (mut check, mut folds) = (RulesCheck::default(), Folds::default());
    for page in pages(store, until) {
        let page = page?;
        for entry in &page.entries {
            let verdict = judge(registry, &folds, entry, entry.time.parse().unwrap_or_default(), Under::Newest);
            let has_lost_a_state = folds.take_doubt();
            check.entries += 1;
            match verdict {
                Ok(()) => {}
                Err(Objection::Wrong { message, expected }) if !has_lost_a_state => {
                    check.differing += 1;
                    *check.by_command.entry(entry.command_type().to_owned()).or_default() += 1;
                    if check.differences.len() < limit {
                        let expected = expected.iter().map(Excerpt::of_event).collect();
                        check.differences.push(Difference::at(entry, message, expected));
                    }
                }
                Err(_) => check.unchecked += 1,
            }
            folds.fold(registry, entry);
        }
        Progress::report(observer, "rules check", page.through.get(), Some(until.get()))?;
    }
    Ok(check)
}

impl Difference {
    fn at(entry: &Entry, message: String, expected: Vec<Excerpt>) -> Self {
        let mut streams: Vec<_> = entry.events.iter().map(|event| event.stream.clone()).collect();
        streams.sort();
        streams.dedup();
        let (command, stored) = (Excerpt(entry.command.clone()), entry.events.iter().map(Excerpt::of_event).collect());
        Self { position: entry.position, streams, message, command, stored, expected }
    }
}
