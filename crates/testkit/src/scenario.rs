use std::{any::Any, collections::BTreeMap, time::Duration};

use serde::Serialize;
use turnlog_core::{
    Aggregate, Command, Context, Hash, IntoId, Invalid, Position, Projection, RuleSet, Seed, StreamId, Timestamp,
    Viewer,
};
use turnlog_runtime::{Entry, Folded, Halt, Registry, Request, States, StoredEvent};

use crate::{
    Outcome, ReadModel,
    difference::{assert_same, or_fail, to_json, trimmed_to},
};

/// 2026-01-01T00:00:00Z.
const START: i64 = 1_767_225_600_000_000;

#[derive(Debug, Default)]
struct Streams(BTreeMap<StreamId, Folded>);

impl States for Streams {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        Ok(self.0.get(stream).cloned().unwrap_or_default())
    }
}

/// A small world in memory, whose clock stands still until it is moved and whose dice always fall the same way.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) registry: Registry,
    pub(crate) log: Vec<Entry>,
    streams: Streams,
    now: Timestamp,
    seed: Option<Seed>,
    rules_version: Option<u32>,
}

impl Scenario {
    /// An empty world with the rule set `R`, at the start of 2026.
    #[track_caller]
    pub fn new<R: RuleSet>() -> Self {
        Self {
            registry: Registry::default(),
            log: Vec::new(),
            streams: Streams::default(),
            now: Timestamp::from_unix_micros(START),
            seed: None,
            rules_version: None,
        }
        .with_rules::<R>()
    }

    /// Adds another rule set.
    #[track_caller]
    #[must_use]
    pub fn with_rules<R: RuleSet>(mut self) -> Self {
        self.registry.add_rules::<R>();
        or_fail(self.registry.check(), "the rules cannot be registered");
        self
    }

    /// Given that `events` happened to the aggregate `id`.
    #[track_caller]
    pub fn given_events<A: Aggregate>(
        &mut self,
        id: impl IntoId<A>,
        events: impl IntoIterator<Item = A::Event>,
    ) -> &mut Self {
        let stream = StreamId::from(or_fail(id.into_id(), "the given id is invalid"));
        let kind = or_fail(self.registry.require_kind(A::KIND), "the given aggregate is not registered");
        let mut version = self.streams.0.get(&stream).map(|folded| folded.version).unwrap_or_default();
        let mut stored = Vec::new();
        for event in events {
            version = version.next();
            stored.push(or_fail(kind.encode(&event, stream.clone(), version), "a given event cannot be stored"));
        }
        or_fail(self.append(stored), "a given event is impossible");
        self
    }

    /// Given that an earlier release stored the event `variant` for `id`, in this `schema` and with this `data`, such as
    /// a `json!` value. It is read as a world would read it, through [`Event::upcast`](turnlog_core::Event::upcast).
    #[track_caller]
    pub fn given_stored<A: Aggregate>(
        &mut self,
        id: impl IntoId<A>,
        variant: &str,
        schema: u32,
        data: impl ToString,
    ) -> &mut Self {
        let stream = StreamId::from(or_fail(id.into_id(), "the given id is invalid"));
        let version = self.streams.0.get(&stream).map(|folded| folded.version).unwrap_or_default().next();
        let event_type = format!("{}.{variant}", A::KIND);
        let stored = StoredEvent { stream, version, event_type, schema, data: data.to_string() };
        or_fail(self.append(vec![stored]), "a given event is impossible");
        self
    }

    /// Given that `command` was accepted.
    #[track_caller]
    pub fn given<C: Command>(&mut self, command: C) -> &mut Self {
        self.when(command).then_accepted();
        self
    }

    /// Given that the command with this JSON form, such as a `json!` value, was accepted.
    #[track_caller]
    pub fn given_json(&mut self, command: impl ToString) -> &mut Self {
        self.when_json(command).then_accepted();
        self
    }

    /// Lets time pass.
    pub fn wait(&mut self, duration: Duration) -> &mut Self {
        self.now = self.now.plus(duration);
        self
    }

    /// What the clock shows.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// Gives the next command this seed.
    pub fn seeded(&mut self, seed: Seed) -> &mut Self {
        self.seed = Some(seed);
        self
    }

    /// Decides the commands from here on under this version of their rules, as a replay of old entries does.
    pub fn under_rules(&mut self, version: u32) -> &mut Self {
        self.rules_version = Some(version);
        self
    }

    /// Decides `command`. If it is accepted, its events become part of the scenario.
    pub fn when<C: Command>(&mut self, command: C) -> Outcome<'_> {
        self.decide(self.registry.request(&command))
    }

    /// Decides the command with this JSON form, such as a `json!` value.
    pub fn when_json(&mut self, command: impl ToString) -> Outcome<'_> {
        self.decide(self.registry.request_from_json(&command.to_string(), 1))
    }

    /// The aggregate `id` as the public sees it.
    #[track_caller]
    pub fn view<A: Aggregate>(&self, id: impl IntoId<A>) -> A::View {
        self.view_as(id, &Viewer::Public)
    }

    /// The aggregate `id` as `viewer` sees it.
    #[track_caller]
    pub fn view_as<A: Aggregate>(&self, id: impl IntoId<A>, viewer: &Viewer) -> A::View {
        let id = or_fail(id.into_id(), "the id is invalid");
        let folded = self.streams.0.get(id.stream());
        // A state that does not survive a snapshot would otherwise go unnoticed until a stream grows long.
        let restored =
            folded.map(|folded| Folded::restore(&self.registry, &folded.snapshot(&self.registry, id.stream())?));
        let restored = or_fail(restored.ok_or(id.stream()), "there is no such stream");
        let state = restored.and_then(|folded| folded.state);
        let state = state.as_deref().and_then(|state| (state as &dyn Any).downcast_ref::<A>());
        or_fail(state.ok_or(id.stream()), "the state does not read back as it is serialized").view(viewer)
    }

    /// Then the public view of `id` has the members of `expected`, such as a `json!` value. It may have more.
    #[track_caller]
    pub fn then_shows<A: Aggregate>(&self, id: impl IntoId<A>, expected: impl Serialize) -> &Self {
        let expected = to_json(&expected);
        assert_same("the states", &expected, &trimmed_to(&expected, &to_json(&self.view::<A>(id))));
        self
    }

    /// Runs the projection `P` over everything that has happened.
    #[track_caller]
    pub fn project<P: Projection>(&self) -> ReadModel {
        ReadModel::of::<P>(self)
    }

    fn decide(&mut self, request: Result<Request, Invalid>) -> Outcome<'_> {
        let result = request.map(|Request { command, .. }| {
            let by_position = || Seed::from(*Hash::of(&[&(self.log.len() as u64).to_be_bytes()]).as_bytes());
            let rules_version = self.rules_version.unwrap_or(command.command_type.rules_version);
            let context = Context::new(self.now, rules_version, self.seed.unwrap_or_else(by_position));
            self.seed = None;
            self.append(self.registry.decide(&command, &self.streams, context)?.events)
        });
        Outcome { scenario: self, result }
    }

    fn append(&mut self, events: Vec<StoredEvent>) -> Result<(), Halt> {
        let position = Position::new(self.log.len() as u64).next();
        self.streams.0.extend(self.registry.fold_new(&events, position, &self.streams)?);
        self.log.push(Entry { position, time: self.now.to_string(), events, ..Entry::default() });
        Ok(())
    }
}
