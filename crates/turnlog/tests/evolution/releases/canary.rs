//! Another second release, which changes no shape and so can run beside the first: a one counts as two, there is a finish
//! line, a race may begin with a lead, and a crowd cheers.

use serde::{Deserialize, Serialize};
use turnlog::*;

use super::{
    first::Race as FirstRace,
    second::{FINISH, Pace, Refusal},
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RaceEvent {
    Started,
    Moved { steps: u32 },
    Cheered,
}

impl Event for RaceEvent {
    fn describe(&self) -> String {
        match self {
            Self::Started => "The race began".to_owned(),
            Self::Moved { steps } => format!("The runner moved {steps} squares"),
            Self::Cheered => "The crowd cheered".to_owned(),
        }
    }
}

/// The first release's snapshots would not parse as this, nor the other way round.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Race {
    pub(crate) moves: Vec<u32>,
}

impl Aggregate for Race {
    const KIND: &'static str = FirstRace::KIND;
    const VERSION: u32 = 2;
    type Event = RaceEvent;
    type View = Self;

    fn begin(_: &RaceEvent) -> Result<Self, Impossible> {
        Ok(Self { moves: Vec::new() })
    }

    fn evolve(&mut self, event: &RaceEvent) -> Result<(), Impossible> {
        if let RaceEvent::Moved { steps } = event {
            self.moves.push(*steps);
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize)]
struct Start {
    #[serde(default)]
    lead: u32,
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
        let lead = (self.lead > 0).then_some(RaceEvent::Moved { steps: self.lead });
        // A mistake: it forgets to ask for the version.
        let cheer = (self.race.as_str() == "final").then_some(RaceEvent::Cheered);
        Ok(Changes::to(race, [RaceEvent::Started]).and(race, lead).and(race, cheer))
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
        let is_new = context.rules_version() >= 2;
        if is_new && race.moves.iter().sum::<u32>() >= FINISH {
            return Err(Refusal::Finished);
        }
        let die = context.roll(6) + 1;
        Ok(Changes::to(race, [RaceEvent::Moved { steps: if is_new { die.max(2) } else { die } }]))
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

    fn decide(&self, race: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(race, [RaceEvent::Cheered]))
    }
}

pub(crate) struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "race";
    const VERSION: u32 = 2;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Race>().command::<Cheer>().command::<Start>().command::<Roll>();
    }
}

pub(crate) struct Paces;

impl Projection for Paces {
    const NAME: &'static str = "paces";
    const VERSION: u32 = 2;

    fn plan(plan: &mut Plan) {
        plan.table::<Pace>().on::<Race>(|event, recorded, rows| match (event, recorded.stream().id()) {
            (RaceEvent::Started, race) => rows.put(&Pace { race: race.to_owned(), moves: 0, squares: 0 }),
            (RaceEvent::Moved { steps }, race) => rows.update(race, |pace: &mut Pace| {
                pace.moves += 1;
                pace.squares += steps;
            }),
            (RaceEvent::Cheered, _) => Ok(()),
        });
    }
}

pub(crate) fn program() -> WorldBuilder {
    World::builder().rules::<Rules>().catch_up_every(None).hold_rules(true)
}
