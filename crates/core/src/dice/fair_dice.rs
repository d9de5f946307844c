use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    event::{DiceEvent, Step},
    refusal::DiceRefusal,
    session::{Session, commitment_to},
};
use crate::{Context, Hash, Impossible, Name, Nonce, Secret, Seed};

/// Dice and a deck whose every draw a player can check on their receipt. Keep one in the state of a match.
///
/// The host commits to a seed, each seat adds a nonce, draws follow from all of them, and in the end the seed is opened.
/// Each method gives the next [`DiceEvent`], or refuses a step that is out of that order. Record it in an event, and
/// [`apply`](FairDice::apply) it in the fold, before asking for another. No method gives the seed away, and in a view that
/// all viewers get alike it is absent, as the nonces are.
///
/// ```
/// # use turnlog_core::{Context, FairDice, Name, Nonce, Seed, Timestamp};
/// # let context = &Context::new(Timestamp::default(), 1, Seed::from([7; 32]));
/// # let (ann, nonce) = (Name::new("Ann")?, Nonce::default());
/// let mut dice = FairDice::default();
/// dice.apply(&FairDice::commit(context, [&ann]))?;
/// dice.apply(&dice.add_nonce(&ann, &nonce)?)?;
/// let cup = dice.roll_for(&ann, 5, 6)?;
/// assert_eq!(cup.values().map(<[u32]>::len), Some(5));
/// dice.apply(&cup)?;
/// dice.apply(&dice.open()?)?;
/// assert!(dice.roll(1, 6).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FairDice(Option<Session>);

impl FairDice {
    /// Commits to a fresh seed, and asks `seats` for a nonce each. A seed that has been drawn from must be opened first.
    ///
    /// Leave out seats that the host plays: whoever knows the seed and sends the last nonce can choose the draws.
    pub fn commit<'a>(context: &Context, seats: impl IntoIterator<Item = &'a Name>) -> DiceEvent {
        // The entry's own seed would, once opened, give away whatever else the entry left to chance.
        let seed = Seed::from(std::array::from_fn(|_| context.roll(256).to_le_bytes()[0]));
        let mut distinct = Vec::new();
        for seat in seats {
            if !distinct.contains(seat) {
                distinct.push(seat.clone());
            }
        }
        let step = Step::Committed { seats: distinct, seed: Secret::new(seed) };
        DiceEvent { commitment: commitment_to(&seed), number: 0, step }
    }

    /// Takes a seat's one nonce, which may be empty. The last one publishes them all, and makes the dice ready.
    pub fn add_nonce(&self, seat: &Name, nonce: &Nonce) -> Result<DiceEvent, DiceRefusal> {
        let wanted = self.waiting_for().iter().find(|waited_for| *waited_for == seat);
        let (session, seat) = (self.live()?, wanted.ok_or_else(|| DiceRefusal::NonceNotWanted(seat.clone()))?);
        if session.waiting_for.len() > 1 {
            return Ok(session.next(Step::NonceAdded { seat: seat.clone(), nonce: Secret::new(nonce.clone()) }));
        }
        let or_the_last = |(other, given)| if other == seat { nonce.clone() } else { given };
        let nonces = session.seats.iter().zip(session.nonces()).map(or_the_last).collect();
        Ok(session.next(Step::Mixed { nonces }))
    }

    /// Makes the dice ready without the nonces that are still missing, as a timer may. Those count as empty.
    pub fn stop_waiting(&self) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        if session.waiting_for.is_empty() {
            return Err(DiceRefusal::NotWaiting);
        }
        Ok(session.next(Step::Mixed { nonces: session.nonces() }))
    }

    /// Rolls `count` dice for all to see. Each shows 1 to `sides`.
    pub fn roll(&self, count: u32, sides: u32) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        Ok(session.next(Step::Rolled { sides, values: session.next_faces(count, sides)? }))
    }

    /// Rolls dice that only `seat` sees, until the seed is opened.
    pub fn roll_for(&self, seat: &Name, count: u32, sides: u32) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        let values = Secret::new(session.next_faces(count, sides)?);
        Ok(session.next(Step::RolledFor { seat: seat.clone(), count, sides, values }))
    }

    /// Lays down a shuffled deck of the cards 1 to `cards`, in place of any earlier one.
    pub fn shuffle(&self, cards: u32) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        session.ensure_drawable(cards)?;
        Ok(session.next(Step::Shuffled { cards }))
    }

    /// Turns up the deck's next `count` cards for all to see.
    pub fn deal(&self, count: u32) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        Ok(session.next(Step::Dealt { values: session.next_cards(count)? }))
    }

    /// Deals cards that only `seat` sees, until the seed is opened.
    pub fn deal_to(&self, seat: &Name, count: u32) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        Ok(session.next(Step::DealtTo { seat: seat.clone(), count, values: Secret::new(session.next_cards(count)?) }))
    }

    /// Publishes the seed, and with it every draw. Nothing more is drawn until the next commitment.
    ///
    /// Do so however a match ends, a forfeit too: a receipt with draws from a seed that was never opened does not verify.
    pub fn open(&self) -> Result<DiceEvent, DiceRefusal> {
        let session = self.live()?;
        Ok(session.next(Step::Opened { seed: session.seed()? }))
    }

    /// Takes the step, in [`Aggregate::evolve`](crate::Aggregate::evolve).
    pub fn apply(&mut self, event: &DiceEvent) -> Result<(), Impossible> {
        let is_another = self.commitment() != Some(event.commitment);
        match (&mut self.0, &event.step) {
            (Some(last), Step::Committed { .. }) if is_another && last.owes_its_seed() => {
                Err(Impossible::new("the dice's last seed has not been opened"))
            }
            (session, Step::Committed { seats, seed }) if is_another && event.number == 0 => {
                *session = Some(Session::begin(seats, *seed.require()?));
                Ok(())
            }
            (Some(session), _) => session.apply(event),
            (None, _) => Err(Impossible::new(DiceRefusal::NoSeed)),
        }
    }

    /// The seats whose nonce is wanted now.
    pub fn waiting_for(&self) -> &[Name] {
        self.0.as_ref().map_or(&[], |session| &session.waiting_for)
    }

    /// Whether they can be drawn from: the nonces are in, and the seed is still secret.
    pub fn is_ready(&self) -> bool {
        self.is_committed() && self.waiting_for().is_empty()
    }

    /// Whether there is a seed that has not been opened.
    pub fn is_committed(&self) -> bool {
        self.live().is_ok()
    }

    /// The hash of the latest seed.
    pub fn commitment(&self) -> Option<Hash> {
        self.0.as_ref().map(|session| session.commitment)
    }

    fn live(&self) -> Result<&Session, DiceRefusal> {
        self.0.as_ref().filter(|session| !session.is_opened).ok_or(DiceRefusal::NoSeed)
    }
}
