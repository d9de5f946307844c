use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Aggregate, Id, Impossible, Name, PlayerId, Viewer};

use crate::{Duel, General, TroopEvent};

/// A general and the soldiers who follow. Read it through its [`TroopView`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Troop(pub(super) TroopView);

/// A troop as anybody may see it. It has no secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TroopView {
    /// Its id.
    pub troop: Id<Troop>,
    /// The force that it belongs to.
    pub force: Name,
    /// Its leader, unless captured.
    pub general: Option<General>,
    /// From 0 to 100.
    pub morale: u32,
    /// Whether a player makes its decisions.
    pub player: bool,
    /// The player who holds its seat in every duel, if any.
    pub owner: Option<PlayerId>,
    /// The duel that it is in now.
    pub duel: Option<Id<Duel>>,
    /// The generals that it has captured, in order.
    pub captives: Vec<Name>,
    /// Whether it is out of the game for good.
    pub eliminated: bool,
}

impl Aggregate for Troop {
    const KIND: &'static str = "troop";
    const VERSION: u32 = 2;
    type Event = TroopEvent;
    type View = TroopView;

    fn begin(event: &TroopEvent) -> Result<Self, Impossible> {
        let TroopEvent::Mustered { troop, force, general, morale, player, owner } = event.clone() else {
            return Err(Impossible::new("the troop has not been mustered"));
        };
        let general = Some(general);
        Ok(Self(TroopView {
            troop,
            force,
            general,
            morale,
            player,
            owner,
            duel: None,
            captives: vec![],
            eliminated: false,
        }))
    }

    fn evolve(&mut self, event: &TroopEvent) -> Result<(), Impossible> {
        let Self(troop) = self;
        match event {
            _ if troop.eliminated => return Err(Impossible::new("the troop has been eliminated")),
            TroopEvent::Mustered { .. } => return Err(Impossible::new("the troop has been mustered already")),
            TroopEvent::GeneralAppointed { general, .. } => troop.general = Some(general.clone()),
            TroopEvent::DuelEntered { duel, .. } => troop.duel = Some(duel.clone()),
            TroopEvent::DuelLeft { morale, .. } => (troop.duel, troop.morale) = (None, *morale),
            TroopEvent::GeneralCaptured { .. } => troop.general = None,
            TroopEvent::CaptiveTaken { general, .. } => troop.captives.push(general.clone()),
            TroopEvent::Eliminated { .. } => troop.eliminated = true,
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> TroopView {
        self.0.clone()
    }
}
