use turnlog_core::{Impossible, Outdated, PlayerId};

use super::prelude::*;
use crate::{Level, SkillTree};

const MAX_SURVIVORS: usize = 1000;
const ACTIONS: u32 = 3;

/// Adds a survivor to a game, at any time before it ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AddSurvivor {
    /// The game's id.
    game: Id<Game>,
    /// A name that nobody in the game has, living or dead.
    survivor: Name,
    /// The item that this survivor may wear in place of armor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    special: Option<Name>,
    /// The skills at orange and red.
    #[serde(default)]
    skills: SkillTree,
    /// The player who holds this survivor's seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<PlayerId>,
}

impl AddSurvivor {
    /// A survivor with the default skill tree and no special.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self {
            game: game_id(game)?,
            survivor: name_in("survivor", survivor)?,
            special: None,
            skills: SkillTree::default(),
            owner: None,
        })
    }

    /// Names the item that this survivor may wear in place of armor, whatever its kind.
    pub fn special(self, item: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { special: Some(name_in("special", item)?), ..self })
    }

    /// Replaces the default skill tree.
    #[must_use]
    pub fn skills(self, skills: SkillTree) -> Self {
        Self { skills, ..self }
    }

    /// The player who holds this survivor's seat, and so may send their moves.
    pub fn owner(self, owner: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { owner: Some(PlayerId::new(owner).map_err(|invalid| invalid.in_field("owner"))?), ..self })
    }
}

impl Command for AddSurvivor {
    const TYPE: &'static str = "game.add_survivor";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        game.ensure_running()?;
        if let Some(namesake) = game.find(&self.survivor) {
            return Err(Refusal::NameTaken { name: namesake.name.clone() });
        }
        if let Some(special) = &self.special
            && let Some(owner) = game.owner_of(special)
        {
            return Err(Refusal::SpecialTaken { special: special.clone(), owner: owner.name.clone() });
        }
        if game.survivors().len() >= MAX_SURVIVORS {
            return Err(Refusal::GameFull { limit: MAX_SURVIVORS });
        }
        let added = GameEvent::SurvivorAdded {
            survivor: self.survivor.clone(),
            level: Level::Blue,
            actions: ACTIONS,
            special: self.special.clone(),
            skills: self.skills.by_level(),
            owner: self.owner.clone(),
        };
        Ok(Changes::to(game, [added]).and(game, game.resumes_clock(context)))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 {
            old.ensure_without("owner")?;
        }
        old.parse()
    }
}
