//! Each bug that is planted in a small game is caught, with the seed and the moves that led there.

#![allow(clippy::indexing_slicing, clippy::panic, reason = "the planted bugs")]

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnlog_core::*;
use turnlog_runtime::contain;
use turnlog_testkit::{Played, Scenario};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Bug {
    None,
    ListsTooMuch,
    GetsStuck,
    Panics,
    Wavers,
    ForgetsInSnapshots,
    ShowsWhatSnapshotsForget,
    PanicsAtSomeDeals,
    WaversAtTheDeal,
    ShowsBobsDie,
    ShowsItLate,
    ShowsItInWords,
    CountsTwice,
    RollsAndRefuses,
    TimerIsRefused,
    TimerOutlivesIt,
    KeepsTheSeed,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GuessEvent {
    Opened { bug: Bug, deadline: Timestamp },
    Rolled { seat: Name, die: Secret<u32> },
    Guessed { number: u32 },
    Dice(DiceEvent),
}

impl Event for GuessEvent {
    fn describe(&self) -> String {
        String::new()
    }

    fn confidant(&self) -> Option<&Name> {
        if let Self::Rolled { seat, .. } = self { Some(seat) } else { None }
    }
}

/// Ann and Bob each have a hidden die, and make two guesses each.
#[derive(Clone, Serialize, Deserialize)]
struct Table {
    id: Id<Table>,
    bug: Bug,
    deadline: Timestamp,
    dice: Vec<u32>,
    guesses: usize,
    #[serde(skip)]
    last_guess: u32,
}

fn name(seat: usize) -> Name {
    Name::literal(["Ann", "Bob"][seat % 2])
}

impl Aggregate for Table {
    const KIND: &'static str = "table";
    type Event = GuessEvent;
    type View = Value;

    fn begin_with_id(id: &Id<Self>, event: &GuessEvent) -> Result<Self, Impossible> {
        let &GuessEvent::Opened { bug, deadline } = event else { return Err(Impossible::new("it is not open")) };
        Ok(Self { id: id.clone(), bug, deadline, dice: Vec::new(), guesses: 0, last_guess: 0 })
    }

    fn evolve(&mut self, event: &GuessEvent) -> Result<(), Impossible> {
        match event {
            GuessEvent::Opened { .. } => return Err(Impossible::new("it is open already")),
            GuessEvent::Rolled { die, .. } => self.dice.push(*die.require()?),
            GuessEvent::Dice(_) => {}
            GuessEvent::Guessed { number } => {
                self.guesses += if self.bug == Bug::CountsTwice && self.guesses == 3 { 2 } else { 1 };
                self.last_guess = *number;
            }
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> Value {
        let leaks = self.bug == Bug::ShowsBobsDie || (self.bug == Bug::ShowsItLate && self.guesses == 3);
        let die =
            |seat: usize| (viewer.may_see(&self.id, &name(seat)) || (leaks && seat == 1)).then(|| self.dice[seat]);
        let hint = (self.bug == Bug::ShowsItInWords).then(|| format!("Bob has a {}", self.dice[1]));
        let last = (self.bug == Bug::ShowsWhatSnapshotsForget).then_some(self.last_guess);
        json!({"bug": self.bug, "dice": [die(0), die(1)], "hint": hint, "guesses": self.guesses, "last": last})
    }
}

impl Match for Table {
    fn seats(&self) -> Vec<Place> {
        vec![name(0).into(), name(1).into()]
    }

    fn waiting_for(&self) -> Vec<Name> {
        vec![name(self.guesses)]
    }

    fn moves(view: &Value, seat: &Seat) -> Moves {
        let (bug, guesses) = (Bug::deserialize(&view["bug"]).unwrap(), view["guesses"].as_u64().unwrap() as usize);
        let highest = match bug {
            _ if *seat.name() != name(guesses) => 0,
            Bug::GetsStuck if guesses == 2 => 0,
            Bug::ListsTooMuch if guesses == 2 => 7,
            _ => 6,
        };
        (1..=highest).map(|number| Guess { table: seat.stream().id_of().unwrap(), number }).collect()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        (self.guesses >= 4).then(|| MatchOutcome::won_by(&name(0), &[name(1)]))
    }
}

impl Timed for Table {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        let number = if matches!(self.bug, Bug::TimerIsRefused | Bug::TimerOutlivesIt) { 9 } else { 1 };
        (self.guesses == if self.bug == Bug::TimerOutlivesIt { 4 } else { 1 })
            .then(|| Due::at(self.deadline, Guess { table: id.clone(), number }))
    }
}

#[derive(Serialize, Deserialize)]
struct Open {
    table: Id<Table>,
    bug: Bug,
}

impl Command for Open {
    const TYPE: &'static str = "guess.open";
    type Rules = Guessing;
    type Scene = Vacant<Table>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.table)
    }

    fn decide(&self, table: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        static DEALS: AtomicU32 = AtomicU32::new(0);
        let seconds = match self.bug {
            Bug::PanicsAtSomeDeals if context.roll(100) == 0 => panic!("a misdeal"),
            Bug::WaversAtTheDeal => DEALS.fetch_add(1, Ordering::Relaxed).into(),
            _ => 30,
        };
        let opened = GuessEvent::Opened { bug: self.bug, deadline: context.now().plus(Duration::from_secs(seconds)) };
        let rolled = [0, 1].map(|seat| GuessEvent::Rolled { seat: name(seat), die: Secret::new(context.roll(6) + 1) });
        let (mut dice, commitment) = (FairDice::default(), FairDice::commit(context, []));
        dice.apply(&commitment).unwrap();
        let unopened = [commitment, dice.roll(1, 6).unwrap()].into_iter().filter(|_| self.bug == Bug::KeepsTheSeed);
        Ok(Changes::to(table, [opened]).and(table, rolled).and(table, unopened.map(GuessEvent::Dice)))
    }
}

#[derive(Serialize, Deserialize)]
struct Guess {
    table: Id<Table>,
    number: u32,
}

impl Command for Guess {
    const TYPE: &'static str = "guess.guess";
    type Rules = Guessing;
    type Scene = Loaded<Table>;

    fn senders(&self, _: u32) -> Senders {
        Senders::any_seat(&self.table)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.table)
    }

    fn decide(&self, table: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let number = match (table.bug, table.guesses) {
            _ if self.number > 6 => return Err(Refusal::NoSuchFace),
            (Bug::Panics, 2) if table.dice == [6, 6] => panic!("double six"),
            (Bug::Wavers, 2) => CALLS.fetch_add(1, Ordering::Relaxed),
            (Bug::ForgetsInSnapshots, 2) => table.last_guess,
            (Bug::RollsAndRefuses, _) if context.roll(1) == 0 => return Err(Refusal::NoSuchFace),
            _ => self.number,
        };
        Ok(Changes::to(table, [GuessEvent::Guessed { number }]))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
enum Refusal {
    #[error("a die has no such face")]
    NoSuchFace,
}

struct Guessing;

impl RuleSet for Guessing {
    const NAME: &'static str = "guess";
    const VERSION: u32 = 1;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.timed::<Table>().matches::<Table>().aggregate::<Table>().command::<Open>().command::<Guess>();
    }
}

fn opened(bug: Bug) -> Scenario {
    let mut scenario = Scenario::new::<Guessing>();
    scenario.given(Open { table: Id::new("t").unwrap(), bug });
    scenario
}

fn guess(number: u32) -> Guess {
    Guess { table: Id::new("t").unwrap(), number }
}

fn play(bug: Bug, seed: u64, matches: u64) -> Result<Played, String> {
    let at_most_four = |table: &Table| table.guesses <= 4;
    contain(|| opened(bug).self_play().seed(seed).matches(matches).invariant("four guesses", at_most_four).run())
}

#[test]
fn a_sound_game_passes() {
    let played = play(Bug::None, 0, 300).unwrap();
    assert_eq!((played.finished, played.unfinished, played.moves), (300, 0, 1200));
}

#[test]
fn each_planted_bug_is_caught_and_repeats_from_its_seed() {
    let cases = [
        (Bug::ListsTooMuch, r#""number":7} to send, which is refused: a die has no such face"#, 2),
        (Bug::GetsStuck, "has no move and no timer", 2),
        (Bug::Panics, "it panicked: double six", 2),
        (Bug::Wavers, "decided differently the second time", 3),
        (Bug::ForgetsInSnapshots, "through a snapshot", 3),
        (Bug::ShowsWhatSnapshotsForget, "the snapshot of table/t differs from its fold", 1),
        (Bug::PanicsAtSomeDeals, "it panicked: a misdeal", 0),
        (Bug::WaversAtTheDeal, "decided differently the second time", 0),
        (Bug::ShowsBobsDie, "shows a secret to", 0),
        (Bug::ShowsItLate, "shows a secret to", 3),
        (Bug::ShowsItInWords, "shows a secret to", 0),
        (Bug::CountsTwice, r#"the invariant "four guesses" does not hold of table/t"#, 4),
        (Bug::RollsAndRefuses, "rolled and then refused", 0),
        (Bug::TimerIsRefused, "the timer of table/t has", 2),
        (Bug::TimerOutlivesIt, "the timer of table/t has", 5),
        (Bug::KeepsTheSeed, "the seed was never opened", 4),
    ];
    for (bug, words, moves) in cases {
        let report = play(bug, 0, 2000).unwrap_err();
        assert!(report.contains(words), "{bug:?}: {report}");
        assert!(report.lines().filter(|line| line.starts_with("   ")).count() >= moves, "{bug:?}: {report}");
        let seed = report.split_once("with seed ").unwrap().1.split_once(':').unwrap().0;
        assert_eq!(play(bug, seed.parse().unwrap(), 1), Err(report));
    }
}

#[test]
fn a_rule_that_rolls_and_then_refuses_fails_any_scenario() {
    let failure = contain(|| opened(Bug::RollsAndRefuses).when(guess(1)).then_refused("no_such_face")).unwrap_err();
    assert!(failure.contains("rolled and then refused"), "{failure}");
}

#[test]
fn a_scenario_keeps_time_and_checks_callers() {
    let mut scenario = opened(Bug::None);
    let (start, table) = (scenario.now(), Id::<Table>::new("t").unwrap());
    scenario.sent_by(PlayerId::new("eve").unwrap()).when(guess(2)).then_refused("forbidden");
    scenario.sent_by(Seat::new(table.stream().clone(), name(0))).given(guess(2));
    assert_eq!(scenario.situation(&table, "bob").due(), Some(start.plus(Duration::from_secs(30))));

    scenario.keep_time(Duration::from_secs(29)).then_shows(&table, json!({"guesses": 1}));
    scenario.keep_time(Duration::from_secs(60)).then_shows(&table, json!({"guesses": 2}));
    assert_eq!(scenario.now().minus(Duration::from_secs(89)), start);
    assert_eq!(scenario.situation(&table, "Ann").moves().as_slice().len(), 6);
}
