//! The dice's state from a seed's commitment to its opening, and the formula for draws. Both are part of the log's
//! format.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    event::{DiceEvent, Step},
    refusal::{DiceRefusal, MAX_COUNT},
};
use crate::{Context, Hash, Impossible, Name, Nonce, Secret, Seed, Timestamp};

pub(super) fn commitment_to(seed: &Seed) -> Hash {
    Hash::of(&[seed.to_hex().as_bytes()])
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceSession")]
pub(super) struct Session {
    pub(super) commitment: Hash,
    pub(super) seats: Vec<Name>,
    pub(super) waiting_for: Vec<Name>,
    pub(super) is_opened: bool,
    steps: u32,
    /// Rolls and shuffles so far.
    draws: u32,
    deck: Deck,
    sources: Secret<Sources>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Deck {
    /// The draw that shuffled it.
    draw: u32,
    cards: u32,
    dealt: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Sources {
    seed: Seed,
    nonces: BTreeMap<Name, Nonce>,
}

impl Session {
    pub(super) fn begin(seats: &[Name], seed: Seed) -> Self {
        Self {
            commitment: commitment_to(&seed),
            seats: seats.to_vec(),
            waiting_for: seats.to_vec(),
            is_opened: false,
            steps: 1,
            draws: 0,
            deck: Deck::default(),
            sources: Secret::new(Sources { seed, nonces: BTreeMap::new() }),
        }
    }

    pub(super) fn owes_its_seed(&self) -> bool {
        self.draws > 0 && !self.is_opened
    }

    pub(super) fn next(&self, step: Step) -> DiceEvent {
        DiceEvent { commitment: self.commitment, number: self.steps, step }
    }

    pub(super) fn seed(&self) -> Result<Seed, DiceRefusal> {
        Ok(self.sources.expose().ok_or(DiceRefusal::NoSeed)?.seed)
    }

    /// Each seat's nonce, in the order of the seats. It is empty for one that has given none.
    pub(super) fn nonces(&self) -> Vec<Nonce> {
        let given = |seat| self.sources.expose()?.nonces.get(seat).cloned();
        self.seats.iter().map(|seat| given(seat).unwrap_or_default()).collect()
    }

    pub(super) fn ensure_drawable(&self, count: u32) -> Result<(), DiceRefusal> {
        if let Some(seat) = self.waiting_for.first() {
            return Err(DiceRefusal::NonceMissing(seat.clone()));
        }
        if count > MAX_COUNT {
            return Err(DiceRefusal::BadSize);
        }
        Ok(())
    }

    pub(super) fn next_faces(&self, count: u32, sides: u32) -> Result<Vec<u32>, DiceRefusal> {
        self.ensure_drawable(count)?;
        if sides == 0 {
            return Err(DiceRefusal::BadSize);
        }
        let chance = self.chance_of(self.draws)?;
        Ok((0..count).map(|_| chance.roll(sides) + 1).collect())
    }

    pub(super) fn next_cards(&self, count: u32) -> Result<Vec<u32>, DiceRefusal> {
        self.ensure_drawable(count)?;
        let Deck { draw, cards, dealt } = self.deck;
        let left = cards.saturating_sub(dealt);
        if count > left {
            return Err(DiceRefusal::TooFewCards(left));
        }
        let mut deck: Vec<u32> = (1..=cards).collect();
        self.chance_of(draw)?.shuffle(&mut deck);
        Ok(deck.into_iter().skip(dealt as usize).take(count as usize).collect())
    }

    fn chance_of(&self, draw: u32) -> Result<Context, DiceRefusal> {
        let nonces: String = self.nonces().iter().map(|nonce| format!("{}:", nonce.as_str())).collect();
        let key = Hash::of(&[format!("{}:{nonces}{draw}", self.seed()?.to_hex()).as_bytes()]);
        Ok(Context::new(Timestamp::default(), 1, Seed::from(*key.as_bytes())))
    }

    pub(super) fn apply(&mut self, event: &DiceEvent) -> Result<(), Impossible> {
        if self.is_opened || (event.commitment, event.number) != (self.commitment, self.steps) {
            return Err(Impossible::new("this is not the dice's next step: each is recorded before the next is made"));
        }
        match &event.step {
            Step::Committed { .. } => return Err(Impossible::new("this seed has been committed to before")),
            Step::NonceAdded { seat, nonce } => self.take_nonce(seat, nonce.require()?)?,
            Step::Mixed { nonces } => self.mix(nonces)?,
            Step::Rolled { .. } | Step::RolledFor { .. } => self.draws += 1,
            Step::Shuffled { cards } => {
                self.deck = Deck { draw: self.draws, cards: *cards, dealt: 0 };
                self.draws += 1;
            }
            Step::Dealt { values } => self.deck.dealt = self.deck.dealt.saturating_add(count_of(values)),
            Step::DealtTo { count, .. } => self.deck.dealt = self.deck.dealt.saturating_add(*count),
            Step::Opened { .. } => (self.is_opened, self.waiting_for) = (true, Vec::new()),
        }
        self.steps += 1;
        Ok(())
    }

    fn take_nonce(&mut self, seat: &Name, nonce: &Nonce) -> Result<(), Impossible> {
        // The last seat's nonce is never added alone: it arrives in `Step::Mixed`.
        if !self.waiting_for.contains(seat) || self.waiting_for.len() == 1 {
            return Err(Impossible::new(DiceRefusal::NonceNotWanted(seat.clone())));
        }
        let mut sources = self.sources.require()?.clone();
        sources.nonces.insert(seat.clone(), nonce.clone());
        self.sources = Secret::new(sources);
        self.waiting_for.retain(|other| other != seat);
        Ok(())
    }

    fn mix(&mut self, nonces: &[Nonce]) -> Result<(), Impossible> {
        if self.waiting_for.is_empty() || nonces.len() != self.seats.len() {
            return Err(Impossible::new("the nonces are mixed once, with one for each seat"));
        }
        let Sources { seed, nonces: given } = self.sources.require()?;
        let nonces: BTreeMap<Name, Nonce> = self.seats.iter().cloned().zip(nonces.iter().cloned()).collect();
        if let Some((seat, _)) = given.iter().find(|(seat, nonce)| nonces.get(seat) != Some(nonce)) {
            return Err(Impossible::new(format!(
                "the nonce that was mixed in for {seat} is not the one that was given"
            )));
        }
        self.sources = Secret::new(Sources { seed: *seed, nonces });
        self.waiting_for.clear();
        Ok(())
    }
}

pub(super) fn count_of(values: &[u32]) -> u32 {
    u32::try_from(values.len()).unwrap_or(u32::MAX)
}
