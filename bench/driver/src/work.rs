//! The work that the benchmark gives to turnlog and to its peer alike, and how it is timed.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

/// Any failure ends a measurement.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What one job measured, by name. It prints them as JSON.
pub type Figures = BTreeMap<String, f64>;

/// What each attack takes, and each healing gives back.
pub const AMOUNT: u32 = 10;

/// The character who makes every attack.
pub const ATTACKER: &str = "attacker";

/// One command, which is accepted and yields an event.
#[derive(Debug)]
pub struct Move {
    /// The character that it changes.
    pub target: String,
    /// Otherwise it is an attack.
    pub is_healing: bool,
}

/// How many commands go to which characters.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Load {
    /// Each awaits its result before it sends the next command.
    pub callers: usize,
    /// For all callers together.
    pub commands: usize,
    /// How many characters they share out. No two callers have the same one, so none ever meets a conflict.
    pub characters: usize,
    /// The number of the first character.
    pub first: usize,
}

impl Load {
    /// Over 1,000 characters.
    pub const fn new(callers: usize, commands: usize) -> Self {
        Self { callers, commands, characters: 1000, first: 0 }
    }

    /// The characters that must exist.
    pub fn targets(self) -> impl Iterator<Item = String> {
        (self.first..self.first + self.characters).map(|number| format!("character-{number}"))
    }

    /// One caller's moves. It picks its characters at random, heals a wounded one, and attacks any other.
    pub fn moves(self, caller: usize) -> impl Iterator<Item = Move> {
        let mut own: Vec<_> = self.targets().skip(caller).step_by(self.callers).map(|id| (id, false)).collect();
        let mut dice = fastrand::Rng::with_seed(caller as u64);
        (caller..self.commands).step_by(self.callers).filter_map(move |_| {
            let pick = dice.usize(..own.len());
            let (target, is_wounded) = own.get_mut(pick)?;
            *is_wounded = !*is_wounded;
            Some(Move { target: target.clone(), is_healing: !*is_wounded })
        })
    }

    /// Runs the callers to their end, then `finish`, and gives `rate` a second, `p99_ms` and `max_ms`.
    pub async fn drive<F: Future<Output = Outcome> + Send>(
        self,
        send: impl Fn(Move) -> F + Clone + Send + 'static,
        finish: impl Future<Output = Outcome>,
    ) -> Outcome<Figures> {
        let start = Instant::now();
        let mut callers = tokio::task::JoinSet::new();
        for caller in 0..self.callers {
            let send = send.clone();
            callers.spawn(async move {
                let mut waits = Waits::default();
                for next in self.moves(caller) {
                    let sent = Instant::now();
                    send(next).await?;
                    waits.add(sent.elapsed());
                }
                Outcome::Ok(waits)
            });
        }
        let mut all = Waits::default();
        for waits in callers.join_all().await {
            waits?.0.into_iter().for_each(|(step, count)| *all.0.entry(step).or_default() += count);
        }
        finish.await?;
        let mut figures = rate(all.count(), start);
        for (name, share) in [("p99_ms", 0.99), ("max_ms", 1.0)] {
            figures.extend(all.quantile(share).map(|wait| (name.to_owned(), wait)));
        }
        Ok(figures)
    }
}

/// `count` things since `start`, as `rate` a second.
pub fn rate(count: u64, start: Instant) -> Figures {
    [("rate".to_owned(), count as f64 / start.elapsed().as_secs_f64())].into()
}

/// How many commands waited how long, in steps of 50 µs, so that a long run's memory is the store's and not ours.
#[derive(Default)]
struct Waits(BTreeMap<u128, u64>);

impl Waits {
    fn add(&mut self, wait: Duration) {
        *self.0.entry(wait.as_micros().div_ceil(50)).or_default() += 1;
    }

    fn count(&self) -> u64 {
        self.0.values().sum()
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        let (rank, mut seen) = (self.count() as f64 * share, 0);
        let step = self.0.iter().find(|(_, count)| {
            seen += **count;
            seen as f64 >= rank
        });
        step.map(|(&step, _)| step as f64 * 0.05)
    }
}

/// One measurement of the peer.
#[derive(Debug, Serialize, Deserialize)]
pub enum PeerJob {
    /// Sends commands to a new database.
    Write {
        /// What is timed.
        load: Load,
        /// The size of its pool.
        connections: u32,
        /// How many events its one stream has before the clock starts. With any, it takes a snapshot every 10 events.
        prefill: usize,
    },
    /// Stores this many events, untimed.
    Fill(usize),
    /// Folds the stored events into levels in memory.
    Fold {
        /// The size of its pool.
        connections: u32,
    },
}
