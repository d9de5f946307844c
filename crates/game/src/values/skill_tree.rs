use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Invalid, Name};

use super::{ByLevel, name_in};
use crate::rules::skills::{EXTRA_ACTION, FREE_MELEE, FREE_MOVE, FREE_RANGED, MELEE_DIE, RANGED_DIE};

/// The skills that a survivor can unlock after "+1 Action": two at orange and three at red. All six names differ.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Branches")]
pub struct SkillTree(Branches);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `orange` and `red`")]
#[schemars(inline)]
struct Branches {
    /// The skills at orange.
    orange: [Name; 2],
    /// The skills at red.
    red: [Name; 3],
}

impl SkillTree {
    /// A tree of these skills. Any name will do, but only those of the default tree have effects.
    pub fn new(orange: [impl AsRef<str>; 2], red: [impl AsRef<str>; 3]) -> Result<Self, Invalid> {
        let [a, b] = orange.map(|skill| name_in("orange", skill));
        let [c, d, e] = red.map(|skill| name_in("red", skill));
        Branches { orange: [a?, b?], red: [c?, d?, e?] }.try_into()
    }

    /// The whole tree, with the yellow skill that every tree has.
    pub(crate) fn by_level(&self) -> ByLevel<Vec<Name>> {
        let Branches { orange, red } = &self.0;
        ByLevel { yellow: vec![Name::literal(EXTRA_ACTION)], orange: orange.to_vec(), red: red.to_vec() }
    }
}

/// "+1 Die (Melee)" and "+1 Free Move Action" at orange; "+1 Die (Ranged)", "+1 Free Attack (Melee)" and
/// "+1 Free Attack (Ranged)" at red.
impl Default for SkillTree {
    fn default() -> Self {
        Self(Branches {
            orange: [MELEE_DIE, FREE_MOVE].map(Name::literal),
            red: [RANGED_DIE, FREE_MELEE, FREE_RANGED].map(Name::literal),
        })
    }
}

impl TryFrom<Branches> for SkillTree {
    type Error = Invalid;

    fn try_from(branches: Branches) -> Result<Self, Invalid> {
        let yellow = Name::literal(EXTRA_ACTION);
        let mut seen = BTreeSet::from([&yellow]);
        match branches.orange.iter().chain(&branches.red).find(|skill| !seen.insert(skill)) {
            Some(skill) => Err(Invalid::new(format!(
                "{skill:?} is in the skill tree twice; its skills must differ from each other and from {yellow:?}"
            ))),
            None => Ok(Self(branches)),
        }
    }
}
