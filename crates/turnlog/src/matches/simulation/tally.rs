//! Adds simulated matches up.

use serde::Serialize;

use crate::{BotName, MatchOutcome, Name};

/// What came of a [`Simulation`](crate::Simulation).
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chances {
    /// How many matches were played, to their end or not.
    pub matches: u64,
    /// What repeats them.
    pub seed: u64,
    /// In the order of the match's seats.
    pub seats: Vec<SeatChances>,
    /// The matches that ended with no seat alone in first place.
    pub draws: u64,
    /// Those that were called off.
    pub cancelled: u64,
    /// Those that met the limit on moves.
    pub unfinished: u64,
    /// Those that were left with neither a move nor a timer.
    pub stuck: u64,
    /// The moves and timers of a match after the script, on average.
    pub mean_length: f64,
}

/// How one seat fared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeatChances {
    /// The seat.
    pub seat: Name,
    /// The bot that played it.
    pub bot: BotName,
    /// The matches in which it alone came first.
    pub wins: u64,
    /// Their share of all matches, from 0 to 1.
    pub share: f64,
    /// The lower end of that share's 95% Wilson interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

pub(super) struct PlayedMatch {
    pub(super) seats: Vec<(Name, BotName)>,
    pub(super) ending: Ending,
    pub(super) moves: u64,
}

pub(super) enum Ending {
    Finished(MatchOutcome),
    AtTheLimit,
    Stuck,
}

#[derive(Default)]
pub(super) struct Tally {
    matches: u64,
    moves: u64,
    wins: Vec<(Name, BotName, u64)>,
    draws: u64,
    cancelled: u64,
    unfinished: u64,
    stuck: u64,
}

impl Tally {
    pub(super) fn add(&mut self, PlayedMatch { seats, ending, moves }: PlayedMatch) {
        self.matches += 1;
        self.moves += moves;
        let mut winner = None;
        match &ending {
            Ending::AtTheLimit => self.unfinished += 1,
            Ending::Stuck => self.stuck += 1,
            Ending::Finished(outcome) if outcome.is_cancelled() => self.cancelled += 1,
            Ending::Finished(outcome) if outcome.winner().is_none() => self.draws += 1,
            Ending::Finished(outcome) => winner = outcome.winner(),
        }
        for (seat, bot) in seats {
            let wins = u64::from(winner == Some(&seat));
            self.credit(seat, bot, wins);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.matches += other.matches;
        self.moves += other.moves;
        self.draws += other.draws;
        self.cancelled += other.cancelled;
        self.unfinished += other.unfinished;
        self.stuck += other.stuck;
        for (seat, bot, wins) in other.wins {
            self.credit(seat, bot, wins);
        }
    }

    fn credit(&mut self, seat: Name, bot: BotName, wins: u64) {
        match self.wins.iter_mut().find(|(known, ..)| *known == seat) {
            Some((.., total)) => *total += wins,
            None => self.wins.push((seat, bot, wins)),
        }
    }

    pub(super) fn into_chances(self, seed: u64) -> Chances {
        let Self { matches, moves, wins, draws, cancelled, unfinished, stuck } = self;
        let of_seat = |(seat, bot, wins)| {
            let share = wins as f64 / matches as f64;
            let (low, high) = wilson_interval(share, matches as f64);
            SeatChances { seat, bot, wins, share, low, high }
        };
        let (seats, mean_length) = (wins.into_iter().map(of_seat).collect(), moves as f64 / matches as f64);
        Chances { matches, seed, seats, draws, cancelled, unfinished, stuck, mean_length }
    }
}

/// Unlike the usual interval it stays honest near 0 and 1.
fn wilson_interval(share: f64, trials: f64) -> (f64, f64) {
    const Z: f64 = 1.959_963_984_540_054;
    let weight = Z * Z / trials;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    ((centre - margin).clamp(0.0, share), (centre + margin).clamp(share, 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let rounded = |(low, high): (f64, f64)| format!("{low:.4} {high:.4}");
        assert_eq!(rounded(super::wilson_interval(0.5, 100.0)), "0.4038 0.5962");
        assert_eq!(rounded(super::wilson_interval(0.0, 10.0)), "0.0000 0.2775");
    }
}
