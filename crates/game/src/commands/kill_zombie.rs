use super::{Count, one, prelude::*};
use crate::{
    ByLevel,
    rules::experience::{levels_reached, picks_earned},
    state::Survivor,
};

/// Reports that a survivor killed zombies, each worth one experience. It spends no action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct KillZombie {
    /// The game's id.
    game: Id<Game>,
    /// Who killed them.
    survivor: Name,
    /// How many zombies.
    #[serde(default = "one")]
    count: Count,
}

impl KillZombie {
    /// Reports one kill.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, count: one() })
    }

    /// Reports this many instead, from 1 to 1,000.
    pub fn count(self, count: u32) -> Result<Self, Invalid> {
        Ok(Self { count: Count::new(count).map_err(|invalid| invalid.in_field("count"))?, ..self })
    }
}

impl Command for KillZombie {
    const TYPE: &'static str = "game.kill_zombie";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let survivor = game.living_survivor(&self.survivor)?;
        let name = || survivor.name.clone();
        let count = self.count.get();
        let experience = survivor.experience.saturating_add(count.into());
        let picks_earned = picks_earned(experience);
        let levels = || levels_reached(survivor.level, experience);
        let new_game_level = levels().last().filter(|&level| level > game.level);

        Ok(Changes::to(game, [GameEvent::ZombiesKilled { survivor: name(), count, experience, picks_earned }])
            .and(game, levels().map(|level| GameEvent::SurvivorLeveledUp { survivor: name(), level }))
            .and(game, unlocked_by_themselves(survivor, &picks_earned))
            .and(game, new_game_level.map(|level| GameEvent::LevelChanged { level, previous: game.level }))
            .and(game, game.resumes_clock(context)))
    }
}

/// The skills that unlock without a choice: those of a level at which there is a pick for each skill that is still
/// locked.
fn unlocked_by_themselves(survivor: &Survivor, picks_earned: &ByLevel<u32>) -> impl Iterator<Item = GameEvent> {
    let settled = survivor.branches(picks_earned).filter(|branch| branch.picks >= branch.locked.len());
    let mut abilities = survivor.abilities.clone();
    settled.flat_map(|branch| branch.into_locked()).map(move |(level, skill)| {
        abilities = abilities.with_skill(skill);
        let (survivor, skill, abilities) = (survivor.name.clone(), skill.clone(), abilities.clone());
        GameEvent::SkillUnlocked { survivor, skill, level, chosen: false, abilities }
    })
}
