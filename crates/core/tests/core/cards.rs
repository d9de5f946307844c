//! A toy game: each player at a table is dealt one secret card.

use serde::{Deserialize, Serialize};
use turnlog_core::{
    Aggregate, Bounded, Changes, Command, Context, Event, Id, Impossible, LoadError, Loader, Name, Outdated, Registrar,
    RuleSet, Seat, Secret, Vacant, Viewer,
};
use turnlog_runtime::Registry;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HandEvent {
    Dealt {
        player: Name,
        card: Secret<String>,
    },
    /// The upcaster forgets about this one.
    Shown,
}

impl Event for HandEvent {
    const SCHEMAS: &'static [(&'static str, u32)] = &[("dealt", 2), ("shown", 2)];

    fn describe(&self) -> String {
        let Self::Dealt { player, card } = self else { return "The card was shown".to_owned() };
        format!("{player} was dealt {}", card.expose().map_or("a card", String::as_str))
    }

    fn confides_in(&self, seat: &Seat) -> bool {
        matches!(self, Self::Dealt { player, .. } if player == seat.name())
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        #[derive(Deserialize)]
        struct FaceUp {
            player: Name,
            face: String,
        }
        old.parse().map(|FaceUp { player, face }| Self::Dealt { player, card: Secret::new(face) })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Hand {
    pub(crate) card: String,
}

impl Aggregate for Hand {
    const KIND: &'static str = "hand";
    type Event = HandEvent;
    type View = Self;

    fn begin(event: &HandEvent) -> Result<Self, Impossible> {
        let HandEvent::Dealt { card, .. } = event else { return Err(Impossible::new("no card was dealt")) };
        Ok(Self { card: card.require()?.clone() })
    }

    fn evolve(&mut self, _: &HandEvent) -> Result<(), Impossible> {
        Err(Impossible::new("a hand holds one card"))
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Suit {
    Hearts,
    Spades,
}

#[derive(Serialize, Deserialize)]
struct Stake {
    chips: Bounded<1, 500>,
    #[serde(default)]
    blind: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Deal {
    hand: Id<Hand>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trumps: Option<Suit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stake: Option<Stake>,
}

impl Command for Deal {
    const TYPE: &'static str = "cards.deal";
    type Rules = Cards;
    type Scene = Vacant<Hand>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.hand)
    }

    fn decide(&self, hand: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        let dealt = HandEvent::Dealt { player: Name::literal("Ann"), card: Secret::new("the joker".to_owned()) };
        Ok(Changes::to(hand, [dealt]))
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
        rules.aggregate::<Hand>().command::<Deal>();
    }
}

pub(crate) fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add_rules::<Cards>();
    registry
}
