use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, DiceEvent, Event, FairDice, Id, Impossible, Name, Secret, Viewer};

pub type Card = u32;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoundEvent {
    Opened { round: Id<Round>, leader: Name },
    Dealt { round: Id<Round>, player: Name, cards: Secret<Vec<Card>> },
    Dice(DiceEvent),
    Played { player: Name, card: Card },
    TrickTaken { player: Name },
    Won { player: Name },
}

impl Event for RoundEvent {
    fn describe(&self) -> String {
        match self {
            Self::Opened { leader, .. } => format!("The round began, with {leader} to lead"),
            Self::Dealt { player, .. } => format!("{player} was dealt a hand"),
            Self::Dice(step) => step.to_string(),
            Self::Played { player, card } => format!("{player} played the {card}"),
            Self::TrickTaken { player } => format!("{player} took the trick"),
            Self::Won { player } => format!("{player} won the round"),
        }
    }

    fn confidant(&self) -> Option<&Name> {
        match self {
            Self::Dealt { player, .. } => Some(player),
            Self::Dice(step) => step.confidant(),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    pub id: Id<Round>,
    /// In a view, a card that is face down is `None`.
    pub hands: BTreeMap<Name, Vec<Option<Card>>>,
    pub tricks: BTreeMap<Name, u8>,
    pub leader: Name,
    pub led: Option<Card>,
    pub winner: Option<Name>,
    pub dice: FairDice,
}

impl Round {
    fn hand_out(&mut self, player: &Name, cards: &[Card]) {
        self.hands.insert(player.clone(), cards.iter().copied().map(Some).collect());
        self.tricks.insert(player.clone(), 0);
    }
}

impl Aggregate for Round {
    const KIND: &'static str = "round";
    const VERSION: u32 = 2;
    type Event = RoundEvent;
    type View = Self;

    fn begin(event: &RoundEvent) -> Result<Self, Impossible> {
        let RoundEvent::Opened { round, leader } = event else { return Err(Impossible::new("it is not open")) };
        let (hands, tricks, dice) = Default::default();
        Ok(Self { id: round.clone(), hands, tricks, leader: leader.clone(), led: None, winner: None, dice })
    }

    fn evolve(&mut self, event: &RoundEvent) -> Result<(), Impossible> {
        match event {
            RoundEvent::Opened { .. } => return Err(Impossible::new("it is open already")),
            RoundEvent::Dealt { player, cards, .. } => self.hand_out(player, cards.require()?),
            RoundEvent::Dice(step) => {
                self.dice.apply(step)?;
                self.hands.extend(self.dice.waiting_for().iter().map(|player| (player.clone(), Vec::new())));
                if let Some((player, cards)) = step.hand() {
                    self.hand_out(player, cards);
                }
            }
            RoundEvent::Played { player, card } => {
                self.hands.entry(player.clone()).or_default().retain(|held| *held != Some(*card));
                self.led = self.led.or(Some(*card));
            }
            RoundEvent::TrickTaken { player } => {
                *self.tricks.entry(player.clone()).or_default() += 1;
                (self.leader, self.led) = (player.clone(), None);
            }
            RoundEvent::Won { player } => self.winner = Some(player.clone()),
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> Self {
        let mut view = self.clone();
        for (_, hand) in view.hands.iter_mut().filter(|(player, _)| !viewer.may_see(&self.id, player)) {
            hand.fill(None);
        }
        view
    }
}
