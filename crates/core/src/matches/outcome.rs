use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use crate::Name;

/// How a [`Match`](crate::Match) ended. As JSON it is `{"ranks":{"ann":1,"bob":2}}` or `{"cancelled":true}`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MatchOutcome(Option<BTreeMap<Name, u32>>);

impl MatchOutcome {
    /// Each seat's rank, of which 1 is the best. Seats can share a rank: in a draw all have 1.
    pub fn ranked(ranks: impl IntoIterator<Item = (Name, u32)>) -> Self {
        Self(Some(ranks.into_iter().collect()))
    }

    /// `winner` is first, and the rest of `seats` share the second rank.
    pub fn won_by<'a>(winner: &Name, seats: impl IntoIterator<Item = &'a Name>) -> Self {
        let others = seats.into_iter().map(|seat| (seat.clone(), 2));
        Self::ranked(others.chain([(winner.clone(), 1)]))
    }

    /// It was called off, and counts for nobody.
    pub fn cancelled() -> Self {
        Self(None)
    }

    /// Whether it was called off.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_none()
    }

    /// The seats with their ranks, in the order of their names. There are none if it was cancelled.
    pub fn ranks(&self) -> impl Iterator<Item = (&Name, u32)> {
        self.0.iter().flatten().map(|(seat, rank)| (seat, *rank))
    }

    /// The rank of one seat.
    pub fn rank_of(&self, seat: &Name) -> Option<u32> {
        self.0.as_ref()?.get(seat).copied()
    }

    /// The seat that ranks first, if it does so alone.
    pub fn winner(&self) -> Option<&Name> {
        let mut firsts = self.ranks().filter(|(_, rank)| *rank == 1);
        let (winner, _) = firsts.next()?;
        firsts.next().is_none().then_some(winner)
    }
}

impl Serialize for MatchOutcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(ranks) => serializer.collect_map([("ranks", ranks)]),
            None => serializer.collect_map([("cancelled", true)]),
        }
    }
}

impl JsonSchema for MatchOutcome {
    fn schema_name() -> Cow<'static, str> {
        "MatchOutcome".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "How a match ended: with `ranks`, of which 1 is the best, or `cancelled`.",
            "type": "object",
            "properties": {
                "ranks": { "type": "object", "additionalProperties": { "type": "integer", "minimum": 1 } },
                "cancelled": { "type": "boolean" },
            },
        })
    }
}
