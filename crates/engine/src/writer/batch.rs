//! Decides a batch, each command on the states that the ones before it leave.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use turnlog_core::{Command, Context, Hash, Head, Invalid, Seed, StreamId, Timestamp, Unreadable};
use turnlog_runtime::{
    Activate, Entry, Folded, Halt, Kept, PersonalValue, Registry, Request, Snapshot, States,
    store::{Stored, Transaction, values_beside},
};

use super::{Committed, Queued, Reply, cache::Cache};
use crate::{Settings, SubmitError, states};

/// A batch ends with the entry that takes it past this size.
const MAX_BATCH_BYTES: usize = 4 * 1024 * 1024;

pub(super) struct Inputs<'a> {
    pub(super) registry: &'a Registry,
    pub(super) cache: &'a Cache,
    pub(super) commands: &'a [Queued],
    pub(super) seeds: &'a [Seed],
    pub(super) now: Timestamp,
    /// Gives the chance that salts personal values. A dry run uses none up.
    pub(super) settings: Option<&'a Settings>,
}

/// What a batch comes to, if it is committed.
pub(super) struct Decided {
    pub(super) head: Head,
    /// One for each command from the batch's start, and at least one. Commands past `MAX_BATCH_BYTES` get none.
    pub(super) replies: Vec<Reply>,
    /// The streams that were changed or fetched. They enter the cache in order, so that a simulated run evicts the same
    /// ones each time.
    pub(super) folds: BTreeMap<StreamId, Folded>,
    /// The streams that the cache lacked, as they were before the batch.
    pub(super) fetched: HashMap<StreamId, Folded>,
    /// The values that its new entries bring.
    pub(super) personal: Vec<PersonalValue>,
}

/// What was read from the store for this batch.
struct Fetched {
    by_key: HashMap<String, Entry>,
    /// The values that those entries brought.
    personal: Vec<PersonalValue>,
    folds: HashMap<StreamId, Result<Folded, Unreadable>>,
}

enum Setback {
    Missing(StreamId),
    Answer(SubmitError),
}

struct Attempt<'a> {
    inputs: &'a Inputs<'a>,
    fetched: &'a Fetched,
    time: &'a str,
    decided: Decided,
    /// Where among the replies the entry with this key is.
    by_key: HashMap<&'a str, usize>,
    bytes: usize,
    json: String,
}

impl Inputs<'_> {
    /// Tries the whole batch, fetches all the streams that it missed at once, and tries again. So the number of round
    /// trips depends on how many streams one command names, not on the number of commands.
    pub(super) fn decide(&self, transaction: &dyn Transaction) -> Stored<Decided> {
        let keys: Vec<_> = self.commands.iter().filter_map(|queued| queued.request.key.as_ref()).collect();
        let keyed = transaction.entries_with_keys(&keys)?;
        let personal = values_beside(transaction, &keyed)?;
        let by_key = keyed.into_iter().filter_map(|entry| Some((entry.key.clone()?, entry))).collect();
        let mut fetched = Fetched { by_key, personal, folds: HashMap::new() };
        let time = self.now.to_string();
        loop {
            let (mut decided, missing) = self.attempt(&fetched, &time);
            if missing.is_empty() {
                for (stream, folded) in fetched.folds {
                    if let Ok(folded) = folded {
                        decided.folds.entry(stream.clone()).or_insert_with(|| folded.clone());
                        decided.fetched.insert(stream, folded);
                    }
                }
                return Ok(decided);
            }
            let missing: Vec<_> = missing.iter().collect();
            fetched.folds.extend(states::load(transaction, self.registry, &missing, self.cache.head().position())?);
        }
    }

    fn attempt(&self, fetched: &Fetched, time: &str) -> (Decided, BTreeSet<StreamId>) {
        let decided = Decided {
            head: self.cache.head(),
            replies: Vec::with_capacity(self.commands.len()),
            folds: BTreeMap::new(),
            fetched: HashMap::new(),
            personal: Vec::new(),
        };
        let mut attempt =
            Attempt { inputs: self, fetched, time, decided, by_key: HashMap::new(), bytes: 0, json: String::new() };
        let mut missing = BTreeSet::new();
        for (queued, &seed) in self.commands.iter().zip(self.seeds) {
            match attempt.decide(&queued.request, seed) {
                Ok(committed) => attempt.decided.replies.push(Ok(committed)),
                Err(Setback::Answer(error)) => attempt.decided.replies.push(Err(error)),
                Err(Setback::Missing(stream)) => {
                    missing.insert(stream);
                }
            }
            // The commands after an activation are decided under its version, which the next batch reads.
            if attempt.bytes > MAX_BATCH_BYTES || queued.request.command.command_type.name == Activate::TYPE {
                break;
            }
        }
        (attempt.decided, missing)
    }
}

impl States for Attempt<'_> {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        match self.decided.folds.get(stream).or_else(|| self.inputs.cache.get(stream)) {
            Some(folded) => Ok(folded.clone()),
            None => match self.fetched.folds.get(stream) {
                Some(fetched) => fetched.clone().map_err(Halt::Unreadable),
                None => Err(Halt::Missing(stream.clone())),
            },
        }
    }
}

impl<'a> Attempt<'a> {
    fn decide(&mut self, request: &'a Request, seed: Seed) -> Result<Committed, Setback> {
        let Inputs { registry, cache, now, .. } = *self.inputs;
        let command_type = &request.command.command_type;
        let halted = |halt| match halt {
            Halt::Missing(stream) => Setback::Missing(stream),
            halt => Setback::Answer(SubmitError::from_halt(halt, command_type.name)),
        };
        let outdated = |cause| Setback::Answer(SubmitError::Outdated(cause));
        let not_active = |reason| Setback::Answer(SubmitError::NotActive { reason });

        if let Some(repeat) = self.repeat_of(request) {
            return repeat.map_err(Setback::Answer);
        }
        if let Some(cause) = cache.newer_rules(command_type) {
            return Err(outdated(cause));
        }
        let (rules, mut stored) = cache.hold().admit(&request.command).map_err(not_active)?;
        let context = Context::new(now, rules, seed).sent_by(request.caller.clone());
        for (stream, &expected) in &request.expect {
            let actual = self.folded(stream).map_err(halted)?.version;
            if actual != expected {
                // The error tells a version, which is not for those who may not send the command at all.
                registry.permit(&request.command, self, &context).map_err(halted)?;
                return Err(Setback::Answer(SubmitError::VersionConflict { stream: stream.clone(), expected, actual }));
            }
        }
        let kept = self.keep_values(request, &context, halted)?;
        let mut command = &request.command;
        if let Some(kept) = &kept {
            command = &kept.command;
            (_, stored) = cache.hold().admit(command).map_err(not_active)?;
        }
        let proposal = registry.decide(command, self, context).map_err(halted)?;
        if let Some(cause) = proposal.events.iter().find_map(|event| cache.newer_schema(event)) {
            return Err(outdated(cause));
        }
        cache.hold().admit_events(registry, &proposal.events).map_err(not_active)?;
        let position = self.decided.head.position().next();
        let folds = registry.fold_new(&proposal.events, position, self).map_err(halted)?;
        let mut entry = Entry {
            position,
            hash: Hash::default(),
            time: self.time.to_owned(),
            actor: request.actor.as_ref().map(|actor| actor.as_str().to_owned()),
            caller: Entry::write_caller(&proposal.caller),
            key: request.key.as_ref().map(|key| key.as_str().to_owned()),
            meta: request.meta.as_ref().map(|meta| meta.as_str().to_owned()),
            seed: proposal.seed.map(|seed| seed.to_hex()),
            rules,
            command: stored.into_owned(),
            events: proposal.events,
        };
        entry.hash = entry.hash_after(self.decided.head.hash(), &mut self.json);
        if self.json.len() > Entry::MAX_BYTES {
            let cause = format!("the command's entry would be longer than {} MiB", Entry::MAX_BYTES >> 20);
            return Err(Setback::Answer(Invalid::too_large(cause).into()));
        }

        self.bytes += self.json.len();
        if let Some(key) = &request.key {
            self.by_key.insert(key.as_str(), self.decided.replies.len());
        }
        self.decided.folds.extend(folds);
        self.decided.head = entry.head();
        self.decided.personal.extend(kept.into_iter().flat_map(|kept| kept.values));
        Ok(Committed { entry, is_repeat: false, personal: Default::default() })
    }

    /// Nothing for a command without personal values.
    fn keep_values(
        &self,
        request: &Request,
        context: &Context,
        halted: impl Fn(Halt) -> Setback,
    ) -> Result<Option<Kept>, Setback> {
        if !request.command.brings_values() {
            return Ok(None);
        }
        let drawn = self.inputs.settings.map_or(Ok(Vec::new()), |settings| settings.draw_seeds(1));
        let chance = drawn.map_err(|cause| Setback::Answer(SubmitError::Storage(cause)))?.pop();
        let (position, chance) = (self.decided.head.position().next(), chance.unwrap_or([0; 32].into()));
        self.inputs.registry.keep_values(&request.command, (self, context), position, chance).map(Some).map_err(halted)
    }

    fn repeat_of(&self, request: &Request) -> Option<Reply> {
        let key = request.key.as_ref()?;
        let first = match self.by_key.get(key.as_str()) {
            Some(&index) => &self.decided.replies.get(index)?.as_ref().ok()?.entry,
            None => self.fetched.by_key.get(key.as_str())?,
        };
        if !request.command.repeats(first, self.fetched.personal.iter().chain(&self.decided.personal)) {
            return Some(Err(SubmitError::KeyReused { key: key.clone(), position: first.position }));
        }
        Some(Ok(Committed { entry: first.clone(), is_repeat: true, personal: Default::default() }))
    }
}

impl Decided {
    pub(super) fn new_entries(&self) -> Vec<&Entry> {
        self.replies.iter().flatten().filter(|committed| !committed.is_repeat).map(|new| &new.entry).collect()
    }

    pub(super) fn take_snapshots(&mut self, registry: &Registry, every: u64) -> Vec<Snapshot> {
        let mut snapshots = Vec::new();
        for (stream, folded) in &mut self.folds {
            if folded.since_snapshot >= every {
                folded.since_snapshot = 0;
                snapshots.extend(folded.snapshot(registry, stream));
            }
        }
        snapshots
    }
}
