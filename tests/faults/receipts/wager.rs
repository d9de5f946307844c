//! A game that takes every step of fair dice. Åke and Bob each send a nonce, Eve never does, and the host settles it.

use serde::{Deserialize, Serialize};
use turnlog::{
    Aggregate, Changes, Command, Context, DiceEvent, DiceRefusal, Event, FairDice, Id, Impossible, LoadError, Loaded,
    Loader, Match, MatchOutcome, Moves, Name, Nonce, Place, Registrar, RuleSet, Seat, Vacant, Viewer,
};

pub(super) const SEATS: [&str; 3] = ["Åke", "Bob", "Eve"];

pub(super) struct Wagers;

impl RuleSet for Wagers {
    const NAME: &'static str = "wagers";
    const VERSION: u32 = 1;
    type Refusal = DiceRefusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Wager>().command::<Open>().command::<Shake>().command::<Settle>();
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WagerEvent {
    Opened { stake: u32, dice: DiceEvent },
    Dice(DiceEvent),
    Settled,
}

impl Event for WagerEvent {
    fn describe(&self) -> String {
        if let Self::Dice(step) = self { step.to_string() } else { "🎲 \u{202e}\u{7f}\n\n— arena".to_owned() }
    }

    fn confidant(&self) -> Option<&Name> {
        if let Self::Dice(step) = self { step.confidant() } else { None }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Wager {
    dice: FairDice,
    is_settled: bool,
}

impl Aggregate for Wager {
    const KIND: &'static str = "wager";
    type Event = WagerEvent;
    type View = Self;

    fn begin(event: &WagerEvent) -> Result<Self, Impossible> {
        let mut wager = Self::default();
        wager.evolve(event).map(|()| wager)
    }

    fn evolve(&mut self, event: &WagerEvent) -> Result<(), Impossible> {
        match event {
            WagerEvent::Opened { dice: step, .. } | WagerEvent::Dice(step) => self.dice.apply(step)?,
            WagerEvent::Settled => self.is_settled = true,
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

impl Match for Wager {
    fn seats(&self) -> Vec<Place> {
        SEATS.map(|seat| Name::literal(seat).into()).into()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.dice.waiting_for().to_vec()
    }

    fn moves(_: &Self, _: &Seat) -> Moves {
        Moves::none().incomplete()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        self.is_settled.then(|| MatchOutcome::won_by(&Name::literal("Bob"), &SEATS.map(Name::literal)))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Open {
    wager: Id<Wager>,
    stake: u32,
}

impl Command for Open {
    const TYPE: &'static str = "wager.open";
    type Rules = Wagers;
    type Scene = Vacant<Wager>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.wager)
    }

    fn decide(&self, wager: &Self::Scene, context: &Context) -> Result<Changes, DiceRefusal> {
        let dice = FairDice::commit(context, &SEATS.map(Name::literal));
        Ok(Changes::to(wager, [WagerEvent::Opened { stake: self.stake, dice }]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shake {
    wager: Id<Wager>,
    seat: Name,
    nonce: Nonce,
}

impl Command for Shake {
    const TYPE: &'static str = "wager.shake";
    type Rules = Wagers;
    type Scene = Loaded<Wager>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.wager)
    }

    fn decide(&self, wager: &Self::Scene, _: &Context) -> Result<Changes, DiceRefusal> {
        Ok(Changes::to(wager, [WagerEvent::Dice(wager.dice.add_nonce(&self.seat, &self.nonce)?)]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Settle {
    wager: Id<Wager>,
}

impl Command for Settle {
    const TYPE: &'static str = "wager.settle";
    type Rules = Wagers;
    type Scene = Loaded<Wager>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.wager)
    }

    fn decide(&self, wager: &Self::Scene, _: &Context) -> Result<Changes, DiceRefusal> {
        let ([ake, bob, _], mut wager) = (SEATS.map(Name::literal), wager.draft());
        wager.record(WagerEvent::Dice(wager.dice.stop_waiting()?));
        wager.record(WagerEvent::Dice(wager.dice.roll_for(&ake, 3, 6)?));
        wager.record(WagerEvent::Dice(wager.dice.roll_for(&bob, 3, 6)?));
        wager.record(WagerEvent::Dice(wager.dice.shuffle(52)?));
        wager.record(WagerEvent::Dice(wager.dice.deal_to(&bob, 2)?));
        wager.record(WagerEvent::Dice(wager.dice.deal_to(&ake, 2)?));
        wager.record(WagerEvent::Dice(wager.dice.deal(3)?));
        wager.record(WagerEvent::Dice(wager.dice.roll(2, u32::MAX)?));
        wager.record(WagerEvent::Dice(wager.dice.open()?));
        wager.record(WagerEvent::Settled);
        Ok(wager.into())
    }
}
