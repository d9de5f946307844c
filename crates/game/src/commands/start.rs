use turnlog_core::Vacant;

use super::prelude::*;
use crate::Level;

/// Starts a game without survivors, on turn 1, at level blue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    /// The new game's id.
    game: Id<Game>,
}

impl Start {
    /// Starts the game with this id.
    pub fn new(game: impl IntoId<Game>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)? })
    }
}

impl Command for Start {
    const TYPE: &'static str = "game.start";
    type Rules = Rules;
    type Scene = Vacant<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Vacant<Game>, LoadError> {
        streams.vacant(&self.game)
    }

    fn decide(&self, game: &Vacant<Game>, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(game, [GameEvent::Started { game: self.game.clone(), turn: 1, level: Level::Blue }]))
    }
}
