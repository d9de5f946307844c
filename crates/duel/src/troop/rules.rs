//! A troop's guards, and its morale after a duel.

use turnlog_core::Id;

use crate::{Duel, Duelist, EndedBy, Refusal, Side, Troop, TroopEvent, TroopResult, Tuning, duel::Ending};

const MAX_MORALE: u32 = 100;
const MORALE_FOR_A_DRAW: u32 = 5;

impl Troop {
    fn id(&self) -> Id<Self> {
        self.0.troop.clone()
    }

    pub(crate) fn ensure_enemy_of(&self, defender: &Self) -> Result<(), Refusal> {
        if self.0.force == defender.0.force {
            let force = self.0.force.clone();
            return Err(Refusal::NotEnemies { attacker: self.id(), defender: defender.id(), force });
        }
        Ok(())
    }

    pub(crate) fn ensure_not_eliminated(&self) -> Result<(), Refusal> {
        if self.0.eliminated {
            return Err(Refusal::TroopEliminated { troop: self.id() });
        }
        Ok(())
    }

    pub(crate) fn ensure_leaderless(&self) -> Result<(), Refusal> {
        match &self.0.general {
            Some(general) => Err(Refusal::HasGeneral { troop: self.id(), general: general.name.clone() }),
            None => Ok(()),
        }
    }

    pub(crate) fn ensure_not_dueling(&self) -> Result<(), Refusal> {
        match &self.0.duel {
            Some(duel) => Err(Refusal::AlreadyDueling { troop: self.id(), duel: duel.clone() }),
            None => Ok(()),
        }
    }

    /// Who would fight for this troop.
    pub(crate) fn duelist(&self) -> Result<Duelist, Refusal> {
        let general = self.0.general.clone().ok_or_else(|| Refusal::NoGeneral { troop: self.id() })?;
        let (force, owner) = (self.0.force.clone(), self.0.owner.clone());
        Ok(Duelist { troop: self.id(), force, general, player: self.0.player, owner })
    }

    pub(crate) fn leaves(&self, duel: &Id<Duel>, side: Side, ending: Ending, tuning: &Tuning) -> TroopEvent {
        let result = match ending.result.winner() {
            Some(winner) if winner == side => TroopResult::Won,
            Some(_) => TroopResult::Lost,
            None => TroopResult::Drew,
        };
        let cancelled = ending.ended_by == EndedBy::Cancel;
        let (previous_morale, swing) = (self.0.morale, tuning.morale_swing.get());
        let morale = match result {
            _ if cancelled => previous_morale,
            TroopResult::Won => previous_morale.saturating_add(swing),
            TroopResult::Lost => previous_morale.saturating_sub(swing),
            TroopResult::Drew => previous_morale.saturating_add(MORALE_FOR_A_DRAW),
        };
        let morale = morale.min(MAX_MORALE);
        TroopEvent::DuelLeft { troop: self.id(), duel: duel.clone(), result, previous_morale, morale, cancelled }
    }
}
