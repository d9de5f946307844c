//! A game of one's own: each player at a table draws secret cards.

use serde::{Deserialize, Serialize};
use turnlog::{
    Aggregate, Changes, Column, Command, Context, Event, Id, Impossible, LoadError, Loaded, Loader, Name, Plan,
    Projection, Registrar, Row, RuleSet, Seat, Secret, Table, Vacant, Viewer,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoundEvent {
    Opened { round: Id<Round>, players: Vec<Name> },
    Drew { player: Name, card: Secret<String> },
}

impl Event for RoundEvent {
    fn describe(&self) -> String {
        match self {
            Self::Opened { .. } => "The round began".to_owned(),
            Self::Drew { player, .. } => format!("{player} drew a card"),
        }
    }

    fn confides_in(&self, seat: &Seat) -> bool {
        matches!(self, Self::Drew { player, .. } if player == seat.name())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Round {
    id: Id<Round>,
    pub(crate) players: Vec<Name>,
    cards: Vec<(Name, String)>,
}

impl Aggregate for Round {
    const KIND: &'static str = "round";
    type Event = RoundEvent;
    type View = Self;

    fn begin(event: &RoundEvent) -> Result<Self, Impossible> {
        let RoundEvent::Opened { round, players } = event else { return Err(Impossible::new("it has not begun")) };
        Ok(Self { id: round.clone(), players: players.clone(), cards: Vec::new() })
    }

    fn evolve(&mut self, event: &RoundEvent) -> Result<(), Impossible> {
        let RoundEvent::Drew { player, card } = event else { return Err(Impossible::new("it has begun already")) };
        self.cards.push((player.clone(), card.require()?.clone()));
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> Self {
        let mut view = self.clone();
        view.cards.retain(|(player, _)| viewer.seat_at(&self.id) == Some(player));
        view
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Open {
    round: Id<Round>,
    players: Vec<Name>,
}

impl Command for Open {
    const TYPE: &'static str = "cards.open";
    type Rules = Cards;
    type Scene = Vacant<Round>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.round)
    }

    fn decide(&self, round: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        Ok(Changes::to(round, [RoundEvent::Opened { round: self.round.clone(), players: self.players.clone() }]))
    }
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Draw {
    pub(crate) round: Id<Round>,
    pub(crate) player: Name,
}

impl Command for Draw {
    const TYPE: &'static str = "cards.draw";
    type Rules = Cards;
    type Scene = Loaded<Round>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.round)
    }

    fn decide(&self, round: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        Ok(Changes::to(
            round,
            [RoundEvent::Drew { player: self.player.clone(), card: Secret::new("joker".to_owned()) }],
        ))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
pub(crate) enum Never {}

pub(crate) struct Cards;

impl RuleSet for Cards {
    const NAME: &'static str = "cards";
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Round>().command::<Open>().command_with_schema::<Draw>();
    }
}

/// A read model of who has drawn, and its row.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drawers {
    player: Name,
}

impl Row for Drawers {
    const TABLE: Table = Table::new("drawers", &[Column::text("player").key()]);
}

impl Projection for Drawers {
    const NAME: &'static str = "drawers";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Self>().on::<Round>(|event, _, rows| match event {
            RoundEvent::Drew { player, .. } => rows.put(&Self { player: player.clone() }),
            RoundEvent::Opened { .. } => Ok(()),
        });
    }
}
