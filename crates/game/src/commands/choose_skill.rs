use super::prelude::*;

/// Uses a waiting pick on one of the survivor's skill choices.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChooseSkill {
    /// The game's id.
    game: Id<Game>,
    /// Who gains the skill.
    survivor: Name,
    /// One of the survivor's `skill_choices`.
    skill: Name,
}

impl ChooseSkill {
    /// Chooses `skill`, in any letter case.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>, skill: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, skill: name_in("skill", skill)? })
    }
}

impl Command for ChooseSkill {
    const TYPE: &'static str = "game.choose_skill";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let survivor = game.living_survivor(&self.survivor)?;
        let Some((level, skill)) = survivor.skill_choices().find(|(_, skill)| **skill == self.skill) else {
            return Err(Refusal::SkillUnavailable {
                survivor: survivor.name.clone(),
                skill: self.skill.clone(),
                choices: survivor.skill_choices().map(|(_, skill)| skill.clone()).collect(),
            });
        };
        let unlocked = GameEvent::SkillUnlocked {
            survivor: survivor.name.clone(),
            skill: skill.clone(),
            level,
            chosen: true,
            abilities: survivor.abilities.with_skill(skill),
        };
        Ok(Changes::to(game, [unlocked]).and(game, game.resumes_clock(context)))
    }

    fn senders(&self, rules_version: u32) -> Senders {
        own_seat(&self.game, &self.survivor, rules_version)
    }
}
