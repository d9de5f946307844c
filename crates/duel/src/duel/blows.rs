//! Who strikes first, and what a blow does.

use super::{
    Terms,
    dice::{Dice, Roll},
};
use crate::{Blow, BlowOutcome, Side, Stance, values::Pair};

pub(super) const FULL_PERCENT: u32 = 100;
const ATTACKER_FIRST_PERCENT: u32 = 50;
const MIN_HIT_PERCENT: u32 = 30;
const MAX_HIT_PERCENT: u32 = 95;
const MAX_CRITICAL_PERCENT: u32 = 30;

/// The blows of one turn, as they fall.
pub(super) struct Exchange<'a> {
    pub(super) terms: &'a Terms,
    pub(super) stances: Option<&'a Pair<Stance>>,
    pub(super) dice: &'a Dice,
    pub(super) health: Pair<u32>,
}

impl Exchange<'_> {
    pub(super) fn first(&self) -> Side {
        if self.dice.succeeds(Roll::AttackerFirst, ATTACKER_FIRST_PERCENT) { Side::Attacker } else { Side::Defender }
    }

    /// The blow of `side`, unless that general has fallen.
    pub(super) fn strike(&mut self, side: Side) -> Option<Blow> {
        if self.health[side] == 0 {
            return None;
        }
        let Terms { duelists, tuning, .. } = self.terms;
        let (striker, target) = (&duelists[side].general, &duelists[side.opponent()].general);
        let lead = striker.strength.get().cast_signed() - target.strength.get().cast_signed();
        let hit = tuning.hit_percent.get().saturating_add_signed(lead / 5).clamp(MIN_HIT_PERCENT, MAX_HIT_PERCENT);
        let critical = tuning.critical_percent.get().saturating_add_signed(lead / 10).min(MAX_CRITICAL_PERCENT);
        let percent = self.stances.map_or(FULL_PERCENT, |stances| stances[side].percent);
        let damage = tuning.base_damage.get().saturating_add_signed(lead / 10).max(1).saturating_mul(percent) / 100;

        let (outcome, damage) = if !self.dice.succeeds(Roll::Hit(side), hit) {
            (BlowOutcome::Miss, 0)
        } else if self.dice.succeeds(Roll::Critical(side), critical) {
            (BlowOutcome::Critical, damage * 2)
        } else {
            (BlowOutcome::Hit, damage)
        };
        let target_health = self.health[side.opponent()].saturating_sub(damage);
        self.health[side.opponent()] = target_health;
        Some(Blow { side, striker: striker.name.clone(), target: target.name.clone(), outcome, damage, target_health })
    }
}
