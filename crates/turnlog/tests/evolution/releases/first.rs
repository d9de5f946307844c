//! The first release: one die, and no finish line.

use serde::{Deserialize, Serialize};
use turnlog::*;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RaceEvent {
    Started,
    Moved { steps: u32 },
}

impl Event for RaceEvent {
    fn describe(&self) -> String {
        match self {
            Self::Started => "The race began".to_owned(),
            Self::Moved { steps } => format!("The runner moved {steps} squares"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Race {
    pub(crate) square: u32,
}

impl Aggregate for Race {
    const KIND: &'static str = "race";
    type Event = RaceEvent;
    type View = Self;

    fn begin(_: &RaceEvent) -> Result<Self, Impossible> {
        Ok(Self { square: 0 })
    }

    fn evolve(&mut self, event: &RaceEvent) -> Result<(), Impossible> {
        let RaceEvent::Moved { steps } = event else { return Err(Impossible::new("it has begun already")) };
        self.square += steps;
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize)]
struct Start {
    race: Id<Race>,
}

impl Command for Start {
    const TYPE: &'static str = "race.start";
    type Rules = Rules;
    type Scene = Vacant<Race>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.race)
    }

    fn decide(&self, race: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(race, [RaceEvent::Started]))
    }
}

#[derive(Serialize, Deserialize)]
struct Roll {
    id: Id<Race>,
}

impl Command for Roll {
    const TYPE: &'static str = "race.roll";
    type Rules = Rules;
    type Scene = Loaded<Race>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.id)
    }

    fn decide(&self, race: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(race, [RaceEvent::Moved { steps: context.roll(6) + 1 }]))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
pub(crate) enum Refusal {}

pub(crate) struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "race";
    const VERSION: u32 = 1;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Race>().command::<Start>().command::<Roll>();
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) race: String,
    pub(crate) moves: u32,
}

impl Row for Pace {
    const TABLE: Table = Table::new("paces", &[Column::text("race").key(), Column::integer("moves")]);
}

pub(crate) struct Paces;

impl Projection for Paces {
    const NAME: &'static str = "paces";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Pace>().on::<Race>(|event, recorded, rows| match (event, recorded.stream().id()) {
            (RaceEvent::Started, race) => rows.put(&Pace { race: race.to_owned(), moves: 0 }),
            (RaceEvent::Moved { .. }, race) => rows.update(race, |pace: &mut Pace| pace.moves += 1),
        });
    }
}

pub(crate) fn program() -> WorldBuilder {
    World::builder().rules::<Rules>().catch_up_every(None)
}

pub(crate) fn roll(race: &str) -> String {
    format!(r#"{{"type":"race.roll","id":"{race}"}}"#)
}
