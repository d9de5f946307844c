//! A toy game: guess the room's secret number. Anybody may look on in a hall, and nobody in a den.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnlog::{
    Aggregate, AnyRefusal, Changes, Command, Context, Event, Id, Impossible, Live, LiveUpdate, LoadError, Loaded,
    Loader, Lookup, Match, MatchOutcome, Moves, Name, Owned, Place, PlayerId, Registrar, RuleSet, Seat, Secret,
    Senders, StreamId, Submission, Viewer, World, WorldBuilder,
};
use turnlog_tests::{Site, eventually};

pub(super) const NUMBER: u32 = 77;

/// By room, how often the rules were asked for a view, and to fold an event.
static CALLS: Mutex<BTreeMap<String, Calls>> = Mutex::new(BTreeMap::new());

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Calls {
    pub(super) views: usize,
    pub(super) folds: usize,
}

pub(super) struct Parlour;

impl RuleSet for Parlour {
    const NAME: &'static str = "parlour";
    const VERSION: u32 = 1;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Hall>().matches::<Den>().owned::<Purse>();
        rules.command::<Record<Hall>>().command::<Record<Den>>().command::<Record<Purse>>();
        rules.command::<Guess<false>>().command::<Guess<true>>();
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(super) enum Refusal {
    #[error("{guess} is too high")]
    TooHigh { guess: u32, number: Secret<u32> },
    #[error("the room is closed")]
    Closed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    Opened { number: Secret<u32> },
    Seated { seat: Name, player: Option<PlayerId> },
    Guessed { guess: u32, roll: u32 },
    Closed,
    Reopened,
}

impl Event for Change {
    fn describe(&self) -> String {
        format!("{self:?}")
    }
}

/// One type stands for all three kinds. A purse belongs to whoever has its first seat.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Room<const KIND: usize> {
    id: Id<Self>,
    number: u32,
    seats: BTreeMap<Name, Option<PlayerId>>,
    guess: u32,
    is_closed: bool,
}

pub(super) type Hall = Room<0>;
pub(super) type Den = Room<1>;
pub(super) type Purse = Room<2>;

#[derive(Serialize)]
pub(super) struct RoomView {
    room: String,
    guess: u32,
    /// Only the seat `dealer` sees it.
    number: Option<u32>,
}

impl<const KIND: usize> Aggregate for Room<KIND> {
    const KIND: &'static str = ["hall", "den", "purse"][KIND];
    type Event = Change;
    type View = RoomView;

    fn begin_with_id(id: &Id<Self>, event: &Change) -> Result<Self, Impossible> {
        let Change::Opened { number } = event else { return Err(Impossible::new("it is not open")) };
        Ok(Self { id: id.clone(), number: *number.require()?, seats: BTreeMap::new(), guess: 0, is_closed: false })
    }

    fn evolve(&mut self, event: &Change) -> Result<(), Impossible> {
        CALLS.lock().entry(self.id.to_string()).or_default().folds += 1;
        match event {
            Change::Opened { .. } => return Err(Impossible::new("it is open")),
            Change::Seated { seat, player } => drop(self.seats.insert(seat.clone(), player.clone())),
            Change::Guessed { guess, .. } => self.guess = *guess,
            Change::Closed => self.is_closed = true,
            Change::Reopened => self.is_closed = false,
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> RoomView {
        CALLS.lock().entry(self.id.to_string()).or_default().views += 1;
        assert_ne!(self.guess, 13, "this view has a bug");
        let is_dealer = viewer.may_see(&self.id, &"dealer".parse().unwrap());
        RoomView { room: self.id.to_string(), guess: self.guess, number: is_dealer.then_some(self.number) }
    }
}

impl<const KIND: usize> Match for Room<KIND> {
    const SPECTATORS: bool = KIND == 0;

    fn seats(&self) -> Vec<Place> {
        self.seats.iter().map(|(seat, player)| Place::new(seat.clone()).held_by(player.clone())).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.seats.keys().cloned().collect()
    }

    fn moves(view: &RoomView, seat: &Seat) -> Moves {
        Moves::none().and([Guess::<false>::new(&view.room, seat.name().as_str(), view.guess + 1)])
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        self.is_closed.then(MatchOutcome::cancelled)
    }
}

impl Owned for Purse {
    fn owner(&self, _: &Id<Self>) -> Option<PlayerId> {
        self.seats.values().next()?.clone()
    }
}

/// The host has anything happen.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Record<A: Aggregate> {
    id: Id<A>,
    changes: Vec<Change>,
}

impl<const KIND: usize> Command for Record<Room<KIND>> {
    const TYPE: &'static str = ["parlour.hall", "parlour.den", "parlour.purse"][KIND];
    type Rules = Parlour;
    type Scene = Lookup<Room<KIND>>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.find(&self.id)
    }

    fn decide(&self, room: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(match room {
            Lookup::Found(room) => Changes::to(room, self.changes.clone()),
            Lookup::Vacant(vacant) => Changes::to(vacant, self.changes.clone()),
        })
    }
}

/// A seat's move in a hall.
#[derive(Serialize, Deserialize)]
pub(super) struct Guess<const MAY_TRY: bool> {
    hall: Id<Hall>,
    seat: Name,
    guess: u32,
}

impl<const MAY_TRY: bool> Guess<MAY_TRY> {
    pub(super) fn new(hall: &str, seat: &str, guess: u32) -> Self {
        Self { hall: Id::new(hall).unwrap(), seat: seat.parse().unwrap(), guess }
    }
}

impl<const MAY_TRY: bool> Command for Guess<MAY_TRY> {
    const TYPE: &'static str = if MAY_TRY { "parlour.try" } else { "parlour.guess" };
    const OPEN_TO_DRY_RUNS: bool = MAY_TRY;
    type Rules = Parlour;
    type Scene = Loaded<Hall>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.hall)
    }

    fn decide(&self, hall: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        if hall.is_closed {
            return Err(Refusal::Closed);
        }
        if self.guess > hall.number {
            return Err(Refusal::TooHigh { guess: self.guess, number: Secret::new(hall.number) });
        }
        Ok(Changes::to(hall, [Change::Guessed { guess: self.guess, roll: context.roll(1_000_000) }]))
    }

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.hall, &self.seat)
    }
}

pub(super) fn parlour() -> WorldBuilder {
    Site::builder().rules::<Parlour>()
}

pub(super) fn calls(room: &str) -> Calls {
    CALLS.lock().get(room).copied().unwrap_or_default()
}

pub(super) async fn next(live: &mut Live) -> LiveUpdate {
    eventually(live.next()).await.unwrap().unwrap()
}

/// The next update in a few words, such as `hall/h a @3`.
pub(super) async fn hear(live: &mut Live) -> String {
    let seat = |seat: Option<&Name>| seat.map_or("-", Name::as_str).to_owned();
    match next(live).await {
        LiveUpdate::View(view) => {
            let now = view.situation();
            let end = if now.outcome().is_some() { " over" } else { "" };
            format!("{} {} @{}{end}", now.stream(), seat(now.seat()), now.version())
        }
        LiveUpdate::Gone { stream, seat: name, .. } => format!("{stream} {} gone", seat(name.as_ref())),
        LiveUpdate::Failed { stream, .. } => format!("{stream} failed"),
        other => panic!("{other:?}"),
    }
}

pub(super) fn player(id: &str) -> PlayerId {
    id.parse().unwrap()
}

pub(super) fn stream(name: &str) -> StreamId {
    name.parse().unwrap()
}

pub(super) fn record(world: &World, name: &str, changes: Value) -> Submission<AnyRefusal> {
    let (kind, id) = name.split_once('/').unwrap();
    world.submit_json(json!({"type": format!("parlour.{kind}"), "id": id, "changes": changes}).to_string())
}

pub(super) fn guess(world: &World, name: &str, guess: u32) -> Submission<AnyRefusal> {
    record(world, name, json!([{"guessed": {"guess": guess, "roll": 0}}]))
}

pub(super) fn seat(world: &World, name: &str, seat: &str, player: Option<&str>) -> Submission<AnyRefusal> {
    record(world, name, json!([{"seated": {"seat": seat, "player": player}}]))
}

pub(super) fn close(world: &World, name: &str) -> Submission<AnyRefusal> {
    record(world, name, json!(["closed"]))
}

/// Opens a room, with each of these seats held by that player.
pub(super) fn open(world: &World, name: &str, seats: &[(&str, &str)]) -> Submission<AnyRefusal> {
    let seated = seats.iter().map(|(seat, player)| json!({"seated": {"seat": seat, "player": player}}));
    record(world, name, [json!({"opened": {"number": NUMBER}})].into_iter().chain(seated).collect())
}
