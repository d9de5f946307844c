//! What the writer knows of the log, as of one head. Only what is committed gets in.

use std::collections::BTreeMap;

use quick_cache::{Weighter, unsync};
use turnlog_core::{Command, Head, RuleSet, StreamId};
use turnlog_runtime::{
    ActivationRules, CommandType, Folded, Hold, Registry, SeatBot, StoredEvent, match_of_bots,
    store::{EntryFilter, Stored, Transaction, Versions},
};

/// Past this many entries of other processes, it is quicker to load the needed streams anew.
const MAX_CATCH_UP: u64 = 4096;

#[derive(Clone)]
struct Weighed {
    folded: Folded,
    bytes: u64,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<StreamId, Weighed> for ByBytes {
    fn weight(&self, _: &StreamId, weighed: &Weighed) -> u64 {
        weighed.bytes
    }
}

pub(super) struct Cache {
    /// Nothing until the log has first been looked at.
    head: Option<Head>,
    versions: Versions,
    has_seated_bots: bool,
    /// The rule sets that the log has in a newer version than this program, with that version.
    newer_rules: BTreeMap<&'static str, u32>,
    holds_rules: bool,
    hold: Hold,
    folds: unsync::Cache<StreamId, Weighed, ByBytes>,
}

impl Cache {
    pub(super) fn new(bytes: u64, holds_rules: bool) -> Self {
        let folds = unsync::Cache::with_weighter(bytes, ByBytes);
        Self {
            head: None,
            versions: Versions::default(),
            has_seated_bots: false,
            newer_rules: BTreeMap::new(),
            holds_rules,
            hold: Hold::default(),
            folds,
        }
    }

    /// A cache without states, at the head that `transaction` sees. The transaction need not hold the lock.
    pub(super) fn empty_at(transaction: &dyn Transaction, registry: &Registry, holds_rules: bool) -> Stored<Self> {
        let mut cache = Self { head: Some(transaction.head()?), ..Self::new(0, holds_rules) };
        cache.take_versions(transaction.versions()?, transaction, registry)?;
        Ok(cache)
    }

    pub(super) fn head(&self) -> Head {
        self.head.unwrap_or_default()
    }

    /// Whether the host has ever seated a bot. If not, nobody need look for a match's bots.
    pub(super) fn has_seated_bots(&self) -> bool {
        self.has_seated_bots
    }

    pub(super) fn get(&self, stream: &StreamId) -> Option<&Folded> {
        self.folds.get(stream).map(|weighed| &weighed.folded)
    }

    /// Takes in what other processes have written. The transaction holds the lock.
    pub(super) fn catch_up(&mut self, transaction: &dyn Transaction, registry: &Registry) -> Stored<()> {
        let head = transaction.head()?;
        if self.head == Some(head) {
            return Ok(());
        }
        let mut versions = transaction.versions()?;
        if versions.rules.is_empty() && head != Head::default() {
            versions = transaction.derive_versions()?;
        }
        self.take_versions(versions, transaction, registry)?;
        let known = self.head();
        let is_near = !self.folds.is_empty() && head.position().since(known.position()) <= MAX_CATCH_UP;
        let until = if is_near { head.position() } else { known.position() };
        let entries = transaction.entries(&EntryFilter::default(), known.position(), until, MAX_CATCH_UP)?.entries;
        // After a restore or a failover the log may be another one than that which the cache was made from.
        let continues =
            entries.first().is_some_and(|next| next.hash == next.hash_after(known.hash(), &mut String::new()));
        if !continues || entries.last().is_none_or(|last| last.head() != head) {
            self.folds.clear();
        }
        for logged in entries.iter().flat_map(|entry| entry.logged_events()) {
            if let Some((stream, mut weighed)) = self.folds.remove(&logged.event.stream)
                && weighed.folded.apply(registry, &logged).is_ok()
            {
                weighed.bytes = weigh(&weighed.folded, Some(weighed.bytes));
                self.folds.insert(stream, weighed);
            }
        }
        self.head = Some(head);
        Ok(())
    }

    fn take_versions(&mut self, versions: Versions, reading: &dyn Transaction, registry: &Registry) -> Stored<()> {
        if self.holds_rules {
            self.hold.follow(registry, &versions, reading)?;
        }
        self.has_seated_bots = versions.rules.contains_key(SeatBot::TYPE);
        self.newer_rules = registry.newer_rules(&versions);
        self.versions = versions;
        Ok(())
    }

    pub(super) fn hold(&self) -> &Hold {
        &self.hold
    }

    /// Says why this program must not write such a command, if it must not.
    pub(super) fn newer_rules(&self, command: &CommandType) -> Option<String> {
        let CommandType { rule_set, rules_version, .. } = command;
        self.newer_rules.get(rule_set).map(|newer| {
            format!(
                "the world has entries under version {newer} of the rules `{rule_set}`, \
                 and this program has version {rules_version}: upgrade it"
            )
        })
    }

    /// Says why this program must not write such an event, if it must not.
    pub(super) fn newer_schema(&self, StoredEvent { event_type, schema, .. }: &StoredEvent) -> Option<String> {
        self.versions.schemas.get(event_type).filter(|newer| *newer > schema).map(|newer| {
            format!("the world has `{event_type}` in schema {newer}, and this program writes {schema}: upgrade it")
        })
    }

    /// Takes in a batch that was committed, or that wrote nothing.
    pub(super) fn absorb(&mut self, head: Head, folds: BTreeMap<StreamId, Folded>) {
        // After an activation it starts afresh, and so reads the versions again.
        if folds.keys().any(|stream| stream.kind() == ActivationRules::NAME) {
            self.head = None;
            return self.folds.clear();
        }
        self.head = Some(head);
        for (stream, folded) in folds {
            self.has_seated_bots |= match_of_bots(&folded).is_some();
            let bytes = weigh(&folded, self.folds.peek(&stream).map(|earlier| earlier.bytes));
            self.folds.insert(stream, Weighed { folded, bytes });
        }
    }
}

/// Guesses a state's memory from its JSON. That takes time, so an earlier guess stands for a while.
fn weigh(folded: &Folded, earlier: Option<u64>) -> u64 {
    let is_due = folded.version.get() <= 2 || folded.since_snapshot.is_multiple_of(16);
    match earlier {
        Some(bytes) if !is_due => bytes,
        _ => 256 + 2 * folded.to_json().map_or(0, |json| json.len() as u64),
    }
}
