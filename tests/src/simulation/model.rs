//! What a world must hold and answer. It shares the rules with the engine, and nothing else: it decides one command at
//! a time, keeps every state, and does its own keys, rights, timers, expectations, entries and hashes.

use std::{any::Any, collections::BTreeMap, fmt::Write, sync::Arc};

use serde_json::{Value, json};
use turnlog::{Aggregate, Context, Hash, Head, Position, Seed, StreamId, Timestamp, Viewer, character, duel, game};
use turnlog_runtime::{Folded, Halt, Registry, States, StoredEvent};

use super::{agenda::Agenda, callers::Sender};

/// A command with what its caller says about it.
#[derive(Debug, Clone)]
pub(super) struct Order {
    pub(super) command: Value,
    pub(super) sender: Sender,
    pub(super) key: Option<String>,
    pub(super) expect: Option<(StreamId, u64)>,
    /// False if it was spoiled on purpose.
    pub(super) is_valid: bool,
}

impl Order {
    pub(super) fn to_json(&self) -> String {
        let mut json = self.command.clone();
        json["key"] = json!(self.key);
        json["expect"] = self.expect.as_ref().map(|(stream, version)| json!({stream.as_str(): version})).into();
        json.to_string()
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) position: Position,
    command: String,
    pub(super) events: Vec<StoredEvent>,
}

#[derive(Debug)]
pub(super) enum Answer {
    New(Arc<Entry>),
    Repeat(Arc<Entry>),
    Refused(String),
    Invalid,
}

#[derive(Clone)]
pub(super) struct Model {
    registry: Arc<Registry>,
    folds: BTreeMap<StreamId, Folded>,
    by_key: BTreeMap<String, Arc<Entry>>,
    head: Head,
    last_changed: Vec<StreamId>,
    pub(super) agenda: Agenda,
}

impl States for Model {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        Ok(self.folds.get(stream).cloned().unwrap_or_default())
    }
}

impl Model {
    pub(super) fn new() -> Self {
        let mut registry = Registry::default();
        registry.add_rules::<game::Rules>();
        registry.add_rules::<character::Rules>();
        registry.add_rules::<duel::Rules>();
        let (folds, by_key, head, last_changed, agenda) = Default::default();
        Self { registry: Arc::new(registry), folds, by_key, head, last_changed, agenda }
    }

    pub(super) fn head(&self) -> Head {
        self.head
    }

    pub(super) fn streams(&self) -> impl ExactSizeIterator<Item = &StreamId> {
        self.folds.keys()
    }

    /// The streams of the last entry that has events.
    pub(super) fn last_changed(&self) -> &[StreamId] {
        &self.last_changed
    }

    pub(super) fn version(&self, stream: &StreamId) -> u64 {
        self.folds.get(stream).map_or(0, |folded| folded.version.get())
    }

    pub(super) fn view<A: Aggregate>(&self, id: &str) -> Option<A::View> {
        let state = self.folds.get(&StreamId::from_stored(&[A::KIND, id].join("/")))?.state.as_deref()?;
        Some((state as &dyn Any).downcast_ref::<A>()?.view(&Viewer::Public))
    }

    pub(super) fn view_as_json(&self, stream: &StreamId) -> String {
        self.folds[stream].state.as_ref().unwrap().view_as_json(&Viewer::Public).unwrap().to_string()
    }

    pub(super) fn submit(&mut self, order: &Order, now: Timestamp, seed: Seed) -> Answer {
        if !order.is_valid {
            return Answer::Invalid;
        }
        let command = self.registry.request_from_json(&order.command.to_string(), 1).unwrap().command;
        let refused = |code: &str| Answer::Refused(code.to_owned());
        let key = order.key.as_ref().map(|key| order.sender.stored_key(key));
        if let Some(first) = key.as_ref().and_then(|key| self.by_key.get(key)) {
            return if first.command == command.json { Answer::Repeat(first.clone()) } else { refused("key_reused") };
        }
        let sender = match order.sender.admit(&order.command, self) {
            Ok(sender) => sender,
            Err(code) => return refused(code),
        };
        if order.expect.as_ref().is_some_and(|(stream, version)| self.version(stream) != *version) {
            return refused("version_conflict");
        }
        // As the host, so that the engine's check of rights has no say here.
        let rules = command.command_type.rules_version;
        let proposal = match self.registry.decide(&command, self, Context::new(now, rules, seed)) {
            Ok(proposal) => proposal,
            Err(Halt::Refused(refusal)) => return refused(refusal.code()),
            Err(Halt::NotFound(_)) => return refused("not_found"),
            Err(Halt::AlreadyExists(_)) => return refused("already_exists"),
            Err(defect) => panic!("{order:?}: {defect}"),
        };
        let position = self.head.position().next();
        let entry = Arc::new(Entry { position, command: command.json, events: proposal.events });
        let changed = self.registry.fold_new(&entry.events, position, self).unwrap();
        if !changed.is_empty() {
            self.last_changed = changed.iter().map(|(stream, _)| stream.clone()).collect();
        }
        self.folds.extend(changed);
        entry.events.iter().for_each(|event| self.agenda.note(event, now));
        self.by_key.extend(key.clone().map(|key| (key, entry.clone())));

        let mut json = format!(r#"{{"position":{position},"time":"{now}"{sender}"#);
        json.extend(key.iter().map(|key| format!(r#","key":"{key}""#)));
        json.extend(proposal.seed.map(|seed| format!(r#","seed":"{}""#, seed.to_hex())));
        let events: Vec<_> = entry.events.iter().map(as_in_an_entry).collect();
        write!(json, r#","rules":{rules},"command":{},"events":[{}]}}"#, entry.command, events.join(",")).unwrap();
        self.head = Head::new(position, Hash::of(&[self.head.hash().as_bytes(), json.as_bytes()]));
        Answer::New(entry)
    }
}

fn as_in_an_entry(StoredEvent { stream, version, event_type, schema, data }: &StoredEvent) -> String {
    format!(r#"{{"stream":"{stream}","version":{version},"type":"{event_type}","schema":{schema},"data":{data}}}"#)
}
