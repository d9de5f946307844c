//! Random matches in search of mistakes in the rules.

mod checks;
mod leaks;
mod playout;

use std::{
    any::Any,
    fmt,
    num::NonZero,
    sync::atomic::{AtomicU64, Ordering},
    thread,
};

use turnlog_core::Aggregate;
use turnlog_runtime::{AnyState, Sandbox};

use self::playout::{Ending, Playout};
use crate::{Scenario, difference::or_fail};

/// Gives whether it holds, or nothing for a state of another type.
type Invariant = Box<dyn Fn(&dyn AnyState) -> Option<bool> + Send + Sync>;
type InvariantAcross = Box<dyn Fn(&States<'_>) -> bool + Send + Sync>;

/// Plays a [`Scenario`]'s latest running match to its end with random moves, again and again, on all cores.
///
/// The scenario's commands are decided anew for each match, so each has its own deal. Now and then the seats let a timer
/// run out, or concede. [`SelfPlay::run`] fails, with the seed and the moves that led there, if:
///
/// - a listed move or a timer's command is not accepted;
/// - the match is not over and has neither a move nor a timer, unless it
///   [may wait for the host](turnlog_core::Match::MAY_WAIT_FOR_HOST);
/// - a rule panics, or decides differently the second time;
/// - a state that has been through a snapshot looks or plays differently;
/// - a seat's view, or the public's, shows the value of a secret that is not for it and that no event has revealed;
/// - one of your own [invariants](SelfPlay::invariant) breaks.
#[must_use = "it does nothing until it is run"]
pub struct SelfPlay<'a> {
    scenario: &'a Scenario,
    matches: u64,
    seed: u64,
    max_moves: u64,
    invariants: Vec<(String, Invariant)>,
    invariants_across: Vec<(String, InvariantAcross)>,
}

/// Every aggregate of a random match's world, for [`SelfPlay::invariant_across`].
#[derive(Debug)]
pub struct States<'a>(&'a Sandbox);

impl States<'_> {
    /// Those of type `A`.
    pub fn all<A: Aggregate>(&self) -> impl Iterator<Item = &A> {
        self.0.streams.values().filter_map(|folded| (folded.state.as_deref()? as &dyn Any).downcast_ref())
    }
}

/// What [`SelfPlay::run`] has played.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The matches that came to an outcome.
    pub finished: u64,
    /// Those that waited for the host, or met the limit on moves.
    pub unfinished: u64,
    /// The moves and timers of all of them.
    pub moves: u64,
}

impl<'a> SelfPlay<'a> {
    pub(crate) fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            matches: 2000,
            seed: 0,
            max_moves: 1000,
            invariants: Vec::new(),
            invariants_across: Vec::new(),
        }
    }

    /// How many matches to play. The default is 2,000.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// The first match's seed, from which the others count up. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// After how many moves and timers a match is left unfinished. The default is 1,000.
    pub fn max_moves(self, max_moves: u64) -> Self {
        Self { max_moves, ..self }
    }

    /// Something that must hold of every `A` after every command. A failure quotes `claim`.
    pub fn invariant<A: Aggregate>(mut self, claim: &str, holds: impl Fn(&A) -> bool + Send + Sync + 'static) -> Self {
        let holds = move |state: &dyn AnyState| (state as &dyn Any).downcast_ref().map(&holds);
        self.invariants.push((claim.to_owned(), Box::new(holds)));
        self
    }

    /// Something that must hold of several aggregates together after every command, such as that no coin is lost.
    pub fn invariant_across(
        mut self,
        claim: &str,
        holds: impl Fn(&States<'_>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.invariants_across.push((claim.to_owned(), Box::new(holds)));
        self
    }

    /// Plays, and panics at the first match that goes wrong.
    #[track_caller]
    pub fn run(self) -> Played {
        let no_match = "the scenario has none: give it one, of a kind that is registered with `matches`";
        let stream = or_fail(self.scenario.world.latest_match().ok_or(no_match), "self-play needs a match");
        // Matches are handed out in order and each is finished, so the failure that is reported is always the first.
        let (next, stop_at) = (AtomicU64::new(0), AtomicU64::new(self.matches));
        let work = || {
            let mut played = Played::default();
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= stop_at.load(Ordering::Relaxed) {
                    return Ok(played);
                }
                let mut playout = Playout::new(&self, &stream, self.seed.wrapping_add(number));
                match playout.run() {
                    Ok(Ending::Finished) => played.finished += 1,
                    Ok(Ending::Unfinished) => played.unfinished += 1,
                    Err(mistake) => {
                        stop_at.fetch_min(number, Ordering::Relaxed);
                        return Err((number, playout.report(&mistake)));
                    }
                }
                played.moves += playout.moves();
            }
        };
        let results: Vec<_> = thread::scope(|threads| {
            let workers: Vec<_> =
                (0..thread::available_parallelism().map_or(1, NonZero::get)).map(|_| threads.spawn(work)).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        if let Some((_, report)) = results.iter().filter_map(|result| result.as_ref().err()).min() {
            panic!("{report}");
        }
        let mut total = Played::default();
        for Played { finished, unfinished, moves } in results.into_iter().flatten() {
            total = Played {
                finished: total.finished + finished,
                unfinished: total.unfinished + unfinished,
                moves: total.moves + moves,
            };
        }
        total
    }
}

impl fmt::Debug for SelfPlay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SelfPlay").field("matches", &self.matches).field("seed", &self.seed).finish_non_exhaustive()
    }
}
