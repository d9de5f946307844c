use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::value::RawValue;
use turnlog_core::{
    Invalid, MatchOutcome, Move, Moves, Name, Seat, StreamId, Timestamp, Version, Viewer, erased::PersonalValues,
};

use crate::{Folded, Halt, Registry, contain};

/// A match as one seat has it before it: the view, the legal moves, whose move it is, the clock and the outcome.
///
/// An onlooker's has no seat and no moves.
#[derive(Debug, Clone)]
pub struct Situation {
    stream: StreamId,
    version: Version,
    seat: Option<Name>,
    waiting_for: Vec<Name>,
    due: Option<Timestamp>,
    outcome: Option<MatchOutcome>,
    moves: Moves,
    view: Box<RawValue>,
}

impl Registry {
    /// How `stream` stands for `seat`, which the caller has found among its seats, or for the public.
    pub fn situation(&self, stream: &StreamId, folded: &Folded, seat: Option<&Name>) -> Result<Situation, Halt> {
        let state = folded.state.as_deref().ok_or_else(|| Halt::NotFound(stream.clone()))?;
        let contest = self.as_match(stream, folded);
        let outcome = contest.map_or(Ok(None), |contest| contest.outcome())?;
        let (view, moves) = match (contest, seat) {
            (Some(contest), Some(seat)) if outcome.is_none() => {
                let (view, moves) = contest.view_and_moves(seat)?;
                (view.and_then(RawValue::from_string).map_err(|cause| cause.to_string()), moves)
            }
            _ => {
                let viewer = seat.map_or(Viewer::Public, |seat| Viewer::Seat(Seat::new(stream.clone(), seat.clone())));
                (contain(|| state.view_as_json(&viewer).map_err(|cause| cause.to_string())).flatten(), Moves::none())
            }
        };
        Ok(Situation {
            stream: stream.clone(),
            version: folded.version,
            seat: seat.cloned(),
            waiting_for: contest.map_or(Ok(Vec::new()), |contest| contest.waiting_for())?,
            due: self.due(stream, folded)?.and_then(|due| due.time()),
            outcome,
            moves,
            view: view.map_err(|cause| Halt::Bug(format!("the view of a `{}` failed: {cause}", stream.kind())))?,
        })
    }
}

impl Situation {
    #[doc(hidden)]
    #[must_use]
    pub fn showing(mut self, values: &PersonalValues) -> Self {
        if let Cow::Owned(shown) = values.show(self.view.get())
            && let Ok(shown) = RawValue::from_string(shown)
        {
            self.view = shown;
        }
        self
    }

    /// The match.
    pub fn stream(&self) -> &StreamId {
        &self.stream
    }

    /// How many events the match has. A move that expects it is refused if anything has happened since.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The seat whose situation it is.
    pub fn seat(&self) -> Option<&Name> {
        self.seat.as_ref()
    }

    /// The seats whose move it is.
    pub fn waiting_for(&self) -> &[Name] {
        &self.waiting_for
    }

    /// When the match's timer falls due, if one is running.
    pub fn due(&self) -> Option<Timestamp> {
        self.due
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<&MatchOutcome> {
        self.outcome.as_ref()
    }

    /// What the seat may send.
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The seat's view, as JSON.
    pub fn view_json(&self) -> &RawValue {
        &self.view
    }

    /// Reads the seat's view into its own type, or into any struct with some of its fields.
    pub fn view<V: DeserializeOwned>(&self) -> Result<V, Invalid> {
        serde_json::from_str(self.view.get()).map_err(|cause| Invalid::new(format!("the view does not fit: {cause}")))
    }
}

/// A match as one seat has it before it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Situation")]
struct Fields<'a> {
    stream: &'a StreamId,
    /// How many events the match has.
    version: Version,
    /// `null` for an onlooker.
    seat: &'a Option<Name>,
    /// The seats whose move it is.
    waiting_for: &'a [Name],
    /// When the match's timer falls due.
    due: Option<Timestamp>,
    outcome: &'a Option<MatchOutcome>,
    /// Whether `moves` lists every legal move.
    complete: bool,
    /// Commands that can be posted as they stand.
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    moves: &'a [Move],
    /// Which of `moves` give up, counted from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conceding: Vec<usize>,
    /// By the type of a move, the field that a client should fill with 32 random hex digits.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    nonces: BTreeMap<&'a str, &'a str>,
    /// The state as the seat sees it.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    view: &'a RawValue,
}

impl Serialize for Situation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { stream, version, seat, waiting_for, due, outcome, moves, view } = self;
        let (complete, moves) = (moves.is_complete(), moves.as_slice());
        let conceding =
            moves.iter().enumerate().filter(|(_, one)| one.is_conceding()).map(|(index, _)| index).collect();
        let nonces = moves.iter().filter_map(|one| Some((one.command_type(), one.nonce_field()?))).collect();
        Fields {
            stream,
            version: *version,
            seat,
            waiting_for,
            due: *due,
            outcome,
            complete,
            moves,
            conceding,
            nonces,
            view,
        }
        .serialize(serializer)
    }
}

impl JsonSchema for Situation {
    fn schema_name() -> Cow<'static, str> {
        Fields::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Fields::json_schema(generator)
    }
}
