use turnlog_core::{Changes, Id, LoadError, Loaded, Loader, Timestamp};

use crate::{
    Duel, Refusal, Side, Troop, TroopEvent,
    duel::{Ending, Terms},
    values::Pair,
};

/// A duel and its two troops.
#[derive(Debug)]
pub struct Arena {
    duel: Loaded<Duel>,
    troops: Pair<Loaded<Troop>>,
}

impl Arena {
    pub(super) fn load(duel: &Id<Duel>, streams: &Loader<'_>) -> Result<Self, LoadError> {
        let duel = streams.get(duel)?;
        let Pair { attacker, defender } = &duel.terms.duelists;
        let troops = Pair { attacker: streams.get(&attacker.troop)?, defender: streams.get(&defender.troop)? };
        Ok(Self { duel, troops })
    }

    /// Fights until the duel ends, waits for a player, or has had `at_most` more turns.
    pub(super) fn fight(&self, at_most: u32, now: Timestamp, auto: bool) -> Result<Changes, Refusal> {
        self.duel.ensure_ready_to_fight(now, auto)?;
        let mut duel = self.duel.draft();
        for _ in 0..at_most.min(duel.terms.tuning.max_turns.get()) {
            for event in duel.next_turn(now) {
                duel.record(event);
            }
            if duel.ensure_ready_to_fight(now, auto).is_err() {
                break;
            }
        }
        Ok(match duel.ending {
            Some(ending) => self.aftermath(ending, duel.into()),
            None => duel.into(),
        })
    }

    /// Ends the duel without a further turn.
    pub(super) fn break_off(&self, ending: Ending) -> Result<Changes, Refusal> {
        self.duel.ensure_running()?;
        Ok(self.aftermath(ending, Changes::to(&self.duel, [self.duel.ends(self.duel.turn, ending)])))
    }

    /// Adds what the ending does to the troops.
    fn aftermath(&self, ending: Ending, mut changes: Changes) -> Changes {
        let Terms { duel, duelists, tuning, .. } = &self.duel.terms;
        for side in Side::BOTH {
            changes.push(&self.troops[side], self.troops[side].leaves(duel, side, ending, tuning));
        }
        let Some(side) = ending.result.winner() else { return changes };
        let (winner, loser) = (&self.troops[side], &self.troops[side.opponent()]);
        let ids = || (duel.clone(), winner.id().clone(), loser.id().clone());
        if ending.captured {
            let general = &duelists[side.opponent()].general.name;
            let (duel, captor, troop) = ids();
            changes.push(loser, TroopEvent::GeneralCaptured { troop, duel, general: general.clone(), captor });
            let (duel, troop, from) = ids();
            changes.push(winner, TroopEvent::CaptiveTaken { troop, duel, general: general.clone(), from });
        }
        if ending.eliminated {
            let (duel, by, troop) = ids();
            changes.push(loser, TroopEvent::Eliminated { troop, duel, by });
        }
        changes
    }
}
