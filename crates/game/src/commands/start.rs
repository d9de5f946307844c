use turnlog_core::{Bounded, Impossible, Outdated, Vacant};

use super::prelude::*;
use crate::{Level, rules::deadline_after};

/// Up to 30 days.
type TurnSeconds = Bounded<1, 2_592_000>;

/// Starts a game without survivors, on turn 1, at level blue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    /// The new game's id.
    game: Id<Game>,
    /// How long each turn lasts before it ends by itself. By default there is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn_seconds: Option<TurnSeconds>,
}

impl Start {
    /// Starts the game with this id.
    pub fn new(game: impl IntoId<Game>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, turn_seconds: None })
    }

    /// Has each turn end by itself this long after it began: from 1 second to 30 days.
    pub fn turn_seconds(self, seconds: u32) -> Result<Self, Invalid> {
        let seconds = TurnSeconds::new(seconds).map_err(|invalid| invalid.in_field("turn_seconds"))?;
        Ok(Self { turn_seconds: Some(seconds), ..self })
    }
}

impl Command for Start {
    const TYPE: &'static str = "game.start";
    type Rules = Rules;
    type Scene = Vacant<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Vacant<Game>, LoadError> {
        streams.vacant(&self.game)
    }

    fn decide(&self, game: &Vacant<Game>, context: &Context) -> Result<Changes, Refusal> {
        let turn_seconds = self.turn_seconds.map(TurnSeconds::get);
        let deadline = deadline_after(turn_seconds, context);
        let started =
            GameEvent::Started { game: self.game.clone(), turn: 1, level: Level::Blue, turn_seconds, deadline };
        Ok(Changes::to(game, [started]))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 {
            old.ensure_without("turn_seconds")?;
        }
        old.parse()
    }
}
