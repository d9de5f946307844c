//! The second release: two dice in new races, a finish line in all, and a crowd that cheers.

use serde::{Deserialize, Serialize};
use turnlog::{
    Aggregate, Changes, Column, Command, Context, Event, Id, Impossible, LoadError, Loaded, Loader, Order, Outdated,
    Plan, Projection, ProjectionError, Recorded, Registrar, Row, Rows, RuleSet, Table, Vacant, Viewer, World,
    WorldBuilder,
};

pub(crate) const FINISH: u32 = 30;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RaceEvent {
    Started { rules: u32 },
    Moved { dice: Vec<u32> },
    Cheered,
}

impl Event for RaceEvent {
    const SCHEMAS: &'static [(&'static str, u32)] = &[("started", 2), ("moved", 2)];

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        #[derive(Deserialize)]
        struct MovedV1 {
            steps: u32,
        }
        match (old.name(), old.version()) {
            ("started", 1) => Ok(Self::Started { rules: 1 }),
            ("moved", 1) => old.parse().map(|MovedV1 { steps }| Self::Moved { dice: vec![steps] }),
            _ => Err(old.unknown()),
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Started { .. } => "The race began".to_owned(),
            Self::Moved { dice } => format!("The runner rolled {dice:?}"),
            Self::Cheered => "The crowd cheered".to_owned(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Race {
    pub(crate) square: u32,
    /// Has a default so that the first release's snapshots would parse, and only `VERSION` keeps them out.
    #[serde(default)]
    pub(crate) rules: u32,
}

impl Aggregate for Race {
    const KIND: &'static str = "race";
    const VERSION: u32 = 2;
    type Event = RaceEvent;
    type View = Self;

    fn begin(event: &RaceEvent) -> Result<Self, Impossible> {
        let RaceEvent::Started { rules } = event else { return Err(Impossible::new("it has not begun")) };
        Ok(Self { square: 0, rules: *rules })
    }

    fn evolve(&mut self, event: &RaceEvent) -> Result<(), Impossible> {
        if let RaceEvent::Moved { dice } = event {
            self.square += dice.iter().sum::<u32>();
        }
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

    fn decide(&self, race: &Vacant<Race>, context: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(race, [RaceEvent::Started { rules: context.rules_version() }]))
    }
}

#[derive(Serialize, Deserialize)]
struct Roll {
    race: Id<Race>,
}

impl Command for Roll {
    const TYPE: &'static str = "race.roll";
    type Rules = Rules;
    type Scene = Loaded<Race>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.race)
    }

    fn decide(&self, race: &Loaded<Race>, context: &Context) -> Result<Changes, Refusal> {
        // At once, in every race: version 2 brought the finish line.
        if context.rules_version() >= 2 && race.square >= FINISH {
            return Err(Refusal::Finished);
        }
        // Only in races that began under version 2: a second die.
        let count = if race.rules >= 2 { 2 } else { 1 };
        let dice = (0..count).map(|_| context.roll(6) + 1).collect();
        Ok(Changes::to(race, [RaceEvent::Moved { dice }]))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        #[derive(Deserialize)]
        struct RollV1 {
            id: Id<Race>,
        }
        match old.version() {
            1 => old.parse().map(|RollV1 { id }| Self { race: id }),
            _ => old.parse(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Cheer {
    race: Id<Race>,
}

impl Command for Cheer {
    const TYPE: &'static str = "race.cheer";
    type Rules = Rules;
    type Scene = Loaded<Race>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.race)
    }

    fn decide(&self, race: &Loaded<Race>, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(race, [RaceEvent::Cheered]))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    #[error("the race is over")]
    Finished,
}

pub(crate) struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "race";
    const VERSION: u32 = 2;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Race>().command::<Start>().command::<Roll>().command::<Cheer>();
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) race: String,
    pub(crate) moves: u32,
    pub(crate) squares: u32,
}

impl Row for Pace {
    const TABLE: Table =
        Table::new("paces", &[Column::text("race").key(), Column::integer("moves"), Column::integer("squares")])
            .indexed_by(&[&[Order::descending("squares")]]);
}

pub(crate) struct Paces;

impl Projection for Paces {
    const NAME: &'static str = "paces";
    const VERSION: u32 = 2;

    fn plan(plan: &mut Plan) {
        plan.table::<Pace>().on_only::<Race>(&["started", "moved"], follow);
    }
}

fn follow(event: &RaceEvent, recorded: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    let race = recorded.stream().id();
    match event {
        RaceEvent::Started { .. } => rows.put(&Pace { race: race.to_owned(), moves: 0, squares: 0 }),
        RaceEvent::Moved { dice } => rows.update(race, |pace: &mut Pace| {
            pace.moves += 1;
            pace.squares += dice.iter().sum::<u32>();
        }),
        RaceEvent::Cheered => Ok(()),
    }
}

pub(crate) fn program() -> WorldBuilder {
    World::builder().rules::<Rules>().catch_up_every(None)
}

pub(crate) fn roll(race: &str) -> String {
    format!(r#"{{"type":"race.roll","race":"{race}"}}"#)
}

pub(crate) fn cheer(race: &str) -> String {
    format!(r#"{{"type":"race.cheer","race":"{race}"}}"#)
}
