//! A player's matches.

use std::{borrow::Cow, fmt, str::FromStr, time::Instant};

use futures_util::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use turnlog_engine::{Engine, LOOK_EVERY};
use turnlog_runtime::{Holding, RosterKey};

use crate::{Error, Head, Invalid, Name, PlayerId, Position, StreamId, World};

impl World {
    /// The seats that `player` holds: those at running matches by the matches' names, and then those at finished ones, the
    /// latest first. An index serves it, so every page costs the same.
    ///
    /// After an upgrade or an import it first fills that index from the log, and fails as [`Error::Behind`] if that takes
    /// longer than a [query may](crate::WorldBuilder::query_timeout).
    pub fn matches_of(&self, player: &PlayerId) -> MatchListing {
        let after = RosterKey::before(RosterKey::RUNNING);
        MatchListing { world: self.clone(), player: player.clone(), after, limit: u64::MAX }
    }

    /// See [`Engine::holdings`]. It fills the roster if need be.
    pub(crate) async fn holdings(
        &self,
        player: &PlayerId,
        after: &RosterKey,
        until: u64,
        limit: u64,
    ) -> Result<(Head, Vec<Holding>), Error> {
        let start = Instant::now();
        loop {
            let (player, after) = (player.clone(), after.clone());
            match self.read(move |engine| engine.holdings(&player, &after, until, limit)).await {
                Err(Error::Behind { .. }) if start.elapsed() <= self.engine().settings().query_timeout => {}
                result => return result,
            }
            // If the survey has nothing to do although the roster is behind, a newer program is filling it: wait for
            // that.
            if self.derive("_survey", Engine::survey_agenda).await? {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        }
    }
}

/// A list of a player's matches that is about to be read. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct MatchListing {
    world: World,
    player: PlayerId,
    after: RosterKey,
    limit: u64,
}

impl MatchListing {
    /// Only what follows this, such as the [last](HeldSeat::cursor) of the page before. A match that ends between two pages
    /// may be on both.
    pub fn after(self, MatchCursor(after): MatchCursor) -> Self {
        Self { after, ..self }
    }

    /// At most this many.
    pub fn limit(self, seats: u64) -> Self {
        Self { limit: seats, ..self }
    }
}

impl IntoFuture for MatchListing {
    type Output = Result<Vec<HeldSeat>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, player, after, limit } = self;
        Box::pin(async move {
            let (_, holdings) = world.holdings(&player, &after, RosterKey::LAST, limit).await?;
            Ok(holdings.into_iter().filter_map(HeldSeat::of).collect())
        })
    }
}

/// A seat that a player holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HeldSeat {
    /// The match.
    pub stream: StreamId,
    /// The seat. A player who holds two at one match has two items.
    pub seat: Name,
    /// Whether the match has an outcome.
    pub over: bool,
    /// The last entry of a match that is over.
    pub position: Option<Position>,
    #[serde(skip)]
    key: RosterKey,
}

impl HeldSeat {
    fn of(holding: Holding) -> Option<Self> {
        let (key, position) = (holding.key(), holding.ended);
        Some(Self { stream: holding.stream, seat: holding.seat?, over: position.is_some(), position, key })
    }

    /// Its place in the list.
    pub fn cursor(&self) -> MatchCursor {
        MatchCursor(self.key.clone())
    }
}

/// A place in a list of matches. Its text is opaque, and can stand in a URL as it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MatchCursor(RosterKey);

impl fmt::Display for MatchCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RosterKey { order, stream, seat } = &self.0;
        write!(f, "{order:x}.{}.{}", hex::encode(stream), hex::encode(seat))
    }
}

impl FromStr for MatchCursor {
    type Err = Invalid;

    fn from_str(cursor: &str) -> Result<Self, Invalid> {
        let text = |digits| String::from_utf8(hex::decode(digits).ok()?).ok();
        let key = || {
            let (order, rest) = cursor.split_once('.')?;
            let (stream, seat) = rest.split_once('.')?;
            let order = u64::from_str_radix(order, 16).ok().filter(|&order| order >= RosterKey::RUNNING)?;
            Some(RosterKey { order, stream: text(stream)?, seat: text(seat)? })
        };
        key().map(Self).ok_or_else(|| Invalid::new("expected the `next` of an earlier page"))
    }
}

impl Serialize for MatchCursor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl JsonSchema for MatchCursor {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "MatchCursor".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
