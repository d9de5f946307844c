use std::{fmt, str::FromStr};

use turnlog_core::{Context, Invalid};

use crate::{Decision, Duel, Side, values::one_of};

/// A way of choosing in a [`Matchup`](crate::Matchup). As text it is `default`, `random`, `counter` or a decision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The general's default decision, as the computer takes it.
    #[default]
    Default,
    /// The same decision in every round.
    Always(Decision),
    /// Each of the three decisions with the same chance.
    Random,
    /// What beats the opponent's last decision, or at first the opponent's default.
    Counter,
}

impl Strategy {
    pub(super) fn decide(self, duel: &Duel, side: Side, chance: &Context) -> Decision {
        let default_of = |side| duel.terms.duelists[side].general.default_decision();
        let last_of = |side| duel.stances.as_ref().map_or_else(|| default_of(side), |stances| stances[side].decision);
        match self {
            Self::Default => default_of(side),
            Self::Always(decision) => decision,
            Self::Random => match chance.roll(3) {
                0 => Decision::Attack,
                1 => Decision::Defend,
                _ => Decision::Skill,
            },
            Self::Counter => last_of(side.opponent()).counter(),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.pad("default"),
            Self::Always(decision) => decision.fmt(f),
            Self::Random => f.pad("random"),
            Self::Counter => f.pad("counter"),
        }
    }
}

impl FromStr for Strategy {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        one_of(&[[Self::Default, Self::Random, Self::Counter], Decision::ALL.map(Self::Always)].concat(), text)
    }
}
