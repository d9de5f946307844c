//! A world in memory without a log or a store, on which the test kit and simulations play.

use std::{collections::BTreeMap, sync::Arc};

use turnlog_core::{Caller, Context, Due, Hash, Name, Position, Seed, StreamId, Timestamp, erased::PersonalValues};

use crate::{Folded, Halt, Kept, MatchState, PersonalValue, Proposal, Registry, Request, States, StoredEvent};

/// 2026-01-01T00:00:00Z.
const START: i64 = 1_767_225_600_000_000;

#[derive(Debug, Clone)]
pub struct Sandbox {
    pub registry: Arc<Registry>,
    pub streams: BTreeMap<StreamId, Folded>,
    pub position: Position,
    /// It stands still until it is moved.
    pub now: Timestamp,
    /// In place of each rule set's newest.
    pub rules_version: Option<u32>,
    /// What the commands that were submitted have brought.
    pub personal: Vec<PersonalValue>,
}

/// What comes next in a match that nobody interferes with.
#[derive(Debug)]
pub enum Next {
    Over,
    /// One of these seats moves.
    Seats(Vec<Name>),
    /// The clock goes on to this timer, which is of any stream.
    Timer(StreamId, Due),
    /// It has neither a move nor a timer.
    Nothing,
}

impl States for Sandbox {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        Ok(self.streams.get(stream).cloned().unwrap_or_default())
    }
}

impl Sandbox {
    pub fn new(registry: Arc<Registry>) -> Self {
        let now = Timestamp::from_unix_micros(START);
        Self {
            registry,
            streams: BTreeMap::new(),
            position: Position::ZERO,
            now,
            rules_version: None,
            personal: Vec::new(),
        }
    }

    /// Decides, and changes nothing. A request's key and expectations play no part.
    pub fn propose(&self, request: &Request, seed: Seed) -> Result<Proposal, Halt> {
        Ok(self.decide(request, seed)?.0)
    }

    fn decide(&self, request: &Request, seed: Seed) -> Result<(Proposal, Vec<PersonalValue>), Halt> {
        let rules_version = self.rules_version.unwrap_or(request.command.command_type.rules_version);
        let context = Context::new(self.now, rules_version, seed).sent_by(request.caller.clone());
        if !request.command.brings_values() {
            return Ok((self.registry.decide(&request.command, self, context)?, Vec::new()));
        }
        // Nothing here is stored, so the salts need not be secret.
        let Kept { command, values } =
            self.registry.keep_values(&request.command, (self, &context), self.position.next(), seed)?;
        Ok((self.registry.decide(&command, self, context)?, values))
    }

    pub fn append(&mut self, events: &[StoredEvent]) -> Result<(), Halt> {
        let changed = self.registry.fold_new(events, self.position.next(), self)?;
        self.streams.extend(changed);
        self.position = self.position.next();
        Ok(())
    }

    pub fn submit(&mut self, request: &Request, seed: Seed) -> Result<Vec<StoredEvent>, Halt> {
        let (Proposal { events, .. }, values) = self.decide(request, seed)?;
        self.append(&events)?;
        self.personal.extend(values);
        Ok(events)
    }

    pub fn personal_values(&self) -> PersonalValues {
        let kept = |value: &PersonalValue| Some((value.handle()?, Some(value.value.as_str().into())));
        PersonalValues(self.personal.iter().filter_map(kept).collect())
    }

    pub fn as_match(&self, stream: &StreamId) -> Result<MatchState<'_>, Halt> {
        let found =
            self.streams.get_key_value(stream).and_then(|(stream, folded)| self.registry.as_match(stream, folded));
        found.ok_or_else(|| Halt::NotFound(stream.clone()))
    }

    /// The match that has changed last, of those that are running, or else of all.
    pub fn latest_match(&self) -> Option<StreamId> {
        let matches = self.streams.iter().filter_map(|(stream, folded)| {
            let is_over = self.registry.as_match(stream, folded)?.outcome().is_ok_and(|outcome| outcome.is_some());
            Some((!is_over, folded.position, stream))
        });
        matches.max().map(|(.., stream)| stream.clone())
    }

    /// The timer of any stream that falls due first.
    pub fn next_timer(&self) -> Result<Option<(StreamId, Due)>, Halt> {
        let mut timers = Vec::new();
        for (stream, folded) in &self.streams {
            if let Some(due) = self.registry.due(stream, folded)? {
                timers.push((stream.clone(), due));
            }
        }
        Ok(timers.into_iter().min_by_key(|(_, due)| due.time()))
    }

    /// Moves the clock on to `due`, if that is later, and gives the request that its timer sends.
    pub fn reach(&mut self, stream: &StreamId, due: &Due) -> Result<Request, Halt> {
        self.now = self.now.max(due.time().unwrap_or_default());
        let request = self.registry.request_for(due.command(), None);
        let request =
            request.map_err(|cause| Halt::Bug(format!("the timer of {stream} has an invalid command: {cause}")))?;
        Ok(Request { caller: Caller::timer_of(stream.clone()), ..request })
    }

    /// Seats move without delay, so a timer comes first only if it is due already.
    pub fn next_in(&self, stream: &StreamId) -> Result<Next, Halt> {
        let state = self.as_match(stream)?;
        if state.outcome()?.is_some() {
            return Ok(Next::Over);
        }
        let mut seats = Vec::new();
        for place in state.seats()? {
            if state.is_up_to(place.name())? {
                seats.push(place.name().clone());
            }
        }
        Ok(match self.next_timer()? {
            Some((stream, due)) if seats.is_empty() || due.time() <= Some(self.now) => Next::Timer(stream, due),
            _ if seats.is_empty() => Next::Nothing,
            _ => Next::Seats(seats),
        })
    }
}

/// Seeds that follow from a few numbers.
#[derive(Debug, Clone)]
pub struct Chance(Hash);

impl Chance {
    pub fn new(numbers: &[u64]) -> Self {
        Self(Hash::of(&[&numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<_>>()]))
    }

    pub fn seed(&mut self) -> Seed {
        self.0 = Hash::of(&[self.0.as_bytes()]);
        // A second hash, so that one seed does not tell the next.
        Seed::from(*Hash::of(&[b"seed", self.0.as_bytes()]).as_bytes())
    }

    /// A number from 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        Context::new(Timestamp::default(), 1, self.seed()).roll(count.try_into().unwrap_or(u32::MAX)) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
