use std::{any::Any, sync::Arc, time::Duration};

use serde::Serialize;
use turnlog_core::{
    Aggregate, Caller, Command, Hash, IntoId, Invalid, Match, Name, PlayerId, Projection, RuleSet, Seed, StreamId,
    Timestamp, Viewer,
    erased::{handles_in, has_handles},
};
use turnlog_runtime::{Entry, Folded, Halt, Registry, Request, Sandbox, Situation, States, StoredEvent};

use crate::{
    Outcome, ReadModel, SelfPlay,
    difference::{ROLLED_AND_REFUSED, assert_same, or_fail, to_json, trimmed_to},
};

const MOST_TIMERS: usize = 100_000;

/// A small world in memory, whose clock stands still until it is moved and whose dice always fall the same way.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) world: Sandbox,
    pub(crate) log: Vec<Entry>,
    /// The steps so far, which self-play repeats with other dice for each of its matches.
    pub(crate) steps: Vec<Step>,
    rule_sets: Vec<fn(&mut Registry)>,
    seed: Option<Seed>,
    caller: Caller,
}

/// One entry of a [`Scenario`].
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) now: Timestamp,
    /// Nothing for events that were given.
    pub(crate) request: Option<Request>,
    /// The command's seed, if the test chose one.
    pub(crate) seed: Option<Seed>,
}

impl Scenario {
    /// An empty world with the rule set `R`, at the start of 2026.
    #[track_caller]
    pub fn new<R: RuleSet>() -> Self {
        let (log, steps, rule_sets, seed, caller) = Default::default();
        Self { world: Sandbox::new(Arc::default()), log, steps, rule_sets, seed, caller }.with_rules::<R>()
    }

    /// Adds another rule set.
    #[track_caller]
    #[must_use]
    pub fn with_rules<R: RuleSet>(mut self) -> Self {
        self.rule_sets.push(Registry::add_rules::<R>);
        let mut registry = Registry::default();
        for add in &self.rule_sets {
            add(&mut registry);
        }
        or_fail(registry.check(), "the rules cannot be registered");
        self.world.registry = Arc::new(registry);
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
        let kind = or_fail(self.world.registry.require_kind(A::KIND), "the given aggregate is not registered");
        let mut version = self.world.streams.get(&stream).map(|folded| folded.version).unwrap_or_default();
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
        let version = self.world.streams.get(&stream).map(|folded| folded.version).unwrap_or_default().next();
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

    /// Lets time pass while no program keeps time, so that no timer fires.
    pub fn wait(&mut self, duration: Duration) -> &mut Self {
        self.world.now = self.world.now.plus(duration);
        self
    }

    /// Lets time pass, and sends the command of each [timer](turnlog_core::Timed) that falls due, at its time. Each must be
    /// accepted.
    #[track_caller]
    pub fn keep_time(&mut self, duration: Duration) -> &mut Self {
        let until = self.world.now.plus(duration);
        for _ in 0..MOST_TIMERS {
            let next = or_fail(self.world.next_timer(), "a timer failed");
            let Some((stream, due)) = next.filter(|(_, due)| due.time() <= Some(until)) else {
                self.world.now = until;
                return self;
            };
            let sent = self.world.reach(&stream, &due).and_then(|request| self.submit(request));
            or_fail(sent, &format!("the timer of {stream} was not accepted"));
        }
        panic!("{MOST_TIMERS} timers have fired, and another is due")
    }

    /// Has the next command come from `caller`, with that caller's rights, and not from the host.
    pub fn sent_by(&mut self, caller: impl Into<Caller>) -> &mut Self {
        self.caller = caller.into();
        self
    }

    /// Erases the [`Personal`](turnlog_core::Personal) values of `player`, as a world does that forgets them.
    pub fn forget(&mut self, player: &PlayerId) -> &mut Self {
        self.world.personal.retain(|value| value.player != player.as_str());
        self
    }

    /// What the clock shows.
    pub fn now(&self) -> Timestamp {
        self.world.now
    }

    /// Gives the next command this seed.
    pub fn seeded(&mut self, seed: Seed) -> &mut Self {
        self.seed = Some(seed);
        self
    }

    /// Decides the commands from here on under this version of their rules, as a replay of old entries does.
    pub fn under_rules(&mut self, version: u32) -> &mut Self {
        self.world.rules_version = Some(version);
        self
    }

    /// Decides `command`. If it is accepted, its events become part of the scenario.
    #[track_caller]
    pub fn when<C: Command>(&mut self, command: C) -> Outcome<'_> {
        self.decide(self.world.registry.request(&command))
    }

    /// Decides the command with this JSON form, such as a `json!` value.
    #[track_caller]
    pub fn when_json(&mut self, command: impl ToString) -> Outcome<'_> {
        self.decide(self.world.registry.request_from_json(&command.to_string(), 1))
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
        let folded = self.world.streams.get(id.stream());
        // A state that does not survive a snapshot would otherwise go unnoticed until a stream grows long.
        let restored = folded
            .map(|folded| Folded::restore(&self.world.registry, &folded.snapshot(&self.world.registry, id.stream())?));
        let restored = or_fail(restored.ok_or(id.stream()), "there is no such stream");
        let state = restored.and_then(|folded| folded.state);
        let state = state.as_deref().and_then(|state| (state as &dyn Any).downcast_ref::<A>());
        let state = or_fail(state.ok_or(id.stream()), "the state does not read back as it is serialized");
        let (mut values, json) = (self.world.personal_values(), serde_json::to_string(state).unwrap_or_default());
        if !has_handles(&json) {
            return state.view(viewer);
        }
        for handle in handles_in(&json) {
            values.0.entry(handle).or_default();
        }
        or_fail(values.fill(state).ok_or(id.stream()), "the state cannot hold its personal values").view(viewer)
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

    /// How the match `id` stands for its seat `name`: its view and moves, whose move it is, the clock and the outcome.
    #[track_caller]
    pub fn situation<A: Match>(&self, id: impl IntoId<A>, name: &str) -> Situation {
        let stream = StreamId::from(or_fail(id.into_id(), "the id is invalid"));
        let places = or_fail(self.world.registry.places(&stream, &self.world), "the match has no seats");
        let place = places.iter().find(|place| Name::new(name).is_ok_and(|name| name == *place.name()));
        let name = or_fail(place.ok_or(name), "the match has no such seat").name();
        let situation =
            self.world.folded(&stream).and_then(|folded| self.world.registry.situation(&stream, &folded, Some(name)));
        or_fail(situation, "the rules failed").showing(&self.world.personal_values())
    }

    /// Lets random seats play the scenario's match to its end, many times over, in search of mistakes in the rules.
    pub fn self_play(&self) -> SelfPlay<'_> {
        SelfPlay::new(self)
    }

    #[track_caller]
    fn decide(&mut self, request: Result<Request, Invalid>) -> Outcome<'_> {
        let caller = std::mem::take(&mut self.caller);
        let result = request.map(|request| self.submit(Request { caller, ..request }));
        if let Ok(Err(Halt::RefusedAfterRoll(refusal))) = &result {
            panic!("{ROLLED_AND_REFUSED}: {refusal}");
        }
        Outcome { scenario: self, result }
    }

    fn submit(&mut self, request: Request) -> Result<(), Halt> {
        let by_position = Seed::from(*Hash::of(&[&(self.log.len() as u64).to_be_bytes()]).as_bytes());
        let seed = self.seed.take();
        let events = self.world.submit(&request, seed.unwrap_or(by_position))?;
        self.note(events, Some(request), seed);
        Ok(())
    }

    fn append(&mut self, events: Vec<StoredEvent>) -> Result<(), Halt> {
        self.world.append(&events)?;
        self.note(events, None, None);
        Ok(())
    }

    fn note(&mut self, events: Vec<StoredEvent>, request: Option<Request>, seed: Option<Seed>) {
        let Sandbox { position, now, .. } = self.world;
        self.log.push(Entry { position, time: now.to_string(), events, ..Entry::default() });
        self.steps.push(Step { now, request, seed });
    }
}
