//! The engine's own rules, by which the host hands a seat of any match to a bot.

use std::{any::Any, collections::BTreeMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{
    Aggregate, BotName, Changes, Command, Context, Event, Hash, Id, Impossible, LoadError, Loader, Lookup, Name, Place,
    Registrar, RuleSet, Seat, StreamId, Viewer,
};

use crate::{Folded, Halt, States};

/// The bots that the host has seated at one match. Its id is that match's stream.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bots {
    stream: StreamId,
    seats: BTreeMap<Name, BotName>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BotsEvent {
    Seated { stream: StreamId, seat: Name, bot: Option<BotName> },
}

impl Event for BotsEvent {
    fn describe(&self) -> String {
        match self {
            Self::Seated { stream, seat, bot: Some(bot) } => format!("The bot {bot} took over {seat} at {stream}"),
            Self::Seated { stream, seat, bot: None } => format!("The host's bot left {seat} at {stream}"),
        }
    }
}

impl Aggregate for Bots {
    const KIND: &'static str = "_bots";
    type Event = BotsEvent;
    type View = Self;

    fn begin(event @ BotsEvent::Seated { stream, .. }: &BotsEvent) -> Result<Self, Impossible> {
        let mut bots = Self { stream: stream.clone(), seats: BTreeMap::new() };
        bots.evolve(event)?;
        Ok(bots)
    }

    fn evolve(&mut self, BotsEvent::Seated { seat, bot, .. }: &BotsEvent) -> Result<(), Impossible> {
        match bot {
            Some(bot) => self.seats.insert(seat.clone(), bot.clone()),
            None => self.seats.remove(seat),
        };
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

/// `_bots.seat`: has a bot move for a seat of any match from now on, or takes it away again. Only the host may send it.
///
/// The seat's player can still move too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SeatBot {
    /// The match.
    stream: StreamId,
    /// The seat.
    seat: Name,
    /// The bot, such as `random`. Without one, the seat is given back.
    #[serde(default)]
    bot: Option<BotName>,
}

impl SeatBot {
    /// Hands `seat` to `bot`, or with `None` gives it back.
    pub fn new(seat: &Seat, bot: impl Into<Option<BotName>>) -> Self {
        Self { stream: seat.stream().clone(), seat: seat.name().clone(), bot: bot.into() }
    }
}

impl Command for SeatBot {
    const TYPE: &'static str = "_bots.seat";
    type Rules = BotRules;
    type Scene = (Vec<Place>, Lookup<Bots>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.seats(&self.stream)?, streams.find(&id_for(&self.stream))?))
    }

    fn decide(&self, (places, bots): &Self::Scene, _: &Context) -> Result<Changes, BotRefusal> {
        let Self { stream, seat, bot } = self.clone();
        let Some(place) = places.iter().find(|place| *place.name() == seat) else {
            return Err(BotRefusal::NoSuchSeat { stream, seat });
        };
        let seated = BotsEvent::Seated { stream, seat: place.name().clone(), bot };
        Ok(match bots {
            Lookup::Found(bots) => Changes::to(bots, [seated]),
            Lookup::Vacant(vacant) => Changes::to(vacant, [seated]),
        })
    }
}

/// Why a [`SeatBot`] is refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BotRefusal {
    /// The aggregate is no match, or lacks that seat.
    #[error("{stream} has no seat {seat}")]
    #[non_exhaustive]
    NoSuchSeat {
        /// The aggregate.
        stream: StreamId,
        /// The name that was given.
        seat: Name,
    },
}

/// The rule set of [`SeatBot`]. It is registered along with the first kind of match.
#[derive(Debug)]
pub struct BotRules;

impl RuleSet for BotRules {
    const NAME: &'static str = "_bots";
    const VERSION: u32 = 1;
    type Refusal = BotRefusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Bots>().command_with_schema::<SeatBot>();
    }
}

/// A stream's name may be too long for an id. Its hash is then the id, which no name can be, since it lacks a `/`.
#[expect(clippy::expect_used, reason = "64 hex digits are an id")]
fn id_for(stream: &StreamId) -> Id<Bots> {
    let hashed = |_| Id::new(Hash::of(&[stream.as_str().as_bytes()]).to_string());
    Id::new(stream.as_str()).or_else(hashed).expect("a hash is a valid id")
}

/// The stream that says which bots the host has seated at the match `stream`.
pub fn bots_stream(stream: &StreamId) -> StreamId {
    id_for(stream).into()
}

/// The match whose bots these are, if `folded` is such a state.
pub fn match_of_bots(folded: &Folded) -> Option<&StreamId> {
    Some(&as_bots(folded)?.stream)
}

fn as_bots(folded: &Folded) -> Option<&Bots> {
    (folded.state.as_deref()? as &dyn Any).downcast_ref()
}

/// `places` with the host's bots, which replace those of the rules.
pub(super) fn seat_them(stream: &StreamId, places: Vec<Place>, states: &dyn States) -> Result<Vec<Place>, Halt> {
    let folded = states.folded(&bots_stream(stream))?;
    let Some(bots) = as_bots(&folded) else { return Ok(places) };
    let with_bot = |place: Place| match bots.seats.get(place.name()) {
        Some(bot) => place.played_by(bot.clone()),
        None => place,
    };
    Ok(places.into_iter().map(with_bot).collect())
}
