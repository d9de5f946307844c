use serde::{Deserialize, Serialize};
use turnlog::{
    Changes, Command, Context, DiceRefusal, FairDice, Id, LoadError, Loaded, Loader, Match, MatchOutcome, Move, Moves,
    Name, Nonce, Place, PlayerId, Registrar, RuleSet, Seat, Secret, Senders, Vacant,
};

use crate::round::{Card, Round, RoundEvent};

pub struct Cards;

impl RuleSet for Cards {
    const NAME: &'static str = "cards";
    const VERSION: u32 = 2;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Round>().command::<Deal>().command::<Cut>().command::<Play>();
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("{0} cannot take both seats")]
    SamePlayer(Name),
    #[error("{0} has won this round")]
    RoundOver(Name),
    #[error("{0} has no seat in this round")]
    NotSeated(Name),
    #[error("it is not {0}'s turn")]
    NotYourTurn(Name),
    #[error("{0} does not hold the {1}")]
    NotInHand(Name, Card),
    #[error(transparent)]
    Dice(#[from] DiceRefusal),
}

impl Match for Round {
    fn seats(&self) -> Vec<Place> {
        self.hands.keys().map(|name| Place::new(name.clone()).held_by(PlayerId::new(name).ok())).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        let to_play = self.hands.keys().filter(|player| (**player == self.leader) == self.led.is_none());
        if self.tricks.is_empty() { self.dice.waiting_for().to_vec() } else { to_play.cloned().collect() }
    }

    fn moves(view: &Self, seat: &Seat) -> Moves {
        if view.dice.waiting_for().contains(seat.name()) {
            let cut = Cut { round: view.id.clone(), player: seat.name().clone(), nonce: Nonce::default() };
            return Moves::from_iter([Move::new(cut).with_nonce_in("nonce")]);
        }
        let hand = view.hands.get(seat.name()).filter(|_| view.waiting_for().contains(seat.name()));
        let play = |&card| Play { round: view.id.clone(), player: seat.name().clone(), card };
        hand.into_iter().flatten().flatten().map(play).collect()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        Some(MatchOutcome::won_by(self.winner.as_ref()?, self.hands.keys()))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Deal {
    pub round: Id<Round>,
    pub players: [Name; 2],
}

impl Command for Deal {
    const TYPE: &'static str = "cards.deal";
    type Rules = Cards;
    type Scene = Vacant<Round>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.round)
    }

    fn decide(&self, round: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        let [leader, other] = self.players.clone();
        if leader == other {
            return Err(Refusal::SamePlayer(other));
        }
        let mut round = round.draft(RoundEvent::Opened { round: self.round.clone(), leader });
        if context.rules_version() >= 2 {
            round.record(RoundEvent::Dice(FairDice::commit(context, &self.players)));
            return Ok(round.into());
        }
        let mut deck: Vec<Card> = (1..=10).collect();
        context.shuffle(&mut deck);
        for (player, hand) in self.players.clone().into_iter().zip(deck.chunks(3)) {
            round.record(RoundEvent::Dealt { round: self.round.clone(), player, cards: Secret::new(hand.to_vec()) });
        }
        Ok(round.into())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cut {
    pub round: Id<Round>,
    pub player: Name,
    #[serde(default)]
    pub nonce: Nonce,
}

impl Command for Cut {
    const TYPE: &'static str = "cards.cut";
    type Rules = Cards;
    type Scene = Loaded<Round>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.round, &self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.round)
    }

    fn decide(&self, round: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let mut after = round.draft();
        after.record(RoundEvent::Dice(after.dice.add_nonce(&self.player, &self.nonce)?));
        if after.dice.is_ready() {
            after.record(RoundEvent::Dice(after.dice.shuffle(10)?));
            for player in round.hands.keys() {
                after.record(RoundEvent::Dice(after.dice.deal_to(player, 3)?));
            }
        }
        Ok(after.into())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Play {
    pub round: Id<Round>,
    pub player: Name,
    pub card: Card,
}

impl Command for Play {
    const TYPE: &'static str = "cards.play";
    type Rules = Cards;
    type Scene = Loaded<Round>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.round, &self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.round)
    }

    fn decide(&self, round: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        if let Some(winner) = &round.winner {
            return Err(Refusal::RoundOver(winner.clone()));
        }
        let (player, hand) = round.hands.get_key_value(&self.player).ok_or(Refusal::NotSeated(self.player.clone()))?;
        if !round.waiting_for().contains(player) {
            return Err(Refusal::NotYourTurn(player.clone()));
        }
        if !hand.contains(&Some(self.card)) {
            return Err(Refusal::NotInHand(player.clone(), self.card));
        }
        let mut after = round.draft();
        after.record(RoundEvent::Played { player: player.clone(), card: self.card });
        if let Some(led) = round.led {
            let taker = if self.card > led { player } else { &round.leader };
            after.record(RoundEvent::TrickTaken { player: taker.clone() });
            if after.tricks.get(taker) == Some(&2) {
                after.record(RoundEvent::Won { player: taker.clone() });
                return Ok(after.merge(Changes::to(round, round.dice.open().ok().map(RoundEvent::Dice))));
            }
        }
        Ok(after.into())
    }
}
