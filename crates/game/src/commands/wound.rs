use super::{Count, one, prelude::*};
use crate::state::Survivor;

const FATAL_WOUNDS: u32 = 2;

/// Wounds a survivor, who dies at two wounds. Wounding the dead is accepted and does nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Wound {
    /// The game's id.
    game: Id<Game>,
    /// Who is hurt.
    survivor: Name,
    /// How many wounds are dealt.
    #[serde(default = "one")]
    wounds: Count,
}

impl Wound {
    /// Deals one wound.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, wounds: one() })
    }

    /// Deals this many instead, from 1 to 1,000.
    pub fn wounds(self, wounds: u32) -> Result<Self, Invalid> {
        Ok(Self { wounds: Count::new(wounds).map_err(|invalid| invalid.in_field("wounds"))?, ..self })
    }
}

impl Command for Wound {
    const TYPE: &'static str = "game.wound";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let survivor = game.known_survivor(&self.survivor)?;
        if !survivor.alive {
            return Ok(Changes::none());
        }
        let wounds = self.wounds.get();
        let total_wounds = survivor.wounds.saturating_add(wounds).min(FATAL_WOUNDS);
        let wounded =
            Changes::to(game, [GameEvent::SurvivorWounded { survivor: survivor.name.clone(), wounds, total_wounds }]);
        if total_wounds < FATAL_WOUNDS {
            return Ok(wounded.and(game, game.resumes_clock(context)));
        }
        let died = GameEvent::SurvivorDied { survivor: survivor.name.clone(), level: survivor.level };
        let aftermath = aftermath(game, survivor);
        let goes_on = !matches!(aftermath, Some(GameEvent::Ended { .. }));
        Ok(wounded.and(game, [died]).and(game, aftermath).and(game, game.resumes_clock(context).filter(|_| goes_on)))
    }
}

/// What the death of `fallen` does to the game.
fn aftermath(game: &Game, fallen: &Survivor) -> Option<GameEvent> {
    let others = game.survivors().filter(|other| other.alive && other.name != fallen.name);
    match others.map(|other| other.level).max() {
        None => Some(GameEvent::Ended { level: game.level, turn: game.turn }),
        Some(level) if level < game.level => Some(GameEvent::LevelChanged { level, previous: game.level }),
        Some(_) => None,
    }
}
