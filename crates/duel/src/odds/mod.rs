//! How two generals fare against each other over many duels, for balancing.

mod rate;
mod strategy;

use schemars::JsonSchema;
use serde::Serialize;
use turnlog_core::{Context, Hash, Id, Invalid, Name, RuleSet, Seed, Timestamp};

use crate::{
    Duelist, General, Nonce, Rules, Side, Tuning,
    duel::{Ending, Terms},
    rehearsal::{Rehearsal, Stuck},
    values::Pair,
};
pub use rate::Rate;
pub use strategy::Strategy;

/// Two generals, how each chooses, and a tuning. The same matchup always gives the same [`Odds`].
///
/// ```
/// # use turnlog_duel::{Decision, General, Matchup, Side, Strategy};
/// let odds = Matchup::new(General::new("Guan Yu", 95, 70, 90)?, General::new("Xu Huang", 70, 60, 90)?)
///     .strategy(Side::Attacker, Strategy::Always(Decision::Skill))
///     .fight(200)?;
/// assert!(odds.attacker_wins.low > odds.defender_wins.high);
/// # Ok::<(), turnlog_core::Invalid>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Matchup {
    generals: Pair<General>,
    strategies: Pair<Strategy>,
    tuning: Tuning,
    seed: u64,
}

/// What came of a [`Matchup`]. Every rate is a share of all its duels.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Odds {
    /// How many duels were fought.
    pub duels: u32,
    /// The attacker won.
    pub attacker_wins: Rate,
    /// The defender won.
    pub defender_wins: Rate,
    /// Neither did.
    pub draws: Rate,
    /// The attacker won and captured the defending general.
    pub attacker_captures: Rate,
    /// The defender won and captured the attacking general.
    pub defender_captures: Rate,
    /// The losing troop was eliminated.
    pub eliminations: Rate,
    /// The mean length of a duel, in turns.
    pub mean_turns: f64,
}

impl Matchup {
    /// Both generals take their default decisions, under the default tuning and with the seed 0.
    pub fn new(attacker: General, defender: General) -> Self {
        Self { generals: Pair { attacker, defender }, strategies: Pair::default(), tuning: Tuning::default(), seed: 0 }
    }

    /// How one side chooses.
    pub fn strategy(mut self, side: Side, strategy: Strategy) -> Self {
        self.strategies[side] = strategy;
        self
    }

    /// The numbers that the duels are fought by.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// What the seeds of all the duels are made from. Another one gives an independent sample.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fights this many duels in memory, at least one.
    pub fn fight(&self, duels: u32) -> Result<Odds, Invalid> {
        self.fight_with_progress(duels, drop)
    }

    /// Like [`Matchup::fight`], and tells `report` after each duel how many have been fought.
    pub fn fight_with_progress(&self, duels: u32, mut report: impl FnMut(u32)) -> Result<Odds, Invalid> {
        if duels == 0 {
            return Err(Invalid::new("odds need at least 1 duel"));
        }
        let terms = self.terms()?;
        let [mut wins, mut captures] = [Pair::<u32>::default(); 2];
        let (mut eliminations, mut turns) = (0, 0.0);
        for number in 0..duels {
            let (ending, length) = self.fight_one(&terms, number).map_err(Invalid::new)?;
            if let Some(winner) = ending.result.winner() {
                wins[winner] += 1;
                captures[winner] += u32::from(ending.captured);
                eliminations += u32::from(ending.eliminated);
            }
            turns += f64::from(length);
            report(number + 1);
        }
        let rate = |count| Rate::of(count, duels);
        Ok(Odds {
            duels,
            attacker_wins: rate(wins.attacker),
            defender_wins: rate(wins.defender),
            draws: rate(duels - wins.attacker - wins.defender),
            attacker_captures: rate(captures.attacker),
            defender_captures: rate(captures.defender),
            eliminations: rate(eliminations),
            mean_turns: turns / f64::from(duels),
        })
    }

    fn terms(&self) -> Result<Terms, Invalid> {
        let duelist = |side: Side| {
            let (troop, force) = (Id::new(side.to_string())?, Name::new(side.to_string())?);
            Ok::<_, Invalid>(Duelist { troop, force, general: self.generals[side].clone(), player: true, owner: None })
        };
        let duelists = Pair { attacker: duelist(Side::Attacker)?, defender: duelist(Side::Defender)? };
        Ok(Terms { duel: Id::new("odds")?, duelists, tuning: self.tuning, decision_seconds: None, may_forfeit: false })
    }

    fn fight_one(&self, terms: &Terms, number: u32) -> Result<(Ending, u32), Stuck> {
        let seed_for = |purpose: &[u8]| {
            Seed::from(*Hash::of(&[purpose, &self.seed.to_be_bytes(), &number.to_be_bytes()]).as_bytes())
        };
        let mut rehearsal = Rehearsal::start(terms, seed_for(b"dice"))?;
        let chance = Context::new(Timestamp::default(), Rules::VERSION, seed_for(b"choices"));
        loop {
            for side in rehearsal.duel.undecided().to_vec() {
                let decision = self.strategies[side].decide(&rehearsal.duel, side, &chance);
                rehearsal.choose(side, decision, Nonce::default())?;
            }
            rehearsal.turn()?;
            if let Some(ending) = rehearsal.duel.ending {
                return Ok((ending, rehearsal.duel.turn));
            }
        }
    }
}
