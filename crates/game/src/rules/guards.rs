//! Who may do anything at all, and when.

use turnlog_core::Name;

use crate::{Game, Refusal, state::Survivor};

impl Game {
    pub(crate) fn ensure_running(&self) -> Result<(), Refusal> {
        if self.ended {
            return Err(Refusal::GameEnded { game: self.id.clone() });
        }
        Ok(())
    }

    pub(crate) fn ensure_turn(&self, turn: Option<u64>) -> Result<(), Refusal> {
        match turn {
            Some(given) if given != self.turn => Err(Refusal::StaleTurn { given, current: self.turn }),
            _ => Ok(()),
        }
    }

    pub(crate) fn known_survivor(&self, name: &Name) -> Result<&Survivor, Refusal> {
        self.find(name).ok_or_else(|| Refusal::UnknownSurvivor { survivor: name.clone() })
    }

    /// The survivor of that name, if they are alive in a game that has not ended.
    pub(crate) fn living_survivor(&self, name: &Name) -> Result<&Survivor, Refusal> {
        self.ensure_running()?;
        let survivor = self.known_survivor(name)?;
        if !survivor.alive {
            return Err(Refusal::SurvivorDead { survivor: survivor.name.clone() });
        }
        Ok(survivor)
    }
}
