use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, Id, Impossible, Name, Viewer};

use crate::events::{Card, RoundEvent};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    id: Id<Round>,
    pub hands: BTreeMap<Name, Vec<Card>>,
    pub tricks: BTreeMap<Name, u8>,
    pub leader: Name,
    pub led: Option<Card>,
    pub winner: Option<Name>,
}

#[derive(Debug, Serialize)]
pub struct RoundView {
    pub hands: BTreeMap<Name, Vec<Option<Card>>>,
    pub tricks: BTreeMap<Name, u8>,
    pub leader: Name,
    pub led: Option<Card>,
    pub winner: Option<Name>,
}

impl Aggregate for Round {
    const KIND: &'static str = "round";
    type Event = RoundEvent;
    type View = RoundView;

    fn begin(event: &RoundEvent) -> Result<Self, Impossible> {
        let RoundEvent::Opened { round, leader } = event else { return Err(Impossible::new("it is not open")) };
        let (hands, tricks) = Default::default();
        Ok(Self { id: round.clone(), hands, tricks, leader: leader.clone(), led: None, winner: None })
    }

    fn evolve(&mut self, event: &RoundEvent) -> Result<(), Impossible> {
        match event {
            RoundEvent::Opened { .. } => return Err(Impossible::new("it is open already")),
            RoundEvent::Dealt { player, cards, .. } => {
                self.hands.insert(player.clone(), cards.require()?.clone());
                self.tricks.insert(player.clone(), 0);
            }
            RoundEvent::Played { player, card } => {
                self.hands.get_mut(player).ok_or(Impossible::new("no such player"))?.retain(|held| held != card);
                self.led = self.led.or(Some(*card));
            }
            RoundEvent::TrickTaken { player } => {
                *self.tricks.get_mut(player).ok_or(Impossible::new("no such player"))? += 1;
                (self.leader, self.led) = (player.clone(), None);
            }
            RoundEvent::Won { player } => self.winner = Some(player.clone()),
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> RoundView {
        let Self { id, hands, tricks, leader, led, winner } = self.clone();
        let hands = hands.into_iter().map(|(player, hand)| {
            let face_up = viewer.may_see(&id, &player);
            (player, hand.into_iter().map(|card| face_up.then_some(card)).collect())
        });
        RoundView { hands: hands.collect(), tricks, leader, led, winner }
    }
}
