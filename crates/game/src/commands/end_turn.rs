use super::prelude::*;

/// Ends the turn, which gives the living all their actions back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EndTurn {
    /// The game's id.
    game: Id<Game>,
    /// The turn that it is meant for. In any other it is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn: Option<u64>,
}

impl EndTurn {
    /// Ends whatever turn the game is on.
    pub fn new(game: impl IntoId<Game>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, turn: None })
    }

    /// Has it refused unless the game is on this turn, so that a late packet does no harm.
    #[must_use]
    pub fn turn(self, turn: u64) -> Self {
        Self { turn: Some(turn), ..self }
    }
}

impl Command for EndTurn {
    const TYPE: &'static str = "game.end_turn";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        game.ensure_running()?;
        game.ensure_turn(self.turn)?;
        let (turn, deadline) = (game.turn, game.next_deadline(context));
        Ok(Changes::to(game, [GameEvent::TurnEnded { turn, next_turn: turn.saturating_add(1), deadline }]))
    }
}
