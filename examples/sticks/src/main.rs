//! Two players take 1 to 3 of 21 sticks in turn. Whoever takes the last one wins.

use std::{process::ExitCode, time::Duration};

use serde::{Deserialize, Serialize};
use turnlog::*;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PileEvent {
    Laid { players: [Name; 2] },
    Taken { sticks: u32, deadline: Timestamp },
}

impl Event for PileEvent {
    fn describe(&self) -> String {
        match self {
            Self::Laid { players: [first, second] } => format!("{first} and {second} sat down"),
            Self::Taken { sticks, .. } => format!("The pile shrank by {sticks}"),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Pile {
    id: Id<Pile>,
    left: u32,
    /// The first is to move.
    players: [Name; 2],
    deadline: Option<Timestamp>,
}

impl Aggregate for Pile {
    const KIND: &'static str = "pile";
    type Event = PileEvent;
    type View = Self;

    fn begin_with_id(id: &Id<Self>, event: &PileEvent) -> Result<Self, Impossible> {
        let PileEvent::Laid { players } = event else { return Err(Impossible::new("it is not laid")) };
        Ok(Self { id: id.clone(), left: 21, players: players.clone(), deadline: None })
    }

    fn evolve(&mut self, event: &PileEvent) -> Result<(), Impossible> {
        let PileEvent::Taken { sticks, deadline } = event else { return Err(Impossible::new("it is laid already")) };
        self.left -= sticks;
        self.deadline = Some(*deadline).filter(|_| self.left > 0);
        self.players.reverse();
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize)]
struct Lay {
    pile: Id<Pile>,
    players: [Name; 2],
}

impl Command for Lay {
    const TYPE: &'static str = "sticks.lay";
    type Rules = Sticks;
    type Scene = Vacant<Pile>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.pile)
    }

    fn decide(&self, pile: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(pile, [PileEvent::Laid { players: self.players.clone() }]))
    }
}

#[derive(Serialize, Deserialize)]
struct Take {
    pile: Id<Pile>,
    player: Name,
    sticks: u32,
}

impl Command for Take {
    const TYPE: &'static str = "sticks.take";
    type Rules = Sticks;
    type Scene = Loaded<Pile>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.pile, &self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.pile)
    }

    fn decide(&self, pile: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        if self.player != pile.players[0] || !(1..=pile.left.min(3)).contains(&self.sticks) {
            return Err(Refusal::IllegalMove);
        }
        let deadline = context.now().plus(Duration::from_secs(30));
        Ok(Changes::to(pile, [PileEvent::Taken { sticks: self.sticks, deadline }]))
    }
}

impl Match for Pile {
    fn seats(&self) -> Vec<Place> {
        self.players.iter().cloned().map(Place::new).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        vec![self.players[0].clone()]
    }

    fn moves(view: &Self, seat: &Seat) -> Moves {
        let most = if *seat.name() == view.players[0] { view.left.min(3) } else { 0 };
        (1..=most).map(|sticks| Take { pile: view.id.clone(), player: seat.name().clone(), sticks }).collect()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        (self.left == 0).then(|| MatchOutcome::won_by(&self.players[1], &self.players))
    }
}

impl Timed for Pile {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        Some(Due::at(self.deadline?, Take { pile: id.clone(), player: self.players[0].clone(), sticks: 1 }))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
enum Refusal {
    #[error("take 1 to 3 of the sticks that are left, when it is your turn")]
    IllegalMove,
}

struct Sticks;

impl RuleSet for Sticks {
    const NAME: &'static str = "sticks";
    const VERSION: u32 = 1;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Pile>().timed::<Pile>().command::<Lay>().command::<Take>();
    }
}

fn main() -> ExitCode {
    turnlog_cli::Program::new("sticks", World::builder().rules::<Sticks>()).run()
}
