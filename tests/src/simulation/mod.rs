//! Two engines on one world, under faults, against a model of what they must answer. One seed decides everything.
//!
//! Threads are real, so the simulation takes away their choices: it waits for one step to end before it begins the
//! next, forms each batch while the writer is held, and stops an engine at a chosen write when the other is to race it.

mod agenda;
mod batch;
mod callers;
mod commands;
mod invariants;
mod model;
mod reads;
mod tally;
mod timekeeping;
mod upsets;

use std::{collections::VecDeque, sync::Arc, thread};

use fastrand::Rng;
use parking_lot::Mutex;
pub use tally::Tally;
use turnlog::{Head, Seed, World};

use self::{
    commands::Cast,
    model::{Model, Order},
    reads::Memory,
};
use crate::{Clock, Faults, Site, assert_sound};

/// How many commands one seed sends, at least.
const COMMANDS_PER_WORLD: u64 = 2000;

struct Simulation<'a> {
    site: &'a Site,
    dice: Rng,
    surroundings: Surroundings,
    engines: [Engine; 2],
    model: Model,
    cast: Cast,
    /// How many commands have been sent.
    sent: u64,
    /// Commands with keys, which a caller may send again at any time.
    answered: Vec<Order>,
    /// Commands with keys that failed, and that their callers are about to send again.
    retries: VecDeque<Order>,
    memories: Vec<Memory>,
    tally: &'a mut Tally,
}

/// What the engines take from outside, apart from the store.
struct Surroundings {
    clock: Clock,
    entropy: Arc<Mutex<Seed>>,
}

struct Engine {
    world: World,
    faults: Faults,
}

/// Plays the world of `seed` at the empty `site`, and gives its last head. It panics at the first thing that is wrong.
pub async fn run(site: &Site, seed: u64, tally: &mut Tally) -> Head {
    let _on_failure = SeedReport(seed);
    let mut dice = Rng::with_seed(seed);
    let surroundings = Surroundings { clock: Clock::default(), entropy: Arc::new(Mutex::new([0; 32].into())) };
    let engines = [surroundings.start(site, &mut dice).await, surroundings.start(site, &mut dice).await];
    let mut simulation = Simulation {
        site,
        dice,
        surroundings,
        engines,
        model: Model::new(),
        cast: Cast::default(),
        sent: 0,
        answered: Vec::new(),
        retries: VecDeque::new(),
        memories: Vec::new(),
        tally,
    };
    while simulation.sent < COMMANDS_PER_WORLD {
        simulation.step().await;
    }
    simulation.finish().await
}

impl Simulation<'_> {
    async fn step(&mut self) {
        let engine = self.dice.usize(..2);
        match self.dice.u8(..125) {
            0..60 => self.send_batch(engine).await,
            60..78 => self.read_something(engine).await,
            78..90 => self.move_clock(),
            90..94 => self.restart(engine).await,
            94..96 => self.rebuild(engine).await,
            96..99 => self.race(engine).await,
            99 => self.delete_derived_data().await,
            100..112 => self.keep_time(engine).await,
            _ => self.move_bot(engine).await,
        }
    }

    async fn finish(self) -> Head {
        let [one, other] = self.engines.map(|engine| engine.world);
        for stream in self.model.streams() {
            reads::check_stream(&one, &self.model, stream).await;
        }
        // The model has hashed every entry itself, so with a whole chain the same head means the same log.
        assert_eq!(other.head().await.unwrap(), self.model.head());
        assert_sound(&other).await;
        for world in [one, other] {
            world.close().await.unwrap();
        }
        self.tally.add("worlds", 1);
        self.tally.add("entries", self.model.head().position().get());
        self.model.head()
    }
}

impl Surroundings {
    async fn start(&self, site: &Site, dice: &mut Rng) -> Engine {
        let (faults, entropy) = (Faults::default(), self.entropy.clone());
        let builder = (self.clock.drive(faults.afflict(Site::builder())).entropy(move || *entropy.lock()))
            .cache_bytes(dice.choice([0, 4_000, 30_000, 1 << 25, 1 << 25]).unwrap())
            .snapshot_every(dice.choice([1, 2, 7, 100]).unwrap());
        Engine { world: site.open_with(builder).await, faults }
    }
}

struct SeedReport(u64);

impl Drop for SeedReport {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("Seed {0} failed. To see it again: cargo run -p turnlog-tests -- simulate --seed {0}", self.0);
        }
    }
}
