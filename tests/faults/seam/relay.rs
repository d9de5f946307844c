//! Ann and Bob pass a baton. Whoever holds it at the deadline drops it. Its timer can have a bug.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnlog::{
    Aggregate, Changes, Command, Context, Due, Event, Id, Impossible, LoadError, Loaded, Loader, Match, MatchOutcome,
    Moves, Name, Place, PlayerId, Registrar, RuleSet, Seat, Senders, StreamId, Timed, Timer, Timestamp, Vacant, Viewer,
    World, WorldBuilder,
};
use turnlog_tests::{Clock, Site, eventually};

use crate::support::submit;

pub(super) const PASSES: u32 = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Bug {
    #[default]
    None,
    Refused,
    ChangesNothing,
    StaysDue,
    /// Each firing sets the deadline to its own time.
    RestartsAtOnce,
    Panics,
    /// Nobody is waited for, and the baton can be passed for ever.
    Idles,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RelayEvent {
    Opened { deadline: Timestamp, bug: Bug },
    Passed { deadline: Timestamp },
    Cheered { by: Option<PlayerId> },
    Dropped {},
}

impl Event for RelayEvent {
    fn describe(&self) -> String {
        format!("{self:?}")
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Relay {
    id: Id<Relay>,
    pub(super) passes: u32,
    pub(super) drops: u32,
    deadline: Timestamp,
    bug: Bug,
}

impl Relay {
    fn holder(&self) -> Name {
        Name::literal(["Ann", "Bob"][self.passes as usize % 2])
    }
}

impl Aggregate for Relay {
    const KIND: &'static str = "relay";
    type Event = RelayEvent;
    type View = Self;

    fn begin_with_id(id: &Id<Self>, event: &RelayEvent) -> Result<Self, Impossible> {
        let &RelayEvent::Opened { deadline, bug } = event else { return Err(Impossible::new("it is not open")) };
        Ok(Self { id: id.clone(), passes: 0, drops: 0, deadline, bug })
    }

    fn evolve(&mut self, event: &RelayEvent) -> Result<(), Impossible> {
        match *event {
            RelayEvent::Passed { deadline } => (self.passes, self.deadline) = (self.passes + 1, deadline),
            RelayEvent::Dropped {} => self.drops += 1,
            RelayEvent::Opened { .. } | RelayEvent::Cheered { .. } => {}
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

impl Match for Relay {
    fn seats(&self) -> Vec<Place> {
        [("Ann", "p1"), ("Bob", "p2")].map(|(name, id)| Place::new(Name::literal(name)).held_by(player(id))).into()
    }

    fn waiting_for(&self) -> Vec<Name> {
        if self.bug == Bug::Idles { Vec::new() } else { vec![self.holder()] }
    }

    fn moves(view: &Self, seat: &Seat) -> Moves {
        let pass = Pass { relay: view.id.clone(), seat: seat.name().clone() };
        (*seat.name() == view.holder()).then_some(pass).into_iter().collect()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        let is_endless = matches!(self.bug, Bug::StaysDue | Bug::RestartsAtOnce | Bug::Idles);
        (!is_endless && (self.passes == PASSES || self.drops > 0)).then(MatchOutcome::cancelled)
    }
}

impl Timed for Relay {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        assert!(self.bug != Bug::Panics, "no clock");
        self.outcome().is_none().then(|| Due::at(self.deadline, Expire { relay: id.clone() }))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(super) enum Refusal {
    #[error("not now")]
    NotNow,
}

fn in_a_minute(context: &Context) -> Timestamp {
    context.now().plus(Duration::from_secs(60))
}

#[derive(Serialize, Deserialize)]
struct Open {
    relay: Id<Relay>,
    #[serde(default)]
    bug: Bug,
}

impl Command for Open {
    const TYPE: &'static str = "relay.open";
    type Rules = Relays;
    type Scene = Vacant<Relay>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.relay)
    }

    fn decide(&self, relay: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(relay, [RelayEvent::Opened { deadline: in_a_minute(context), bug: self.bug }]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pass {
    pub(super) relay: Id<Relay>,
    pub(super) seat: Name,
}

impl Command for Pass {
    const TYPE: &'static str = "relay.pass";
    type Rules = Relays;
    type Scene = Loaded<Relay>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.relay, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.relay)
    }

    fn decide(&self, relay: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        if relay.outcome().is_some() || relay.holder() != self.seat {
            return Err(Refusal::NotNow);
        }
        Ok(Changes::to(relay, [RelayEvent::Passed { deadline: in_a_minute(context) }]))
    }
}

/// It looks at no clock, so only the engine keeps it from coming early or twice.
#[derive(Serialize, Deserialize)]
struct Expire {
    relay: Id<Relay>,
}

impl Command for Expire {
    const TYPE: &'static str = "relay.expire";
    type Rules = Relays;
    type Scene = Loaded<Relay>;

    fn senders(&self, _: u32) -> Senders {
        Senders::role("support")
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.relay)
    }

    fn decide(&self, relay: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        match relay.bug {
            Bug::RestartsAtOnce => Ok(Changes::to(relay, [RelayEvent::Passed { deadline: context.now() }])),
            Bug::Refused => Err(Refusal::NotNow),
            Bug::ChangesNothing => Ok(Changes::none()),
            _ => Ok(Changes::to(relay, [RelayEvent::Dropped {}])),
        }
    }
}

/// A seat at `from` cheers the relay `to`.
#[derive(Serialize, Deserialize)]
struct Cheer {
    from: Id<Relay>,
    to: Id<Relay>,
    #[serde(default)]
    loudly: bool,
}

impl Command for Cheer {
    const TYPE: &'static str = "relay.cheer";
    type Rules = Relays;
    type Scene = Loaded<Relay>;

    fn senders(&self, _: u32) -> Senders {
        let seats = Senders::any_seat(&self.from);
        if self.loudly { seats.beyond_the_match().or(Senders::player(&player("fan"))) } else { seats }
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.to)
    }

    fn decide(&self, relay: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(relay, [RelayEvent::Cheered { by: context.caller().player().cloned() }]))
    }
}

pub(super) struct Relays;

impl RuleSet for Relays {
    const NAME: &'static str = "relay";
    const VERSION: u32 = 1;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Relay>().timed::<Relay>();
        rules.command::<Open>().command::<Pass>().command::<Expire>().command::<Cheer>();
    }
}

pub(super) fn relays(clock: &Clock) -> WorldBuilder {
    clock.drive(Site::builder()).rules::<Relays>()
}

pub(super) fn player(id: &str) -> PlayerId {
    PlayerId::new(id).unwrap()
}

pub(super) fn stream(id: &str) -> StreamId {
    StreamId::new("relay", id).unwrap()
}

pub(super) fn seat(id: &str, name: &'static str) -> Seat {
    Seat::new(stream(id), Name::literal(name))
}

pub(super) async fn open(world: &World, id: &str, bug: Bug) {
    submit(world, json!({"type": "relay.open", "relay": id, "bug": bug})).await.unwrap();
}

pub(super) fn pass(id: &str, seat: &str) -> Value {
    json!({"type": "relay.pass", "relay": id, "seat": seat})
}

pub(super) async fn state(world: &World, id: &str) -> Relay {
    world.state::<Relay>(id).await.unwrap().into_view()
}

pub(super) async fn timers(world: &World) -> Vec<Timer> {
    world.timers(usize::MAX).await.unwrap()
}

pub(super) async fn until(holds: impl AsyncFn() -> bool) {
    eventually(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}
