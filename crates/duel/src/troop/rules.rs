//! A troop's guards, and its morale after a duel.

use turnlog_core::Id;

use crate::{Duel, Duelist, Refusal, Troop, TroopEvent, TroopResult, Tuning};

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
        Ok(Duelist { troop: self.id(), force: self.0.force.clone(), general, player: self.0.player })
    }

    pub(crate) fn leaves(&self, duel: &Id<Duel>, result: TroopResult, tuning: &Tuning) -> TroopEvent {
        let (previous_morale, swing) = (self.0.morale, tuning.morale_swing.get());
        let morale = match result {
            TroopResult::Won => previous_morale.saturating_add(swing),
            TroopResult::Lost => previous_morale.saturating_sub(swing),
            TroopResult::Drew => previous_morale.saturating_add(MORALE_FOR_A_DRAW),
        };
        let morale = morale.min(MAX_MORALE);
        TroopEvent::DuelLeft { troop: self.id(), duel: duel.clone(), result, previous_morale, morale }
    }
}
