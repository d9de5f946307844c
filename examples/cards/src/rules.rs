use turnlog::{Changes, Command, Context, LoadError, Loaded, Loader, Secret, Vacant};

use crate::{
    commands::{Cards, Deal, Play, Refusal},
    events::{Card, RoundEvent},
    state::Round,
};

const HIGHEST_CARD: Card = 10;
const HAND_SIZE: usize = 3;
const TRICKS_TO_WIN: u8 = 2;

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
        let mut deck: Vec<Card> = (1..=HIGHEST_CARD).collect();
        context.shuffle(&mut deck);

        let mut changes = Changes::to(round, [RoundEvent::Opened { round: self.round.clone(), leader }]);
        for (player, hand) in self.players.clone().into_iter().zip(deck.chunks(HAND_SIZE)) {
            let cards = Secret::new(hand.to_vec());
            changes.push(round, RoundEvent::Dealt { round: self.round.clone(), player, cards });
        }
        Ok(changes)
    }
}

impl Command for Play {
    const TYPE: &'static str = "cards.play";
    type Rules = Cards;
    type Scene = Loaded<Round>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.round)
    }

    fn decide(&self, round: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        if let Some(winner) = &round.winner {
            return Err(Refusal::RoundOver(winner.clone()));
        }
        let (player, hand) = round.hands.get_key_value(&self.player).ok_or(Refusal::NotSeated(self.player.clone()))?;
        if (*player == round.leader) != round.led.is_none() {
            return Err(Refusal::NotYourTurn(player.clone()));
        }
        if !hand.contains(&self.card) {
            return Err(Refusal::NotInHand(player.clone(), self.card));
        }

        let mut after = round.draft();
        after.record(RoundEvent::Played { player: player.clone(), card: self.card });
        if let Some(led) = round.led {
            let taker = if self.card > led { player } else { &round.leader };
            after.record(RoundEvent::TrickTaken { player: taker.clone() });
            if after.tricks.get(taker) == Some(&TRICKS_TO_WIN) {
                after.record(RoundEvent::Won { player: taker.clone() });
            }
        }
        Ok(after.into())
    }
}
