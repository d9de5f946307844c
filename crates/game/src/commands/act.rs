use super::prelude::*;
use crate::Action;

/// Spends one of a survivor's actions: a free one if a skill gives it, else a paid one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Act {
    /// The game's id.
    game: Id<Game>,
    /// Who acts.
    survivor: Name,
    /// What they do.
    action: Action,
    /// The turn that it is meant for. In any other it is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn: Option<u64>,
}

impl Act {
    /// Takes `action` in whatever turn the game is on.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>, action: Action) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, action, turn: None })
    }

    /// Has it refused unless the game is on this turn, so that a late packet does no harm.
    #[must_use]
    pub fn turn(self, turn: u64) -> Self {
        Self { turn: Some(turn), ..self }
    }
}

impl Command for Act {
    const TYPE: &'static str = "game.act";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let survivor = game.living_survivor(&self.survivor)?;
        game.ensure_turn(self.turn)?;
        let free = survivor.free_actions_left().any(|action| action == self.action);
        let cost = if free { 0 } else { 1 };
        let Some(actions_left) = survivor.actions_left().checked_sub(cost) else {
            return Err(Refusal::NoActionsLeft { survivor: survivor.name.clone() });
        };
        let taken = GameEvent::ActionTaken {
            survivor: survivor.name.clone(),
            action: self.action,
            free,
            actions_left,
            turn: game.turn,
        };
        Ok(Changes::to(game, [taken]).and(game, game.resumes_clock(context)))
    }

    fn senders(&self, rules_version: u32) -> Senders {
        own_seat(&self.game, &self.survivor, rules_version)
    }
}
