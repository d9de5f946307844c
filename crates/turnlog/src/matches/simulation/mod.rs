//! Many matches between bots, for a designer who wants to know each seat's chances.

mod playing;
mod tally;

use std::{
    collections::BTreeMap,
    fmt,
    num::NonZero,
    sync::atomic::{AtomicBool, AtomicU64, Ordering},
    thread,
};

use futures_util::future::BoxFuture;
use tokio::runtime::Handle;
use turnlog_engine::Observer;

pub use self::tally::{Chances, SeatChances};
use self::{playing::Setup, tally::Tally};
use crate::{BotName, Catalog, Error, Invalid, JsonCommand, Name, Progress, Task, WorldBuilder};

const MATCHES_BETWEEN_REPORTS: u64 = 64;

/// Matches that are about to be simulated. Await it for their [`Chances`]; dropping that future stops it.
#[must_use = "it does nothing until it is awaited"]
pub struct Simulation {
    builder: WorldBuilder,
    script: Vec<JsonCommand>,
    matches: u64,
    seed: u64,
    max_moves: u64,
    bots: BTreeMap<Name, BotName>,
    report: Box<dyn Fn(Progress) + Send + Sync>,
}

impl WorldBuilder {
    /// Runs `script` in memory and has bots finish the match that it leaves running, many times, on all cores.
    ///
    /// The real rules decide, and each match has its own dice, also in the script. Bots move without delay, so a timer
    /// fires only when it is due at once or nobody has a move. The same seed gives the same result on any machine.
    pub fn simulate(&self, script: impl IntoIterator<Item = JsonCommand>) -> Simulation {
        let (builder, script) = (self.clone(), script.into_iter().collect());
        Simulation {
            builder,
            script,
            matches: 1000,
            seed: 0,
            max_moves: 10_000,
            bots: BTreeMap::new(),
            report: Box::new(drop),
        }
    }
}

impl Simulation {
    /// How many matches to play. The default is 1,000.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// What all chance follows from. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// After how many moves and timers a match is left unfinished. The default is 10,000.
    pub fn max_moves(self, max_moves: u64) -> Self {
        Self { max_moves, ..self }
    }

    /// Has `bot` play `seat`. Any other seat is played by the bot that the script gives it, or else at random.
    pub fn bot(mut self, seat: Name, bot: BotName) -> Self {
        self.bots.insert(seat, bot);
        self
    }

    /// Calls `report` now and then, on a thread that does the work.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }
}

impl IntoFuture for Simulation {
    type Output = Result<Chances, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { builder, script, matches, seed, max_moves, bots, report } = self;
        let work = move |observer: &Observer<'_>| {
            if matches == 0 {
                return Err(Invalid::new("a simulation has at least one match").into());
            }
            let Catalog(registry) = builder.catalog()?;
            let known_bots = builder.settings.bots;
            let setup = Setup { registry, script, seed, max_moves, bots, known_bots, runtime: Handle::current() };
            Ok(play_all(&setup, matches, observer)?.into_chances(seed))
        };
        Task::new(work).on_progress(report).into_future()
    }
}

fn play_all(setup: &Setup, matches: u64, observer: &Observer<'_>) -> Result<Tally, Error> {
    // The first match is played before the threads start, so that it fixes the order of the seats, and a mistake in the
    // script is reported the same way each time.
    let mut total = Tally::default();
    total.add(setup.play(0)?);
    let (next, has_failed) = (AtomicU64::new(1), AtomicBool::new(false));
    let play_some = || {
        let mut tally = Tally::default();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= matches || has_failed.load(Ordering::Relaxed) {
                return Ok(tally);
            }
            if number.is_multiple_of(MATCHES_BETWEEN_REPORTS) {
                Progress::report(observer, "simulate", number, Some(matches))?;
            }
            tally.add(setup.play(number)?);
        }
    };
    let work = || play_some().inspect_err(|_: &Error| has_failed.store(true, Ordering::Relaxed));
    thread::scope(|threads| {
        let mut workers = Vec::new();
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            workers.push(thread::Builder::new().name("turnlog-simulate".to_owned()).spawn_scoped(threads, work)?);
        }
        for worker in workers {
            total.merge(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(total)
    })
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("matches", &self.matches).field("seed", &self.seed).finish_non_exhaustive()
    }
}
